//! Tests output-only problems and communication tasks, and which tests CMS shows to students.

use crate::support::*;

#[test]
fn outputs_are_graded_as_people_save_them_and_no_program_runs() {
    let workspace = Workspace::new("output_only = true\n");
    workspace.add_test("2", "2\n", "4\n");
    workspace
        .write("submissions/ada/1.out", utf16("42\r\n"))
        .write("submissions/ada/double/2.OUT.txt", "4");
    workspace.write(
        "submissions/bo/double.zip",
        zip_of(
            zip::CompressionMethod::Stored,
            [("out/output_2.txt", "4\n"), ("1.in", "21\n")],
        ),
    );
    workspace
        .write("submissions/cy/1.out", "41\n")
        .write("submissions/cy/second.out", "4\n");
    workspace.submit("dee.sh", DOUBLE_SH);
    let document = workspace.json("run", 0);
    assert_eq!(
        scores(&document),
        "ada=AC:100 bo=WA:50 cy=WA:0 dee=MISSING:0"
    );
    let results = by_student(&document);
    assert_contains(
        results["cy"]["review"].to_string(),
        &["second.out is the output for no test"],
    );
    assert!(
        !results["bo"]["review"].to_string().contains(".txt"),
        "{}",
        results["bo"]
    );
    assert_contains(results["dee"]["message"].to_string(), &["no program"]);
    assert_contains(
        workspace.grader("show cy double", 0).stdout,
        &["expected", "41"],
    );
    assert_eq!(
        scores(&workspace.json("run submissions/ada", 0)),
        "ada=AC:100"
    );
}

const TWO_PROCESSES: &str = r#"
--- task.yaml
name: double
time_limit: 0.5
num_processes: 2
public_testcases: all
n_input: 1
user_io: @IO@
--- input/input0.txt
21
--- check/manager
#!/bin/sh
read n <input.txt
echo $n >$2; read a <$1
echo $a >$4; read b <$3
[ "$b" = 43 ] && echo 1 || echo 0
"#;

#[test]
fn a_manager_talks_to_several_copies_through_pipes_or_standard_streams() {
    for (io, start) in [("fifo_io", "exec <$1 >$2; shift 2"), ("std_io", ":")] {
        let workspace = Workspace::empty();
        workspace.write_all("problems/double", &TWO_PROCESSES.replace("@IO@", io));
        for (student, body) in [
            (
                "right",
                "read n; [ $1 = 0 ] && echo $((2 * n)) || echo $((n + 1))",
            ),
            ("wrong", "read n; echo $n"),
            ("silent", "exit 0"),
            ("crash", "[ $1 = 1 ] && exit 3; read n; echo $n"),
        ] {
            workspace.submit(
                &format!("{student}.sh"),
                format!("#!/bin/sh\n{start}\n{body}\n"),
            );
        }
        assert_eq!(
            workspace.verdicts(),
            "crash=RE right=AC silent=WA wrong=WA",
            "{io}"
        );
        workspace.write("problems/double/check/manager", "#!/bin/sh\nexit 1\n");
        assert_eq!(verdicts(&workspace.json("run -s right", 3)), "right=JE");
    }
}

#[test]
fn a_crash_or_an_early_exit_decides_whichever_way_round_the_pipes_are_used() {
    for (first, second) in [("$1", "$2"), ("$2", "$1")] {
        let workspace = Workspace::empty();
        let task = format!(
            "\n--- task.yaml\ntime_limit: 1\nuser_io: fifo_io\n--- input/input0.txt\n21\n\
             --- check/manager\n#!/bin/sh\nexec 4>{second} 3<{first}; cat input.txt >&4; exec 4>&-\n\
             sleep 0.2; read a <&3; [ \"$a\" = 42 ] && echo 1 || echo 0\n"
        );
        workspace.write_all("problems/double", &task);
        let open = format!("exec <{first} >{second}");
        for (student, body) in [
            ("right", format!("{open}; echo $((2 * $(cat)))")),
            ("crash", format!("{open}; read n; kill -SEGV $$")),
            ("early", "exit 0".into()),
            ("failing", "exit 3".into()),
        ] {
            workspace.submit(&format!("{student}.sh"), format!("#!/bin/sh\n{body}\n"));
        }
        assert_eq!(
            workspace.verdicts(),
            "crash=RE early=WA failing=RE right=AC",
            "{first}"
        );
        workspace.write("problems/double/check/manager", "#!/bin/sh\nexit 1\n");
        assert_contains(
            workspace.json("run -s early", 3).to_string(),
            &["the manager ended with status 1"],
        );
    }
}

#[test]
fn students_read_only_public_tests_and_the_team_message() {
    let workspace = Workspace::empty();
    let cms = "\n--- task.yaml\npublic_testcases: 0\n--- input/input0.txt\n1111\n--- output/output0.txt\n1\n\
               --- input/input1.txt\n7013\n--- output/output1.txt\n1\n";
    let dmoj = "\n--- init.yml\ntest_cases: [{in: a, out: b}]\n--- a\n7013\n--- b\n1\n";
    let kattis = "\n--- problem.yaml\nvalidation: custom\n--- .timelimit\n1\n--- data/sample/1.in\n1\n--- data/sample/1.ans\n1\n\
                  --- data/secret/a b.in\n1\n--- output_validators/v\n#!/bin/sh\n\
                  echo 7013 >$3/judgemessage.txt; echo try again >$3/teammessage.txt; exit 43\n";
    for (name, files) in [("cms", cms), ("dmoj", dmoj), ("kattis", kattis)] {
        workspace.write_all(&format!("problems/{name}"), files);
        workspace.write(format!("submissions/ada/{name}.sh"), "#!/bin/sh\necho 0\n");
    }
    let run = workspace.grader("run --feedback feedback", 0);
    assert_contains(run.stdout, &["7013; the student reads: try again"]);
    assert_contains(run.stderr, &["a b.in is ignored"]);
    for file in ["feedback/ada.txt", "feedback/ada.html"] {
        assert_contains(workspace.read(file), &["1111", "try again"]);
        assert!(!workspace.read(file).contains("7013"), "{file}");
    }
}
