//! Tests that a report on one student names no other, and that a damaged download gives no zeros.

use zip::CompressionMethod::Stored;

use crate::support::*;

/// Zebedee has an ungraded file, a warning of his own, and a name that is not on the roster.
fn class() -> Workspace {
    let workspace = Workspace::new("");
    let work = zip_of(Stored, [("double.py", DOUBLE_PY), ("../up", "")]);
    workspace
        .write("submissions/ada/essay.pdf", "%PDF")
        .write("submissions/ada/work.zip", &work)
        .write("submissions/zebedee/notes.pdf", "%PDF")
        .write("submissions/zebedee/work.zip", &work)
        .write("submissions/zebedee.pdf", "%PDF")
        .write("roster.csv", "ada\ncy\n");
    workspace
}

#[test]
fn a_report_on_one_student_names_no_classmate() {
    require!("python3");
    let workspace = class();
    workspace.grader("run --roster roster.csv -o all.json", 0);
    for command in ["run --roster roster.csv", "report all.json"] {
        for format in [
            "table",
            "json",
            "html",
            "csv",
            "junit",
            "markdown",
            "gradescope",
        ] {
            for student in ["ada", "cy"] {
                let output =
                    workspace.grader(&format!("{command} -s {student} --format {format}"), 0);
                let printed = output.stdout + &output.stderr;
                assert!(!printed.contains("zebedee"), "{command}: {printed}");
                if student == "ada" {
                    assert_contains(printed, &["essay.pdf", "../up was passed over"]);
                }
            }
        }
    }
    let listed = workspace.grader("list -s ada", 0);
    assert!(!(listed.stdout + &listed.stderr).contains("zebedee"));
}

#[test]
fn results_that_record_no_uploads_are_narrowed_by_the_names_in_them() {
    require!("python3");
    let workspace = class();
    let mut old = workspace.json("run", 0);
    old.as_object_mut().unwrap().remove("student_warnings");
    for result in old["results"].as_array_mut().unwrap() {
        result.as_object_mut().unwrap().remove("uploads");
    }
    workspace.write("old.json", old.to_string());
    let narrowed = workspace.json("report old.json -s ada", 0).to_string();
    assert!(!narrowed.contains("zebedee"), "{narrowed}");
    assert_contains(narrowed, &["essay.pdf", "../up was passed over"]);
}

#[test]
fn a_narrowed_report_drops_the_consensus_of_the_whole_class() {
    require!("python3");
    let workspace = Workspace::new("");
    for student in ["ada.py", "bo.py", "cy.py"] {
        workspace.submit(student, "print(7)");
    }
    assert_contains(workspace.grader("run -o all.json", 0).stderr, &["agrees"]);
    assert_eq!(workspace.grader("report all.json -s ada", 0).stderr, "");
}

#[test]
fn a_damaged_download_beside_a_sound_one_is_no_student() {
    let workspace = Workspace::new("");
    let class = zip_of(
        Stored,
        [("ada/double.py", DOUBLE_PY), ("bo/double.py", DOUBLE_PY)],
    );
    let canvas = zip_of(Stored, [("ada_1001_50001_double.py", DOUBLE_PY)]);
    for sound in [&class, &canvas] {
        workspace
            .write("dl/a.zip", sound)
            .write("dl/b.zip", &class[..90]);
        let refusal = workspace.grader("run dl/a.zip dl/b.zip", 2).stderr;
        assert_contains(refusal, &["dl/b.zip", "damaged", "several students"]);
    }
    assert_contains(workspace.grader("list dl", 2).stderr, &["dl/b.zip"]);

    // Among archives that are each one student's, it is a student's too.
    workspace.write("dl/a.zip", zip_of(Stored, [("double.py", DOUBLE_PY)]));
    let listing = workspace.json("list dl/a.zip dl/b.zip", 0);
    assert_contains(&listing["submissions"][1]["reason"], &["damaged"]);
}
