//! Tests of `[checks]`: marks for memory errors, warnings, names and commands.

use serde_json::Value;

use crate::support::*;

/// The message of a student's last check.
fn message<'a>(document: &'a Value, student: &str) -> &'a str {
    string(
        &array(&by_student(document)[student]["tests"])
            .last()
            .unwrap()["message"],
    )
}

fn answering(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint g[3];\nint main(int n, char **v) {{\n{body}\nputs(\"42\"); }}\n"
    )
}

#[test]
fn a_memory_error_is_named_with_the_students_own_line() {
    require!("gcc", "g++", "valgrind", "python3");
    let workspace = Workspace::new("points = 8\n[checks.leaks]\nmemory = true\npoints = 2");
    workspace
        .submit(
            "clean.c",
            answering("int big[3000000]; big[n] = 1; static char *kept; kept = malloc(1);"),
        )
        .submit("leak.c", answering("malloc(4);"))
        .submit(
            "freed.c",
            answering("char *p = malloc(4); free(p); g[0] = p[n];"),
        )
        .submit("stack.c", answering("int a[3] = {0}; g[0] = a[n + 2];"))
        .submit("new.cpp", answering("delete new int[n];"))
        .submit("python.py", DOUBLE_PY)
        .submit("wrong.py", "print(0)");
    let document = workspace.json("run", 0);
    assert_eq!(
        scores(&document),
        "clean=AC:10 freed=WA:8 leak=WA:8 new=WA:8 python=AC:10 stack=WA:8 wrong=WA:0"
    );
    assert_contains(message(&document, "leak"), &["leak", "double.c line 5"]);
    assert_contains(
        message(&document, "freed"),
        &["invalid read at double.c line 5"],
    );
    assert_contains(
        message(&document, "stack"),
        &["local array at double.c line 5"],
    );
    let again = workspace.json("run", 0);
    assert_eq!(scores(&again), scores(&document));
    assert_eq!(again["results"][0]["tests"][1]["cached"], true);
}

#[test]
fn a_projects_memory_is_checked_through_a_command_test() {
    require!("gcc", "make", "valgrind");
    let workspace = Workspace::new("build = 'make'\nchecks.leaks.memory = true");
    workspace.write("problems/double/tests/1.cmd", "./calc | cat");
    for (student, body) in [("clean", ""), ("leak", "malloc(4);")] {
        workspace.write(
            format!("submissions/{student}/Makefile"),
            "calc:\n\t@gcc -O3 -o calc src/a.c 2>/dev/null\n",
        );
        workspace.write(format!("submissions/{student}/src/a.c"), answering(body));
    }
    let document = workspace.json("run", 0);
    assert_eq!(verdicts(&document), "clean=AC leak=WA");
    assert_contains(message(&document, "leak"), &["src/a.c line 5"]);
}

#[test]
fn only_warnings_about_the_students_own_files_count() {
    require!("gcc", "javac", "python3");
    let workspace = Workspace::new("[checks.tidy]\nwarnings = true\npoints = 1");
    workspace.write(
        "problems/double/include/given.h",
        "static int unused_by_teacher;",
    );
    let java = |body| {
        format!(
            "class M {{ public static void main(String[] a) {{ {body} System.out.println(42); }} }}"
        )
    };
    workspace
        .submit(
            "c-clean.c",
            format!("#include \"given.h\"\n{}", answering("")),
        )
        .submit("c-unused.c", answering("int x;"))
        .submit("java-clean.java", java(""))
        .submit("java-raw.java", java("java.util.List l = null;"))
        .submit("python.py", "print(42 if 1 is 1 else 0)");
    let document = workspace.json("run", 0);
    assert_eq!(
        verdicts(&document),
        "c-clean=AC c-unused=WA java-clean=AC java-raw=WA python=WA"
    );
    assert_contains(
        message(&document, "c-unused"),
        &["double.c line 5", "unused variable"],
    );
}

#[test]
fn a_makefile_cannot_hide_its_warnings() {
    require!("gcc", "make");
    let workspace = Workspace::new("build = 'make'\nrun = './calc'\nchecks.tidy.warnings = true");
    for (student, body) in [("clean", ""), ("quiet", "int x;")] {
        workspace.write(
            format!("submissions/{student}/Makefile"),
            "calc:\n\t$(CC) -w -o calc a.c 2>/dev/null\n",
        );
        workspace.write(format!("submissions/{student}/a.c"), answering(body));
    }
    assert_eq!(workspace.verdicts(), "clean=AC quiet=WA");
}

#[test]
fn a_forbidden_name_is_found_behind_a_macro_but_not_in_a_draft() {
    require!("gcc", "python3");
    let workspace = Workspace::new("[checks.own]\nforbid = ['qsort', 'sorted']\nrequired = true");
    let pasted = |call| format!("#define J(a, b) a##b\n{}", answering(call));
    workspace
        .submit("pasted.c", pasted("J(q, sort)(g, 0, 1, 0);"))
        .submit("innocent.c", pasted("int q = 0, sort = q; J(so, rt)++;"))
        .write_all(
            "submissions/draft/double",
            "\n--- main.py\nprint(42)\n--- old.py\ndef f(): sorted([])",
        )
        .write_all(
            "submissions/module/double",
            "\n--- main.py\nimport h\nprint(42)\n--- h.py\nsorted([])",
        );
    let document = workspace.json("run", 0);
    assert_eq!(
        scores(&document),
        "draft=AC:100 innocent=AC:100 module=WA:0 pasted=WA:0"
    );
    assert_contains(
        message(&document, "module"),
        &["h.py line 1", "the score is 0"],
    );
}

#[test]
fn a_required_name_must_be_in_the_students_own_code() {
    require!("python3");
    let workspace =
        Workspace::new("[checks.loop]\nrequire = ['while']\npoints = 5\nhint = 'Use a loop.'");
    workspace.write(
        "problems/double/include/main.py",
        "import solution\nwhile False: pass",
    );
    workspace
        .submit("ada.py", "while print(42): pass")
        .submit("bo.py", "print(42) # while");
    assert_eq!(scores(&workspace.json("run", 0)), "ada=AC:105 bo=WA:100");
    assert_contains(
        workspace.grader("show bo double", 0).stdout,
        &["does not use `while`", "Use a loop."],
    );
}

#[test]
fn a_command_sees_the_whole_submission_and_a_missing_tool_is_a_judge_error() {
    require!("python3");
    let workspace =
        Workspace::new("checks.readme.command = 'grep -i name README.md && test -f double.py'");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", DOUBLE_PY);
    workspace.write("submissions/ada/README.md", "Name: Ada");
    assert_eq!(workspace.verdicts(), "ada=AC bo=WA");
    assert_contains(
        workspace.grader("show bo double", 0).stdout,
        &["README.md: No such file"],
    );
    workspace.write("submissions/ada/README.md", "nothing");
    assert_eq!(workspace.verdicts(), "ada=WA bo=WA");
    for command in ["! no-such-linter .", "python3 -m no_such_linter"] {
        workspace.write(
            "problems/double/problem.toml",
            format!("checks.style.command = '{command}'"),
        );
        assert_eq!(verdicts(&workspace.json("run", 3)), "ada=JE bo=JE");
    }
}

#[test]
fn a_command_that_cannot_work_costs_no_student_points() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace.add_test("1", "1\n", "2\n");
    for name in ["a.py", "b.py", "c.py"] {
        workspace.submit(name, format!("print(2) # {name}"));
    }
    let set = |command: &str| {
        workspace.write(
            "problems/double/problem.toml",
            format!("checks.style = {{ command = '{command}' }}"),
        )
    };
    for (command, cause) in [
        ("if true; then :", "not valid"),
        ("[[ -f a ]]", "has no `[[`"),
    ] {
        assert_contains(
            set(command).grader("run", 2).stderr,
            &["problem.toml:1", cause],
        );
    }
    assert_contains(
        set("grep --no-such-flag").grader("run", 0).stderr,
        &["every submission fails checks/style"],
    );
    workspace.write(
        "problems/double/include/style.sh",
        "no-such-linter | grep -q fine",
    );
    assert_eq!(
        verdicts(&set("sh style.sh").json("run", 3)),
        "a=JE b=JE c=JE"
    );
}

#[test]
fn a_draft_beside_a_script_project_is_no_part_of_its_code() {
    require!("python3");
    let workspace =
        Workspace::new("run = 'python3 main.py'\nchecks.own = { forbid = ['eval'], points = 1 }");
    workspace.add_test("1", "1\n", "2\n");
    let submissions = "
--- draft/double/main.py
print(2)
--- draft/double/old.py
eval('2')
--- uses/double/main.py
import part
--- uses/double/part.py
print(eval('2'))";
    workspace.write_all("submissions", submissions);
    assert_eq!(workspace.verdicts(), "draft=AC uses=WA");
}
