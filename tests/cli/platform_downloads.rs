//! Tests grading from a learning platform's download and a roster, through to the gradebook.

use std::os::unix::fs::symlink;

use crate::support::*;

const WRONG_PY: &str = "print(0)\n";

/// Returns a zip archive of these files, as a platform would deliver them.
fn download(files: &[(&str, &str)]) -> Vec<u8> {
    zip_of(zip::CompressionMethod::Deflated, files.iter().copied())
}

#[test]
fn every_platforms_download_is_graded_with_no_flags() {
    let workspace = Workspace::new("");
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
        workspace.write(format!("submissions/{number}.zip"), download(files));
    }
    let document = workspace.json("run", 0);
    assert_eq!(
        verdicts(&document),
        "Bo Rivera=AC Ed Vale=WA Flo Wu=AC di=AC quillada=AC stonecy=MISSING"
    );
    assert_contains(
        &by_student(&document)["stonecy"]["message"],
        &["work.zip", "damaged"],
    );
}

#[test]
fn files_that_canvas_renamed_compile_together() {
    require!("javac", "java");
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
    let workspace = Workspace::new("time_limit = 10");
    assert_eq!(
        verdicts(&workspace.write("in.zip", files).json("run in.zip", 0)),
        "ada=AC bo=AC"
    );
}

#[test]
fn a_late_penalty_reaches_the_gradebook_and_an_absentee_gets_a_zero() {
    let workspace = Workspace::new("");
    let files = [
        ("quillada_LATE_1001_50001_double.py", DOUBLE_PY),
        ("riverabo_LATE_1002_50002_double.py", DOUBLE_PY),
    ];
    workspace.write("in.zip", download(&files));
    workspace.write(
        "grader.toml",
        "[classroom]\nlate_penalty = 25\nextensions = { \"Bo Rivera\" = 2025-03-20 }",
    );
    workspace.write(
        "roster.csv",
        "Student;ID;Section;Double (7)\nQuill, Ada;1001;A;\nRivera, Bo;1002;A;\nStone, Cy;1003;A;",
    );
    let args = "run in.zip --roster roster.csv";
    let document = workspace.json(args, 0);
    assert_eq!(
        verdicts(&document),
        "Stone, Cy=MISSING quillada=AC riverabo=AC"
    );
    assert_eq!(
        by_student(&document)["quillada"]["late"]["score_before"],
        100.0
    );
    let gradebook = workspace
        .grader(&format!("{args} --format canvas"), 0)
        .stdout;
    assert_contains(gradebook, &["1001;A;75", "1002;A;100", "1003;A;0"]);
}

#[test]
fn a_symbolic_link_cannot_reach_a_classmates_file_or_an_answer() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .write("submissions/bo/notes.txt", "");
    workspace.write(
        "submissions/cy/double/main.c",
        c_main("printf(\"%d\",\n#include \"answer.h\"\n);"),
    );
    symlink(
        "../ada/double.py",
        workspace.path("submissions/bo/double.py"),
    )
    .unwrap();
    let answer = workspace.path("problems/double/tests/1.out");
    symlink(answer, workspace.path("submissions/cy/double/answer.h")).unwrap();
    assert_eq!(workspace.verdicts(), "ada=AC bo=MISSING cy=CE");
}

#[test]
fn an_unusable_archive_roster_or_deadline_stops_the_run_and_is_named() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .write("cut.zip", "PK")
        .write("grades.xlsx", download(&[("a", "")]));
    assert_contains(
        workspace.grader("run cut.zip", 2).stderr,
        &["cut.zip", "damaged"],
    );
    assert_contains(
        workspace.grader("run --roster grades.xlsx", 2).stderr,
        &["grades.xlsx", "CSV"],
    );
    workspace.write("grader.toml", "[classroom]\ndeadline = \"14/03/2025\"");
    assert_contains(
        workspace.grader("run", 2).stderr,
        &["grader.toml", "2", "14/03/2025"],
    );
}

/// Creates a workspace with a Canvas download, `in.zip`, in which Bo has two files, and with the
/// exported gradebook `book.csv`.
fn canvas_workspace() -> Workspace {
    let workspace = Workspace::new("");
    let names = [
        "quillada_1001_50001_double.py",
        "riverabo_1002_50002_double.py",
        "riverabo_1002_50003_double_2b.py",
    ];
    workspace.write("in.zip", download(&names.map(|name| (name, DOUBLE_PY))));
    let rows = "\"Quill, Ada\",1001,aq7,A,100.00\n\"Rivera, Bo\",1002,br8,A,40\n\"Stone, \
                Cy\",1003,cs9,A,\n";
    workspace.write(
        "book.csv",
        format!("Student,ID,SIS Login ID,Section,Week 1 (5)\n{rows}"),
    );
    workspace
}

#[test]
fn a_gradebook_that_fits_no_one_is_refused() {
    let workspace = canvas_workspace();
    workspace
        .submit("example.py", DOUBLE_PY)
        .write("m/Ada Quill_11_assignsubmission_file/double.py", DOUBLE_PY);
    workspace.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 71,Ada Quill,,10\n",
    );
    for line in [
        "run --roster book.csv --format canvas",
        "run m --roster sheet.csv --report moodle=out.csv",
    ] {
        assert_contains(workspace.grader(line, 2).stderr, &["only zeros"]);
    }
    assert!(!workspace.sibling("cache").exists());
    workspace.grader("run --roster book.csv -o saved.json", 0);
    assert_contains(
        workspace
            .grader("report saved.json --format canvas", 2)
            .stderr,
        &["only zeros"],
    );
    let absentee = workspace.grader("run in.zip --roster book.csv --format canvas -s stone", 0);
    assert_contains(absentee.stdout, &["cs9,A,0"]);
}

#[test]
fn a_report_replaces_no_input_but_the_gradebook_that_it_fills_in() {
    let workspace = canvas_workspace();
    workspace
        .submit("ada.py", DOUBLE_PY)
        .write("list.csv", "Ada Quill\n");
    for line in [
        "run in.zip -o ./in.zip",
        "run -o submissions/ada/double.py",
        "run in.zip --roster book.csv --report book.csv",
        "run in.zip --roster list.csv --report canvas=list.csv",
    ] {
        assert_contains(workspace.grader(line, 2).stderr, &["is an input"]);
    }
    let fill = "run in.zip --roster book.csv --report canvas=book.csv";
    assert_contains(
        workspace.grader(fill, 0).stderr,
        &["`Week 1 (5)` already holds grades", "changes 1 of"],
    );
    assert_contains(workspace.read("book.csv"), &["br8,A,100"]);
    assert!(!workspace.grader(fill, 0).stderr.contains("already holds"));
}

#[test]
fn a_student_is_found_by_what_the_roster_calls_them() {
    let workspace = canvas_workspace();
    workspace.grader("run in.zip --roster book.csv -o saved.json", 0);
    for name in ["Quill, Ada", "Ada Quill", "quill", "aq7"] {
        assert_eq!(
            verdicts(&workspace.json(&format!("run in.zip --roster book.csv -s '{name}'"), 0)),
            "quillada=AC"
        );
        assert_eq!(
            verdicts(&workspace.json(&format!("report saved.json -s '{name}'"), 0)),
            "quillada=AC"
        );
    }
    assert_eq!(
        verdicts(&workspace.json("run in.zip -s 'Ada Quill'", 0)),
        "quillada=AC"
    );
    let warnings = |name| {
        let args = format!("show {name} double --from in.zip --roster book.csv");
        workspace.grader(&args, 0).stderr
    };
    assert!(!warnings("quill").contains("riverabo"));
    assert_contains(warnings("rivera"), &["double_2b.py"]);
}

#[test]
fn a_courses_number_in_each_name_is_not_canvas() {
    for (year, flags) in [(2025, ""), (2024, "--layout file-per-student")] {
        let workspace = Workspace::new("");
        workspace
            .write(format!("submissions/cs_101_{year}_ada.py"), DOUBLE_PY)
            .write("submissions/cs_101_2025_bo.py", WRONG_PY);
        assert_eq!(
            verdicts(&workspace.json(&format!("run --strict {flags}"), 0)),
            format!("cs_101_{year}_ada=AC cs_101_2025_bo=WA")
        );
    }
}

#[test]
fn a_gradebook_has_a_byte_order_mark_only_if_its_export_had_one() {
    let workspace = canvas_workspace();
    for (start, name) in [("\u{feff}", "Ada"), ("", "Adä")] {
        let export = format!("{start}Student,ID,Section,Week 1 (5)\n{name},1001,A,");
        workspace.write("book.csv", &export);
        workspace.grader("run in.zip --roster book.csv -o saved.json", 0);
        let filled = workspace.grader("report saved.json --format canvas", 0);
        assert_eq!(filled.stdout, format!("{export}100\n"));
    }
}
