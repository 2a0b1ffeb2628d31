//! Tests that each course platform's download is read, with the times that it records.

use jiff::tz::TimeZone;
use proptest::prelude::*;

use super::*;
use crate::submission::Item;
use crate::submission::ItemKind;

fn late(class: &Class, student: &str) -> Option<(Option<u64>, f64)> {
    class.students[student].submissions["sum"]
        .late
        .as_ref()
        .map(|late| (late.minutes, late.penalty_percent))
}

#[test]
fn canvas_restores_names_and_keeps_namesakes_apart() {
    let download = zip_of(&[
        (
            "quillada_1001_50001_Main-1.java",
            b"class Main { void main() { new Helper(); } }",
        ),
        (
            "quillada_1001_50002_Helper-3f2b8c1e-1111-4222-8333-444455556666.java",
            b"class Helper {}",
        ),
        ("quillada_LATE_1002_50003_sum-1.py", b""),
        ("LATE_anon_x7Yq2_50004_my_1_2_work.py", b""),
        ("stonecy_1003_link.html", b""),
        (
            "valedi_LATE_1004_50005_work-1.zip",
            &programs_zip(&["work/sum.py"]),
        ),
    ]);
    let course = Course::with(&[]).file("submissions/download.zip", download);
    let class = course
        .classroom("late_penalty = 10\nextensions = { x7Yq2 = '1d', 'Di Vale' = '1d' }")
        .class();
    let expected = "anon_x7Yq2: sum=my_1_2_work.py; quillada (1001): sum=Main.java+Helper.java; \
                    quillada (1002): sum=sum.py; stonecy:; valedi: sum=sum.py";
    assert_eq!(class.summary(), expected);
    let marks =
        ["quillada (1001)", "quillada (1002)", "anon_x7Yq2"].map(|student| late(&class, student));
    assert_eq!(marks, [None, Some((None, 10.0)), None]);
    class.assert_warns("no penalty applies to anon_x7Yq2, valedi");
}

#[test]
fn moodle_downloads_may_be_flat_or_in_folders_and_one_for_each_problem() {
    let sum = [
        "Ada Quill_11_assignsubmission_file_/a.py",
        "Zoë Li_12_assignsubmission_onlinetext/onlinetext.html",
    ];
    let course = Course::with(&[])
        .zip("sum.zip", &sum)
        .zip("max.zip", &["Ada Quill_31_assignsubmission_file_b.py"]);
    let course = course
        .problems("sum max", "")
        .classroom("deadline = 2024-12-05");
    assert_eq!(
        course.find(&["sum.zip", "max.zip"]).summary(),
        "Ada Quill: max=b.py sum=a.py; Zoë Li:"
    );
    let class = course.find(&["sum.zip"]);
    let folder = class.students["Ada Quill"]
        .identity
        .feedback_folder
        .as_deref();
    assert_eq!(
        (folder, late(&class, "Ada Quill")),
        (Some("Ada Quill_11_assignsubmission_file_"), None)
    );
    class.assert_warns("no time of handing in");
}

#[test]
fn blackboard_grades_the_latest_attempt() {
    let course = Course::with(&[
        "submissions/Week_1_a_quill_attempt_2024-12-05-10-00-00_sum.py",
        "submissions/Week_1_a_quill_attempt_2024-12-07-00-30-00_fixed.py",
        "submissions/Week_1_bo_attempt_2024-12-05-23-59-59_sum.py",
        "submissions/Week_1_bo_attempt_2024-12-09-00-00-00_report.pdf",
        "submissions/Week_1_cy_attempt_2024-12-05-10-00-00.txt",
    ]);
    let receipt = "submissions/Week_1_bo_attempt_2024-12-05-23-59-59.txt";
    let course = course.file(receipt, "Name: Bo Rivera (bo)\r\nAssignment: Week 1\r\n");
    let class = course
        .classroom("deadline = 2024-12-05\nlate_penalty_per_day = 10")
        .class();
    assert_eq!(
        class.summary(),
        "Bo Rivera (bo): sum=sum.py; a_quill: sum=fixed.py; cy:"
    );
    assert_eq!(
        [late(&class, "a_quill"), late(&class, "Bo Rivera (bo)")],
        [Some((Some(1471), 20.0)), None]
    );
}

#[test]
fn brightspace_orders_uploads_by_their_time_and_an_extension_moves_the_deadline() {
    let course = Course::with(&[
        "submissions/11-900 - Ada Quill - Dec 5, 2024 1215 AM - sum.py",
        "submissions/11-900 - Ada Quill - Dec 5, 2024 105 PM - sum.py",
        "submissions/11-900 - Ada Quill - Nov 30, 2024 1149 PM - sum.py",
        "submissions/12-900 - Bo Rivera - Dec 6, 2024 900 AM/sum.py",
        "submissions/12-900 - Bo Rivera - Dec 4, 2024 900 AM/sum.c",
        "submissions/index.html",
    ]);
    let class = course
        .classroom(
            "deadline = '2024-12-05 13:00'\nextensions = { 'bo rivera' = '1 day', cy = '1h' }",
        )
        .class();
    assert_eq!(
        class.summary(),
        "Ada Quill: sum=sum.py; Bo Rivera: sum=sum.py"
    );
    assert_eq!(
        [late(&class, "Ada Quill"), late(&class, "Bo Rivera")],
        [Some((Some(5), 0.0)), None]
    );
    class.assert_warns("\"cy\" fits no student");
}

#[test]
fn gradescope_names_each_member_of_a_group() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ada Quill\n    :sid: 007\n  \
        - :name: Bo Rivera\n    :sid:\n    :email: bo@example.org\n  \
        :created_at: 2024-12-06 00:09:00.861687000 Z\n  :results:\n    \
        output: !ruby/object \"\\e\n\n  :history: []\n\
        submission_2:\n  :submitters:\n  - :name: Cy Stone\n";
    let files = [
        ("export/submission_metadata.yml", metadata),
        ("export/submission_1/a.py", PY),
        ("export/submission_3/sum.py", PY),
    ];
    let course = Course::with(&[]).file(
        "in.zip",
        zip_of(&files.map(|(name, text)| (name, text.as_bytes()))),
    );
    let class = course.classroom("deadline = 2024-12-05").find(&["in.zip"]);
    assert_eq!(
        class.summary(),
        "Ada Quill: sum=a.py; Bo Rivera: sum=a.py; Cy Stone:; submission_3: sum=sum.py"
    );
    assert_eq!(
        class.students["Ada Quill"].identity.id.as_deref(),
        Some("007")
    );
    assert_eq!(late(&class, "Bo Rivera"), Some((Some(10), 0.0)));
}

#[test]
fn git_clones_lose_the_assignments_name() {
    let names = [
        "hw-1-ada/.git/HEAD",
        "hw-1-ada/src/main.rs",
        "hw-1-ada/target/x.rs",
        "hw-1-bo-li/.git/HEAD",
    ];
    let class = Course::with(&[])
        .zip("clones.zip", &names)
        .find(&["clones.zip"]);
    assert_eq!(
        (&*class.summary(), class.left_out()),
        ("ada: sum=main.rs; bo-li:", vec!["target"])
    );
}

#[test]
fn a_name_that_only_resembles_a_platforms_is_left_alone() {
    let class = Course::with(&[
        "submissions/ada/lab_1_2_sum.py",
        "submissions/team_1_2_b/sum.py",
    ])
    .class();
    assert_eq!(
        class.summary(),
        "ada: sum=lab_1_2_sum.py; team_1_2_b: sum=sum.py"
    );
}

fn owner_and_file(name: &str) -> Option<(String, String)> {
    let item = Item {
        name: name.into(),
        label: name.into(),
        path: name.into(),
        kind: ItemKind::File { size: 0 },
    };
    let (mut uploads, _) = platform::claim(
        vec![item],
        None,
        &TimeZone::UTC,
        &mut DiscoveryNotes::default(),
    );
    let owned = uploads.pop()?;
    Some((owned.owner.id?, owned.upload.item.name))
}

proptest! {
    #![proptest_config(crate::property_test::seeded(256))]

    #[test]
    fn no_file_name_can_change_whose_a_file_is(
        student in "[a-zé张]{1,8}",
        id in 1000..99_999_999_u32,
        file in "(_|[0-9]{1,5}|LATE|anon| - |é|a|_assignsubmission_file_|\
                 _attempt_2024-01-02-03-04-05_){1,8}\\.py",
    ) {
        for name in [
            format!("{student}_{id}_50001_{file}"),
            format!("{student}_LATE_{id}_50001_{file}"),
            format!("{student} Li_{id}_assignsubmission_file_{file}"),
            format!("Week 1_{id}_attempt_2024-12-05-10-00-00_{file}"),
            format!("{id}-900 - {student} Li - Dec 5, 2024 1149 AM - {file}"),
        ] {
            let expected = Some((id.to_string(), file.clone()));
            prop_assert_eq!(owner_and_file(&name), expected, "{}", name);
        }
    }

    #[test]
    fn the_original_name_is_always_the_end_of_the_platforms_name(
        name in "(_|-|[0-9]{1,4}|LATE|anon| - |é|Dec |PM|_assignsubmission_|_attempt_|\
                 2024-13-05-10-00-0|\\.txt){0,12}",
    ) {
        prop_assert!(owner_and_file(&name).is_none_or(|(_, file)| name.ends_with(&file)));
    }
}
