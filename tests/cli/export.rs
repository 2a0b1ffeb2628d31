//! Tests that an exported package grades as the problem does, by reading it back.

use std::fs::{self, File};

use crate::support::*;

const VERSIONS: [&str; 3] = ["legacy", "2023-07-draft", "2025-09"];

/// Exports `name` in each version, and returns the students' scores under each package.
fn scores_after_export(workspace: &Workspace, name: &str) -> [String; 3] {
    VERSIONS.map(|version| {
        let zip = format!("{version}/{name}.zip");
        workspace.grader(
            &format!("export -p {name} --format kattis --format-version {version} -o {zip}"),
            0,
        );
        workspace.grader(&format!("verify --problems {zip} --time-limit 1"), 0);
        scores(&workspace.json(&format!("run --problems {zip} --time-limit 1"), 0))
    })
}

#[test]
fn the_templates_verify_before_and_after_they_are_exported() {
    require!("python3");
    let workspace = Workspace::empty();
    for name in ["checker", "interactor", "subtasks"] {
        workspace.grader(&format!("new {name} --template {name}"), 0);
        workspace.grader(&format!("export -p {name}"), 0);
        workspace.grader(&format!("verify --problems {name}.zip"), 0);
    }
    workspace.grader("verify", 0);
}

#[test]
fn partial_credit_of_each_protocol_and_dependencies_keep_their_scores() {
    require!("python3");
    for (protocol, checker) in [
        (
            "testlib",
            "cmp -s $2 $3 && exit 0; grep -q half $2 || exit 1; echo 'partially correct (50) ' >&2; exit 50",
        ),
        (
            "cms",
            "cmp -s $2 $3 && echo 1 && exit; grep -q half $3 && echo 0.5 || echo 0",
        ),
        (
            "kattis",
            "read o; [ $o = $(cat $2) ] && exit 42; [ $o = half ] || exit 43; echo .5 >$3/score_multiplier.txt; exit 42",
        ),
    ] {
        let groups = "[groups.a]\npoints = 20\n[groups.b]\npoints = 60\nscoring = 'each'\n[groups.c]\npoints = 20\nneeds = ['a']\n";
        let workspace = Workspace::new(&format!("protocol = '{protocol}'\n{groups}"));
        workspace
            .add_test("sample/1", "9\n", "18\n")
            .add_test("a/1", "1\n", "2\n")
            .add_test("c/1", "4\n", "8\n");
        workspace
            .add_test("b/2", "2\n", "4\n")
            .add_test("b/10", "3\n", "6\n");
        workspace.write("problems/double/reference.py", DOUBLE_PY);
        workspace.write("problems/double/checker", format!("#!/bin/sh\n{checker}\n"));
        workspace
            .submit("all.sh", DOUBLE_SH)
            .submit("eight.sh", "#!/bin/sh\necho 8\n");
        workspace.submit(
            "half.sh",
            "#!/bin/sh\nread n; [ $n = 2 ] && echo half || echo $((2 * n))\n",
        );
        let points = |scores: &str| {
            Vec::from_iter(
                scores
                    .split(' ')
                    .map(|own| own.split(':').nth(1).unwrap().to_owned()),
            )
        };
        assert_eq!(
            points(&scores(&workspace.json("run", 0))),
            ["100", "0", "85"]
        );
        for scores in scores_after_export(&workspace, "double") {
            assert_eq!(points(&scores), ["100", "0", "85"], "{protocol}: {scores}");
        }
    }
}

#[test]
fn a_manager_is_wrapped_as_an_interactor() {
    require!("python3");
    let workspace = Workspace::new("protocol = 'cms'\n");
    let manager = "#!/bin/sh\nread n; exec 4>$2 3<$1; echo $n >&4; read o <&3; [ \"$o\" = 42 ] && echo 1 || echo 0\n";
    workspace
        .write("problems/double/interactor", manager)
        .write("problems/double/reference.py", DOUBLE_PY);
    workspace
        .submit("ada.sh", DOUBLE_SH)
        .submit("bo.sh", "#!/bin/sh\n");
    assert_eq!(
        scores_after_export(&workspace, "double"),
        ["ada=AC:100 bo=WA:0"; 3]
    );
}

#[test]
fn the_comparison_keeps_its_letter_case_and_tolerance() {
    require!("python3");
    let workspace = Workspace::new("float_tolerance = 0.01\n");
    workspace
        .add_test("1", "", "Yes 1.0\n")
        .write("problems/double/reference.py", "print('Yes 1.0')\n");
    workspace
        .submit("near.sh", "#!/bin/sh\necho Yes 1.001\n")
        .submit("upper.sh", "#!/bin/sh\necho YES 1.0\n");
    assert_eq!(
        scores_after_export(&workspace, "double"),
        ["near=AC:100 upper=WA:0"; 3]
    );
}

#[test]
fn what_cannot_be_expressed_is_refused_by_name_and_nothing_is_replaced() {
    let workspace = Workspace::new("compare = 'words'\nignore_prompts = true\n");
    workspace
        .write("problems/double/reference", DOUBLE_SH)
        .write("problems/double/tests/1.status", "0\n");
    let refusal = workspace.grader("export", 2).stderr;
    assert_contains(refusal, &["`compare`", "`ignore_prompts`", "exit status"]);
    assert!(!workspace.path("double.zip").exists());
    assert_contains(
        workspace.grader("export -o problems", 2).stderr,
        &["exists already"],
    );
}

#[test]
fn a_statement_keeps_its_images_links_and_struck_out_text() {
    let workspace = Workspace::new("");
    let image = workspace.path("problems/double/a.png");
    let text = format!(
        "![]({}) ![](../a.png) ![](my%20%7Dpic.PNG) [rules](https://example.org/a_b) ~~old~~\n",
        image.display()
    );
    workspace
        .write("problems/double/reference", DOUBLE_SH)
        .write("problems/double/statement/statement.md", text)
        .write("problems/double/statement/my }pic.PNG", "second")
        .write(&image, "first");
    workspace.grader("export --format-version 2025-09 -o out", 0);
    assert_eq!(fs::read_to_string(image).unwrap(), "first");
    let read = |name: &str| workspace.read(&format!("out/statement/{name}"));
    assert_eq!(
        [read("image-1.png"), read("image-2.png")],
        ["first", "second"]
    );
    let latex = read("problem.en.tex");
    assert_eq!(latex.matches("{image-1.png}").count(), 2, "{latex}");
    assert_contains(
        latex,
        &[
            "{image-2.png}",
            r"rules (\texttt{https://example.org/a\_b})",
            r"\sout{old}",
        ],
    );
}

#[test]
fn only_an_unchanged_export_is_replaced_inside_the_problem() {
    let workspace = Workspace::empty();
    workspace
        .write("tests/1.in", "1\n")
        .write("tests/1.out", "2\n")
        .write("reference", DOUBLE_SH);
    workspace.grader("export -o a.zip", 0);
    workspace.grader("export -o a.zip", 0);
    let file = File::options()
        .read(true)
        .write(true)
        .open(workspace.path("a.zip"));
    let mut edited = zip::ZipWriter::new_append(file.unwrap()).unwrap();
    edited
        .start_file("notes.txt", zip::write::SimpleFileOptions::default())
        .unwrap();
    edited.finish().unwrap();
    let foreign = zip_of(zip::CompressionMethod::Stored, [("problem.yaml", "")]);
    workspace.write("b.zip", foreign);
    for name in ["a.zip", "b.zip"] {
        let refusal = workspace.grader(&format!("export -o {name}"), 2).stderr;
        assert_contains(refusal, &["would be destroyed"]);
    }
}

#[test]
fn the_adapter_reads_a_testlib_reply_as_the_grader_does() {
    require!("python3");
    let workspace = Workspace::new("");
    // The output is the checker's exit status and its message.
    let checker =
        "#!/bin/sh\ncmp -s $2 $3 && exit\nread status text <$2; echo \"$text\" >&2; exit $status\n";
    workspace
        .write("problems/double/reference.py", DOUBLE_PY)
        .write("problems/double/checker", checker);
    for (student, reply) in [
        ("failed", "3 wrong output format"),
        ("leftover", "4 wrong output format"),
        ("little", "7 points 1"),
        ("quoted", "0 ok not partially correct (5)"),
    ] {
        workspace.submit(
            &format!("{student}.sh"),
            format!("#!/bin/sh\necho '{reply}'\n"),
        );
    }
    assert_eq!(
        verdicts(&workspace.json("run", 3)),
        "failed=JE leftover=WA little=PARTIAL quoted=AC"
    );
    workspace.grader("export", 0);
    assert_eq!(
        verdicts(&workspace.json("run --problems double.zip", 3)),
        "failed=JE leftover=WA little=WA quoted=AC"
    );
}

#[test]
fn partial_scores_and_verdicts_that_the_package_lacks_are_warned_of() {
    require!("python3");
    let workspace = Workspace::new("[groups.a]\npoints = 100\n");
    workspace
        .add_test("a/1", "1\n", "2\n")
        .write("problems/double/reference", DOUBLE_SH)
        .write("problems/double/checker", "#!/bin/sh\ncmp -s $2 $3\n")
        .write_all(
            "problems/cms",
            "\n--- task.yaml\nname: cms\n--- sol/solution.py\nprint(2)\n\
             --- check/checker\n#!/bin/sh\necho 1\n\
             --- input/input0.txt\n1\n--- output/output0.txt\n2\n\
             --- input/input1.txt\n2\n--- output/output1.txt\n2\n",
        );
    assert_contains(
        workspace.grader("export -p double", 0).stderr,
        &["AC and not PARTIAL"],
    );
    assert_contains(
        workspace.grader("export -p cms", 0).stderr,
        &["it is pass-fail"],
    );
}
