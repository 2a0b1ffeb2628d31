//! Tests of who gets which work, and of the review marks where that is in doubt.

use super::*;

const CANVAS: &str = "Student,ID,Section\n\"Quill, Ada\",1001,A\n\"Reed, Bo\",1002,A\n\
                      \"Stone, Cy\",1003,A\n\"Student, Test\",1009,A\n";

fn course(paths: &[&str], roster: &str) -> Course {
    let course = Course::with(&[]).file("roster.csv", roster);
    let add = |course: Course, path| course.file(&format!("submissions/{path}"), PY);
    paths.iter().fold(course, add)
}

/// Lists the students as in `Ada=a.py-10 Bo?Team`: the roster's name, the file, the late penalty
/// and the reasons for review.
fn outcome(course: Course) -> String {
    let mut lines = Vec::new();
    for (name, student) in course.class().students {
        let mut line = student.identity.roster_name.unwrap_or(name);
        let reviews = student.reviews.into_values().flatten();
        for submission in student.submissions.into_values() {
            line += &format!("={}", submission.source.files[0].name.display());
            line.extend(
                submission
                    .late
                    .map(|late| format!("-{}", late.penalty_percent)),
            );
        }
        line.extend(reviews.map(|own| format!("?{:?}", own.reason)));
        lines.push(line);
    }
    lines.sort();
    lines.join("; ")
}

#[test]
fn an_id_under_another_students_name_is_a_doubt() {
    assert_eq!(
        outcome(course(&["stonecy_1001_50001_a.py"], CANVAS)),
        "Quill, Ada?Identity; Reed, Bo; Stone, Cy?Identity; stonecy=a.py?Identity"
    );
}

#[test]
fn the_test_student_and_a_student_who_left_raise_no_doubt() {
    let work = [
        "quillada_1001_50001_a.py",
        "studenttest_1009_50002_b.py",
        "valedi_1004_50003_c.py",
    ];
    assert_eq!(
        outcome(course(&work, CANVAS)),
        "Quill, Ada=a.py; Reed, Bo; Stone, Cy; Student, Test=b.py; valedi=c.py"
    );
}

#[test]
fn a_moodle_groups_id_is_not_a_participants() {
    let sheet = "Identifier,Full name\nParticipant 12,Bo Reed\nParticipant 13,Cy Stone\n";
    assert_eq!(
        outcome(course(&["Team Red_12_assignsubmission_file/a.py"], sheet)),
        "Bo Reed?Identity; Cy Stone?Identity; Team Red=a.py?Identity"
    );
}

#[test]
fn blind_marking_matches_by_id() {
    let work = ["Participant_12_assignsubmission_file/a.py"];
    for titles in [
        "Identifier,Status,Grade,Max",
        "Tunniste,Tila,Arvosana,Maksimi",
    ] {
        let sheet = format!("{titles}\nParticipant 12,Sent in,,10\nParticipant 13,Sent in,,10\n");
        assert_eq!(outcome(course(&work, &sheet)), "13; Participant=a.py");
    }
}

#[test]
fn a_lists_student_numbers_are_not_the_platforms_ids() {
    let work = ["20417-900 - Ada Quill - Mar 14, 2025 1110 PM/a.py"];
    let roster = "Name,ID\nAda Quill,20001\nCy Stone,20417\n";
    assert_eq!(outcome(course(&work, roster)), "Ada Quill=a.py; Cy Stone");
}

#[test]
fn unknown_work_is_in_doubt_until_an_alias_settles_it() {
    let class = || course(&["xyz99/a.py", "Bo Reed/b.py"], "Ada Quill\nBo Reed\n");
    assert_eq!(
        outcome(class()),
        "Ada Quill?Identity; Bo Reed=b.py; xyz99=a.py?Identity"
    );
    assert_eq!(
        outcome(class().classroom("aliases.xyz99 = 'Quill, Ada'")),
        "Ada Quill=a.py; Bo Reed=b.py"
    );
}

#[test]
fn a_correction_takes_the_place_of_the_download() {
    let work = ["quillada_1001_50001_a.py", "Ada Quill/b.py"];
    assert_eq!(
        outcome(course(&work, CANVAS)),
        "Quill, Ada=b.py?Identity; Reed, Bo; Stone, Cy"
    );
}

#[test]
fn logins_that_start_alike_stay_whole() {
    let work = [
        "hw-ann-lee/.git/HEAD",
        "hw-ann-lee/a.py",
        "hw-ann-kim/.git/HEAD",
        "hw-ann-kim/b.py",
    ];
    let roster = "identifier,github_username,github_id,name\nAnn Lee,ann-lee,11,\n\
                  Ann Kim,ann-kim,12,annie\nBo Lee,lee,13,\n";
    assert_eq!(
        outcome(course(&work, roster)),
        "Ann Kim=b.py; Ann Lee=a.py; Bo Lee"
    );
}

#[test]
fn columns_are_known_by_what_they_hold() {
    for roster in [
        "Opiskelija,Email\nAda Quill,aq@example.org\nBo Reed,br@example.org\n",
        "Name,Tunnus\nAda Quill,aq\nBo Reed,br\n",
        "Opiskelija,Tunnus\nAda Quill,aq\nBo Reed,br\n",
        "Ada Quill,aq\nBo Reed,br\n",
    ] {
        let found = outcome(course(&["aq/a.py"], roster));
        assert_eq!(found, "Ada Quill=a.py; Bo Reed", "{roster}");
    }
}

#[test]
fn a_roster_is_read_in_the_stated_encoding() {
    let roster = encoding_rs::SHIFT_JIS.encode("氏名\n山田太郎\n").0;
    let class = course(&["山田太郎/a.py"], "").file("roster.csv", roster);
    let class = class.classroom("encoding = 'shift_jis'");
    assert_eq!(outcome(class), "山田太郎=a.py");
}

#[test]
fn canvas_rename_marks_may_pile_up() {
    let class = Course::with(&[
        "submissions/ada_1001_50002_helper (1)-1.py",
        "submissions/ada_1001_50003_other-1-1.py",
    ]);
    let main = "submissions/ada_1001_50001_sum-2-1.py";
    let class = class.file(main, "import helper, other\n").class();
    assert_eq!(class.summary(), "ada: sum=sum.py+helper.py+other.py");
}

#[test]
fn a_time_in_doubt_gets_the_milder_penalty_and_a_mark() {
    for (time, setting, expected) in [
        ("03/04/2025 08:00", "", "ada=a.py?Date"),
        (
            "03/04/2025 08:00",
            "date_order = 'day-first'",
            "ada=a.py-10",
        ),
        ("03/04/2025 08:00", "date_order = 'month-first'", "ada=a.py"),
        ("01/02/2025 08:00", "", "ada=a.py"),
        ("2025-03-14", "", "ada=a.py?Date"),
        ("2025-03-15", "", "ada=a.py-10"),
        ("yesterday", "", "ada=a.py?Date"),
    ] {
        let class = course(&["ada/a.py"], &format!("Name,Submitted\nada,{time}\n"));
        let settings = format!("deadline = '2025-03-14 12:00'\nlate_penalty = 10\n{setting}");
        assert_eq!(outcome(class.classroom(&settings)), expected, "{time}");
    }
}

#[test]
fn times_under_an_unknown_title_cost_nothing_but_are_marked() {
    let roster = "Name,Last access\nada,2025-03-20 10:00\nbo,2025-03-10 10:00\n";
    let class = course(&["ada/a.py", "bo/b.py"], roster);
    assert_eq!(
        outcome(class.classroom("deadline = 2025-03-14\nlate_penalty = 10")),
        "ada=a.py?Date; bo=b.py"
    );
}

#[test]
fn moodles_extension_counts_and_one_in_doubt_is_marked() {
    let row = |id, name, until| {
        format!("Participant {id},{name},Extension granted until: {until},20 March 2025 09:00\n")
    };
    let sheet = [
        "Identifier,Full name,Status,Last modified (submission)\n".into(),
        row(1, "Ada", "21 March 2025 23:59"),
        row(2, "Bo", "soon"),
        row(3, "Cy", "1 May 2999 23:59"),
        row(4, "Di", "21 March 2025 23:59"),
    ];
    let work = [
        "Ada_1_assignsubmission_file/a.py",
        "Bo_2_assignsubmission_file/b.py",
    ];
    let class = course(&work, &sheet.concat());
    assert_eq!(
        outcome(class.classroom("deadline = 2025-03-14\nlate_penalty = 10")),
        "Ada=a.py; Bo=b.py?Extension; Cy?Extension; Di"
    );
}
