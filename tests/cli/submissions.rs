//! From a platform's download and a roster to verdicts, scores and a gradebook.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use crate::course::*;

const WRONG_PY: &str = "print(0)\n";

fn download(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_platforms_download_is_graded_with_no_flags() {
    let course = Course::new("");
    let downloads: [&[(&str, &str)]; 5] = [
        &[
            ("quillada_1001_50001_double-1.py", DOUBLE_PY),
            ("stonecy_1003_50002_work.zip", "cut short"),
        ],
        &[("Bo Rivera_11_assignsubmission_file/answer.py", DOUBLE_PY)],
        &[
            ("hw_di_attempt_2025-03-14-10-00-00_double.py", WRONG_PY),
            ("hw_di_attempt_2025-03-14-11-00-00_double.py", DOUBLE_PY),
        ],
        &[
            (
                "7-9 - Ed Vale - Mar 14, 2025 1149 AM - double.py",
                DOUBLE_PY,
            ),
            ("7-9 - Ed Vale - Mar 14, 2025 102 PM - double.py", WRONG_PY),
        ],
        &[
            (
                "export/submission_metadata.yml",
                "submission_5:\n  :submitters:\n  - :name: Flo Wu\n    :sid: '5'\n",
            ),
            ("export/submission_5/double.py", DOUBLE_PY),
        ],
    ];
    for (number, files) in downloads.iter().enumerate() {
        course.write(format!("submissions/{number}.zip"), download(files));
    }
    let document = course.document(&["run"], 0);
    assert_eq!(
        verdicts(&document),
        "Bo Rivera=AC Ed Vale=WA Flo Wu=AC di=AC quillada=AC stonecy=MISSING"
    );
    assert_mentions(
        &by_student(&document)["stonecy"]["message"],
        &["work.zip", "damaged"],
    );
}

#[test]
fn files_that_canvas_renamed_compile_together() {
    if !has(&["javac", "java"]) {
        return;
    }
    let files = download(&[
        (
            "ada_1001_50001_Main-2.java",
            "public class Main { public static void main(String[] a) { Helper.go(); } }",
        ),
        (
            "ada_1001_50002_Helper-1.java",
            "public class Helper { static void go() { System.out.println(42); } }",
        ),
        (
            "bo_1002_50003_double-1.c",
            "#include \"say.h\"\nint main(void) { say(); }",
        ),
        ("bo_1002_50004_say-1.h", "void say(void);"),
        (
            "bo_1002_50005_say-1.c",
            "#include <stdio.h>\nvoid say(void) { puts(\"42\"); }",
        ),
    ]);
    let course = Course::new("time_limit = 10");
    assert_eq!(
        verdicts(
            &course
                .write("in.zip", files)
                .document(&["run", "in.zip"], 0)
        ),
        "ada=AC bo=AC"
    );
}

#[test]
fn a_late_penalty_reaches_the_gradebook_and_an_absentee_gets_a_zero() {
    let course = Course::new("");
    let files = [
        ("quillada_LATE_1001_50001_double.py", DOUBLE_PY),
        ("riverabo_LATE_1002_50002_double.py", DOUBLE_PY),
    ];
    course.write("in.zip", download(&files));
    course.write(
        "grader.toml",
        "[classroom]\nlate_penalty = 25\nextensions = { \"Bo Rivera\" = 2025-03-20 }",
    );
    course.write(
        "roster.csv",
        "Student;ID;Section;Double (7)\nQuill, Ada;1001;A;\nRivera, Bo;1002;A;\nStone, Cy;1003;A;",
    );
    let run = ["run", "in.zip", "--roster", "roster.csv"];
    let document = course.document(&run, 0);
    assert_eq!(
        verdicts(&document),
        "Stone, Cy=MISSING quillada=AC riverabo=AC"
    );
    assert_eq!(
        by_student(&document)["quillada"]["late"]["score_before"],
        100.0
    );
    let gradebook = course
        .grader(&[&run[..], &["--format", "canvas"]].concat(), 0)
        .stdout;
    assert_mentions(gradebook, &["1001;A;75", "1002;A;100", "1003;A;0"]);
}

#[test]
fn a_link_brings_no_ones_answer() {
    let course = Course::new("");
    course
        .submit("ada.py", DOUBLE_PY)
        .write("submissions/bo/notes.txt", "");
    course.write(
        "submissions/cy/double/main.c",
        c_main("printf(\"%d\",\n#include \"answer.h\"\n);"),
    );
    symlink(
        "../ada/double.py",
        course.root.join("submissions/bo/double.py"),
    )
    .unwrap();
    let answer = course.root.join("problems/double/tests/1.out");
    symlink(answer, course.root.join("submissions/cy/double/answer.h")).unwrap();
    assert_eq!(course.verdicts(), "ada=AC bo=MISSING cy=CE");
}

#[test]
fn what_cannot_be_used_stops_the_run_and_names_itself() {
    let course = Course::new("");
    course
        .submit("ada.py", DOUBLE_PY)
        .write("cut.zip", "PK")
        .write("grades.xlsx", download(&[("a", "")]));
    assert_mentions(
        course.grader(&["run", "cut.zip"], 2).stderr,
        &["cut.zip", "damaged"],
    );
    assert_mentions(
        course.grader(&["run", "--roster", "grades.xlsx"], 2).stderr,
        &["grades.xlsx", "CSV"],
    );
    course.write("grader.toml", "[classroom]\ndeadline = \"14/03/2025\"");
    assert_mentions(
        course.grader(&["run"], 2).stderr,
        &["grader.toml", "2", "14/03/2025"],
    );
}

/// A Canvas download, `in.zip`, in which Bo has two files, and the export `book.csv`.
fn canvas_course() -> Course {
    let course = Course::new("");
    let names = [
        "quillada_1001_50001_double.py",
        "riverabo_1002_50002_double.py",
        "riverabo_1002_50003_double_2b.py",
    ];
    course.write("in.zip", download(&names.map(|name| (name, DOUBLE_PY))));
    let rows = "\"Quill, Ada\",1001,aq7,A,100.00\n\"Rivera, Bo\",1002,br8,A,40\n\"Stone, Cy\",1003,cs9,A,\n";
    course.write(
        "book.csv",
        format!("Student,ID,SIS Login ID,Section,Week 1 (5)\n{rows}"),
    );
    course
}

#[test]
fn a_gradebook_that_fits_no_one_is_refused() {
    let course = canvas_course();
    course
        .submit("example.py", DOUBLE_PY)
        .write("m/Ada Quill_11_assignsubmission_file/double.py", DOUBLE_PY);
    course.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 71,Ada Quill,,10\n",
    );
    for line in [
        "run --roster book.csv --format canvas",
        "run m --roster sheet.csv --report moodle=out.csv",
    ] {
        assert_mentions(
            course
                .grader(&line.split(' ').collect::<Vec<_>>(), 2)
                .stderr,
            &["only zeros"],
        );
    }
    assert!(!course.outside.path().join("cache").exists());
    course.grader(&["run", "--roster", "book.csv", "-o", "saved.json"], 0);
    assert_mentions(
        course
            .grader(&["report", "saved.json", "--format", "canvas"], 2)
            .stderr,
        &["only zeros"],
    );
    let absentee = course.grader(
        &[
            "run", "in.zip", "--roster", "book.csv", "--format", "canvas", "-s", "stone",
        ],
        0,
    );
    assert_mentions(absentee.stdout, &["cs9,A,0"]);
}

#[test]
fn a_report_replaces_no_input_but_the_gradebook_that_it_fills_in() {
    let course = canvas_course();
    course
        .submit("ada.py", DOUBLE_PY)
        .write("list.csv", "Ada Quill\n");
    for line in [
        "run in.zip -o ./in.zip",
        "run -o submissions/ada/double.py",
        "run in.zip --roster book.csv --report book.csv",
        "run in.zip --roster list.csv --report canvas=list.csv",
    ] {
        assert_mentions(
            course
                .grader(&line.split(' ').collect::<Vec<_>>(), 2)
                .stderr,
            &["is an input"],
        );
    }
    let fill = [
        "run",
        "in.zip",
        "--roster",
        "book.csv",
        "--report",
        "canvas=book.csv",
    ];
    assert_mentions(
        course.grader(&fill, 0).stderr,
        &["`Week 1 (5)` already holds grades", "changes 1 of"],
    );
    assert_mentions(course.read("book.csv"), &["br8,A,100"]);
    assert!(!course.grader(&fill, 0).stderr.contains("already holds"));
}

#[test]
fn a_student_is_found_by_what_the_roster_calls_them() {
    let course = canvas_course();
    course.grader(
        &["run", "in.zip", "--roster", "book.csv", "-o", "saved.json"],
        0,
    );
    for name in ["Quill, Ada", "Ada Quill", "quill", "aq7"] {
        assert_eq!(
            verdicts(&course.document(&["run", "in.zip", "--roster", "book.csv", "-s", name], 0)),
            "quillada=AC"
        );
        assert_eq!(
            verdicts(&course.document(&["report", "saved.json", "-s", name], 0)),
            "quillada=AC"
        );
    }
    assert_eq!(
        verdicts(&course.document(&["run", "in.zip", "-s", "Ada Quill"], 0)),
        "quillada=AC"
    );
    let warnings = |name| {
        course
            .grader(
                &[
                    "show", name, "double", "--from", "in.zip", "--roster", "book.csv",
                ],
                0,
            )
            .stderr
    };
    assert!(!warnings("quill").contains("riverabo"));
    assert_mentions(warnings("rivera"), &["double_2b.py"]);
}
