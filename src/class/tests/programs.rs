//! Tests of which of one student's files make the program for a problem.

use super::*;

const C_MAIN: &str = "int main(void) { return 0; }\n";

/// Returns a summary of Ada's programs, and the names of the files that are left out.
fn graded(problems: &str, files: &[(&str, &str)]) -> (String, String) {
    let course = Course::with(&[]).problems(problems, "");
    let class = files
        .iter()
        .fold(course, |course, (name, text)| {
            course.file(&format!("submissions/ada/{name}"), text)
        })
        .class();
    (
        class.summary().replace("ada:", "").trim().into(),
        class.left_out().join(" "),
    )
}

#[track_caller]
fn check(problems: &str, files: &[(&str, &str)], programs: &str, left_out: &str) {
    assert_eq!(graded(problems, files), (programs.into(), left_out.into()));
}

#[test]
fn an_only_source_counts_with_one_problem() {
    check(
        "sum",
        &[("homework.py", PY), ("report.pdf", "")],
        "sum=homework.py",
        "report.pdf",
    );
    check("sum max", &[("homework.py", PY)], "", "homework.py");
    check("sum", &[("a.py", PY), ("b.py", PY)], "sum=a.py", "b.py");
    check(
        "sum",
        &[("a.py", "import b"), ("b.py", PY)],
        "sum=a.py+b.py",
        "",
    );
    check(
        "sum",
        &[("sum.py", PY), ("zebra.py", PY)],
        "sum=sum.py",
        "zebra.py",
    );
}

#[test]
fn files_of_problems_that_are_not_selected_are_ignored() {
    let course = Course::with(&[
        "submissions/ada/max.py",
        "submissions/bo/max/main.py",
        "submissions/max/cy.py",
    ]);
    let class = course.problems("sum", "max").class();
    assert_eq!(
        (&*class.summary(), class.left_out()),
        ("ada:; bo:; cy:", vec![])
    );
}

#[test]
fn of_several_files_the_same_one_is_always_graded_with_a_warning() {
    for (names, chosen) in [
        (["sum.py", "sum (1).py"], "sum (1).py"),
        (["sum-10.py", "sum-9.py"], "sum-10.py"),
        (["sum.py", "sum.c"], "sum.c"),
        (["old/sum (3).py", "sum.py"], "ada/sum.py"),
        (["sum/main.py", "sum/main.c"], "ada/sum"),
    ] {
        let paths = names.map(|name| format!("submissions/ada/{name}"));
        let class = Course::with(&[&paths[0], &paths[1]]).class();
        assert!(
            class.label("ada").ends_with(chosen) && class.unmatched.len() == 1,
            "{class:?}"
        );
        class.assert_warns(&format!("{chosen} is graded"));
    }
}

#[test]
fn an_executable_is_known_by_its_content_and_yields_to_a_source() {
    check(
        "sum 1.2",
        &[("sum", "#!/bin/sh\n"), ("1.2", "\x7fELF")],
        "1.2=1.2 sum=sum",
        "",
    );
    check(
        "sum",
        &[("sum", "\x7fELF"), ("sum.c", C_MAIN), ("sum.o", "\x7fELF")],
        "sum=sum.c",
        "sum sum.o",
    );
    check("sum", &[("sum", "notes")], "", "sum");
}

#[test]
fn a_source_is_built_with_its_dependencies_and_nothing_else() {
    let sum = "#include \"add.h\"\nint main() { return add(1, twice(1)); } // max";
    let beside = [
        ("add.h", "int add();"),
        ("add.c", "int add() {}"),
        ("more.c", "int twice(int a) {}"),
    ];
    let files = [
        &[
            ("sum.c", sum),
            ("max.c", C_MAIN),
            ("scratch.c", "int broken( {"),
        ][..],
        &beside,
    ]
    .concat();
    check(
        "sum max",
        &files,
        "max=max.c sum=sum.c+add.c+add.h+more.c",
        "scratch.c",
    );
    let package = [
        ("sum.py", "from lib.add import add"),
        ("lib/__init__.py", ""),
        ("lib/add.py", ""),
        ("x/add.py", ""),
    ];
    check(
        "sum max",
        &package,
        "sum=sum.py+lib/__init__.py+lib/add.py",
        "add.py",
    );
    let java = [
        (
            "Sum.java",
            "class Sum { void main() { Helper.go(); /* Max */ } }",
        ),
        ("Helper (1).java", "class Helper { void main() {} }"),
        ("Max.java", "class Max { void main() {} }"),
    ];
    check(
        "sum max",
        &java,
        "max=Max.java sum=Sum.java+Helper.java",
        "",
    );
}

#[test]
fn a_file_named_after_the_problem_may_be_only_a_part() {
    let files = [
        ("main.cpp", "#include \"sum.h\"\nint main() {}"),
        ("sum.h", ""),
        ("sum.cpp", "int sum() {}"),
    ];
    check("sum max", &files, "sum=main.cpp+sum.cpp+sum.h", "");
    check(
        "sum",
        &[
            ("sum.py", PY),
            ("test_sum.py", "import sum\nif __name__ == '__main__': 1"),
        ],
        "sum=sum.py",
        "test_sum.py",
    );
}

#[test]
fn a_folder_is_one_program_without_its_artifacts_and_its_second_main() {
    let files = [
        ("sum/main.c", C_MAIN),
        ("sum/brute.c", C_MAIN),
        ("sum/part.c", ""),
        ("sum/table.txt", ""),
        ("sum/cmake-build-debug/id.c", C_MAIN),
        ("sum/.idea/x.xml", ""),
    ];
    check(
        "sum",
        &files,
        "sum=main.c+part.c+table.txt",
        "brute.c cmake-build-debug",
    );
    check(
        "sum max",
        &[("sum/sum.py", PY), ("sum/max.py", PY)],
        "max=max.py sum=sum.py",
        "",
    );
    check(
        "sum max",
        &[("sum/main.py", "import max"), ("sum/max.py", PY)],
        "sum=main.py+max.py",
        "",
    );
}

#[test]
fn one_file_given_as_a_path_brings_its_header_but_never_a_classmate() {
    let course = Course::with(&["ada/sum.h", "ada/notes.py", "sum/cy.py"]);
    let course = course
        .file("ada/sum.c", "#include \"sum.h\"")
        .file("sum/bo.py", "import cy");
    let class = course.find(&["ada/sum.c", "sum/bo.py"]);
    assert_eq!(
        (&*class.summary(), class.left_out()),
        ("ada: sum=sum.c+sum.h; bo: sum=bo.py", vec![])
    );
    assert_eq!(
        course.find(&["sum"]).summary(),
        "bo: sum=bo.py; cy: sum=cy.py"
    );
}

#[test]
fn the_only_source_that_names_a_problem_among_other_words_is_graded() {
    for name in ["sum - Copy.py", "sum_final.py", "sum.py.py", "MySum.py"] {
        check(
            "sum max",
            &[(name, PY), ("max.py", PY)],
            &format!("max=max.py sum={name}"),
            "",
        );
        check(
            "sum",
            &[(name, PY), ("notes.py", PY)],
            &format!("sum={name}"),
            "notes.py",
        );
    }
    check(
        "sum two-sum",
        &[("two_sum_final.py", PY)],
        "two-sum=two_sum_final.py",
        "",
    );
    check(
        "sum max",
        &[("sum_a.py", PY), ("sum_b.py", PY)],
        "sum=sum_a.py",
        "sum_b.py",
    );
    check(
        "sum max",
        &[("max.py", "import sum_lib"), ("sum_lib.py", PY)],
        "max=max.py+sum_lib.py",
        "",
    );
    for name in ["sum_and_max.py", "summary.py", "test_sum.py"] {
        check("sum max", &[(name, PY)], "", name);
    }
    let class = Course::with(&["submissions/ada/sum_final.py"])
        .problems("sum max", "")
        .class();
    class.assert_warns("sum_final.py is graded");
}

#[test]
fn a_source_that_holds_the_problems_name_is_never_left_out_in_silence() {
    let names = ["quillada_101_9001_sum.py", "quillada_101_9500_sum_fixed.py"];
    let class = Course::with(&[]).zip("submissions/all.zip", &names).class();
    assert_eq!(class.summary(), "quillada: sum=sum.py");
    class.assert_warns("9001_sum.py is graded, not");
    let class = Course::with(&["submissions/ada/mysum.py"])
        .problems("sum max", "")
        .class();
    class.assert_warns("ada has nothing graded for sum");
}

/// The entry points of Ada's programs for `sum`, in the order in which they would be tried.
fn starts(files: &[(&str, &str)]) -> String {
    let mut course = Course::with(&[]);
    for (name, text) in files {
        course = course.file(&format!("submissions/ada/{name}"), text);
    }
    let class = course.class();
    let submission = &class.students["ada"].submissions["sum"];
    let sources = [&submission.source]
        .into_iter()
        .chain(&submission.alternatives.sources);
    let entries = sources.map(|source| source.entry.as_ref().unwrap().display().to_string());
    Vec::from_iter(entries).join(" ")
}

#[test]
fn only_a_program_that_may_have_been_meant_is_an_alternative() {
    let other = "print(0)";
    let guarded = "if __name__ == '__main__': pass";
    for (files, expected) in [
        (
            &[("sum/main.py", PY), ("sum/mine.py", other)][..],
            "main.py mine.py",
        ),
        (&[("sum.py", PY), ("main.py", other)], "sum.py main.py"),
        (
            &[("sum.py", PY), ("sum_fixed.py", other)],
            "sum.py sum_fixed.py",
        ),
        (&[("sum.py", PY), ("sum (1).py", other)], "sum.py sum.py"),
        (&[("sum.py", PY), ("sum (1).py", PY)], "sum.py"),
        (&[("sum.py", PY), ("notes.py", other)], "sum.py"),
        (
            &[("main.py", "print_hi('PyCharm')"), ("a.py", PY)],
            "a.py main.py",
        ),
        (
            &[("sum/main.py", PY), ("sum/unused.py", "def f():\n  g()")],
            "main.py",
        ),
        (&[("sum.py", "import sum_2"), ("sum_2.py", other)], "sum.py"),
        (
            &[("sum/main.py", "import lib"), ("sum/lib.py", guarded)],
            "main.py",
        ),
        (
            &[("sum/main.py", PY), ("sum/test_main.py", guarded)],
            "main.py",
        ),
        (
            &[("sum/main.c", C_MAIN), ("sum/mine.py", other)],
            "main.c mine.py",
        ),
        (
            &[("sum/main.c", C_MAIN), ("sum/tests/a.c", "main() {}")],
            "main.c",
        ),
        (
            &[("contest.c", C_MAIN), ("test.c", "main() {}")],
            "contest.c test.c",
        ),
    ] {
        assert_eq!(starts(files), expected, "{files:?}");
    }
}

#[test]
fn a_build_file_settles_the_choice_unless_it_names_the_template() {
    let with = |build_file| {
        starts(&[
            ("sum/CMakeLists.txt", build_file),
            ("sum/main.c", C_MAIN),
            ("sum/mine.c", "main() {}"),
        ])
    };
    assert_eq!(with("add_executable(x\n mine.c)"), "mine.c");
    assert_eq!(with("add_executable(x main.c)"), "main.c mine.c");
}

#[test]
fn a_project_is_kept_whole_whatever_its_folder_is_called() {
    let cargo = [
        ("lab/Cargo.toml", ""),
        ("lab/src/main.rs", "fn main() { lab::f() }"),
        ("lab/src/lib.rs", "pub fn f() {}"),
        ("lab/examples/demo.rs", "fn main() {}"),
    ];
    check(
        "sum",
        &cargo,
        "sum=src/main.rs+Cargo.toml+src/lib.rs",
        "demo.rs",
    );
    let go = [
        ("lab/go.mod", ""),
        ("lab/main.go", "func main() { sum.Add() }"),
        ("lab/sum/sum.go", "func Add() {}"),
    ];
    assert_eq!(starts(&go), "main.go");
    let windows = [
        ("sum.c", "#include \"Lib\\ADD.h\"\nint main() {}"),
        ("lib/add.h", ""),
        ("lib/other.h", ""),
    ];
    check("sum", &windows, "sum=sum.c+lib/add.h", "other.h");
    let numbered = [("sum.c", "int main() { f(); }"), ("sum_2.c", "int f() {}")];
    check("sum", &numbered, "sum=sum.c+sum_2.c", "");
}

#[test]
fn many_build_artifacts_take_one_line() {
    let files = [
        ("sum.py", PY),
        ("A.class", ""),
        ("B.class", ""),
        ("C.class", ""),
    ];
    check("sum", &files, "sum=sum.py", "A.class");
}

#[test]
fn a_program_is_not_graded_without_a_part_that_the_download_lost() {
    let python = ("ada/sum.py", "import helper, max\nopen('words.txt')");
    let c = ("ada/sum.c", "int main() { return add(); }");
    for (lost, program, is_graded) in [
        ("ada/helper.py", python, false),
        ("ada/max.py", python, false),
        ("ada/words.txt", python, false),
        ("ada/more.c", c, false),
        ("ada/max.c", c, true),
        ("ada/report.pdf", python, true),
    ] {
        let files = [(lost, PY), program, ("bo/sum.py", PY)];
        let mut zip = zip_of(&files.map(|(name, text)| (name, text.as_bytes())));
        let checksum = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap() + 16;
        zip[checksum] ^= 1;
        let course = Course::with(&[]).problems("sum max", "");
        let class = course.file("in.zip", zip).find(&["in.zip"]);
        let ada = &class.students["ada"];
        assert!(ada.has_grader_fault, "{lost}");
        assert_eq!(ada.submissions.contains_key("sum"), is_graded, "{lost}");
    }
}

#[test]
fn a_build_of_a_dotnet_project_is_passed_over() {
    let files = [
        ("lab/sum.csproj", ""),
        ("lab/Program.cs", "Console.WriteLine(3);"),
        ("lab/Unused.cs", "namespace Lab;\npublic class Unused {}"),
        ("lab/bin/Debug/net8.0/sum", "\x7fELF"),
        ("lab/obj/Debug/net8.0/sum.AssemblyInfo.cs", ""),
    ];
    assert_eq!(starts(&files), "Program.cs");
    check(
        "sum",
        &files,
        "sum=Program.cs+Unused.cs+sum.csproj",
        "net8.0 obj",
    );
}
