//! Tests that each file is given to the right student, in every layout of a class.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::*;

#[test]
fn folders_by_student_and_by_problem_mix_and_names_match_loosely() {
    let course = Course::with(&[
        "submissions/ada/Two_Sum (1).py",
        "submissions/Max/ada.c",
        "submissions/two sum/bo.py",
        "submissions/max/bo/main.py",
        "submissions/cy/TwoSum.java",
        "submissions/di/",
        "submissions/.git/config",
        "submissions/README.md",
    ]);
    let class = course.problems("two-sum max", "").class();
    let expected = "ada: max=ada.c two-sum=Two_Sum.py; bo: max=main.py two-sum=bo.py; \
                    cy: two-sum=TwoSum.java; di:";
    assert_eq!(
        (&*class.summary(), class.left_out()),
        (expected, vec!["README.md"])
    );
    class.assert_missing("di", "holds no files");
}

#[test]
fn a_problems_own_name_wins_over_a_copy_suffix() {
    let course = Course::with(&[
        "submissions/ada/a-1.py",
        "submissions/bo/a-2.py",
        "submissions/cy/a-1-1.py",
    ]);
    assert_eq!(
        course.problems("a a-1", "").class().summary(),
        "ada: a-1=a-1.py; bo: a=a.py; cy: a-1=a-1.py"
    );
}

#[test]
fn a_student_may_share_a_problems_name() {
    let by_student = Course::with(&[
        "submissions/max/sum.py",
        "submissions/max/max.py",
        "submissions/ada/sum.py",
    ]);
    assert_eq!(
        by_student.problems("sum max", "").class().summary(),
        "ada: sum=sum.py; max: max=max.py sum=sum.py"
    );
    let by_problem = Course::with(&[
        "submissions/sum/max.py",
        "submissions/sum/ada.py",
        "submissions/max/max.py",
    ]);
    assert_eq!(
        by_problem.problems("sum max", "").class().summary(),
        "ada: sum=ada.py; max: max=max.py sum=max.py"
    );
}

#[test]
fn a_path_may_be_a_file_a_students_folder_or_a_problems() {
    let course = Course::with(&[
        "submissions/ada/homework.py",
        "submissions/sum/bo.py",
        "submissions/sum/cy.pdf",
        "di/sum/main.py",
        "ed/sum.py",
        "ed/old/sum.py",
        "flat/flo-1.py",
        "flat/flo-2.py",
        "gus/src/Main.java",
    ]);
    for (path, expected) in [
        ("submissions/ada", "ada: sum=homework.py"),
        ("submissions/ada/homework.py", "ada: sum=homework.py"),
        ("submissions/sum", "bo: sum=bo.py; cy:"),
        ("submissions/sum/bo.py", "bo: sum=bo.py"),
        ("di", "di: sum=main.py"),
        ("di/sum", "di: sum=main.py"),
        ("di/sum/main.py", "di: sum=main.py"),
        ("ed/.", "ed: sum=sum.py"),
        ("ed/sum.py", "ed: sum=sum.py"),
        ("flat", "flo-1: sum=flo-1.py; flo-2: sum=flo-2.py"),
        ("flat/flo-1.py", "flo-1: sum=flo-1.py"),
        ("gus", "gus: sum=Main.java"),
    ] {
        assert_eq!(course.find(&[path]).summary(), expected, "{path}");
    }
    assert!(
        course
            .try_find(&["absent"])
            .unwrap_err()
            .to_string()
            .contains("absent")
    );
}

#[test]
fn several_paths_join_one_students_work_and_keep_two_of_one_name_apart() {
    let course = Course::with(&[
        "one/ada/sum.py",
        "one/bo/sum.py",
        "two/Ada/max.py",
        "two/bo/sum.py",
    ]);
    let course = course.problems("sum max", "");
    let class = course.find(&["one", "two", "one/"]);
    assert_eq!(
        (
            class.students.len(),
            class.students["Ada"].submissions.len()
        ),
        (3, 2)
    );
    class.assert_warns("two students");
    assert_eq!(
        course.find(&["one", "one/bo/sum.py"]).summary(),
        "ada: sum=sum.py; bo: sum=sum.py"
    );
}

#[test]
fn wrappers_around_a_class_are_entered() {
    let both = "ada: sum=sum.py; bo: sum=sum.py";
    for (path, names, expected) in [
        ("in.zip", &["ada/sum.py", "bo/work/src/sum.py"][..], both),
        (
            "in.zip",
            &["week 1/homework/ada/sum.py", "week 1/homework/bo/sum.py"],
            both,
        ),
        ("in.zip", &["submissions/ada/sum.py"], "ada: sum=sum.py"),
        ("in.zip", &["ada/sum.py"], "ada: sum=sum.py"),
        ("in.zip", &["Week 1/ada/sum.py"], "ada: sum=sum.py"),
        ("in.zip", &["ada/Week 1/sum.py"], "ada: sum=sum.py"),
        (
            "in.zip",
            &["class/ada.py", "class/bo.py"],
            "ada: sum=ada.py; bo: sum=bo.py",
        ),
        (
            "sum.zip",
            &["sum/ada.py", "sum/bo.py"],
            "ada: sum=ada.py; bo: sum=bo.py",
        ),
        ("ada.zip", &["sum.py"], "ada: sum=sum.py"),
        ("ada.zip", &["work/sum.py"], "ada: sum=sum.py"),
        (
            "in.zip",
            &["main.py", "solution.py"],
            "main: sum=main.py; solution: sum=solution.py",
        ),
        (
            "in.zip",
            &["ada_1_5_sum.py", "bo_late_2_6_sum.py", "index.html"],
            both,
        ),
        ("ada.zip", &["ada/sum/main.py"], "ada: sum=main.py"),
    ] {
        assert_eq!(
            Course::with(&[]).zip(path, names).find(&[path]).summary(),
            expected,
            "{names:?}"
        );
    }
}

#[test]
fn an_archive_among_the_submissions_may_hold_the_class_or_one_student() {
    let both = "ada: sum=sum.py; bo: sum=sum.py";
    assert_eq!(
        Course::with(&[])
            .zip("submissions/all.zip", &["ada/sum.py", "bo/sum.py"])
            .class()
            .summary(),
        both
    );
    let zipped = Course::with(&[])
        .zip("submissions/ada.zip", &["a/sum.py"])
        .zip("submissions/bo.zip", &["sum.py"]);
    assert_eq!(zipped.class().summary(), both);
    assert!(
        zipped
            .class()
            .label("ada")
            .ends_with("submissions/ada.zip/a/sum.py")
    );
}

#[test]
fn a_lone_archive_of_one_program_is_a_student_but_no_import_hides_a_class() {
    let class_of = |files: [(&str, &str); 2]| {
        let archive = zip_of(&files.map(|(name, text)| (name, text.as_bytes())));
        Course::with(&[])
            .file("submissions/ada.zip", archive)
            .class()
            .summary()
    };
    let solver = ("solver.py", "import adder\nprint(adder.add(1, 2))\n");
    assert_eq!(
        class_of([solver, ("adder.py", "def add(a, b):\n    return a + b\n")]),
        "ada: sum=solver.py+adder.py"
    );
    assert_eq!(
        class_of([solver, ("adder.py", PY)]),
        "adder: sum=adder.py; solver: sum=solver.py"
    );
    let app = (
        "calc.c",
        "int add(int a, int b);\nint main(void) { return add(1, 2); }\n",
    );
    assert_eq!(
        class_of([app, ("add.c", "int add(int a, int b) { return a + b; }\n")]),
        "ada: sum=calc.c+add.c"
    );
    assert_eq!(
        class_of([app, ("bo.c", "int other(void) { return 1; }\n")]),
        "bo: sum=bo.c; calc: sum=calc.c"
    );
}

#[test]
fn names_that_are_not_utf8_stay_apart() {
    let course = Course::with(&["submissions/"]);
    for name in [b"Zo\xeb", b"Zo\xe9"] {
        let folder = course.path("submissions").join(OsStr::from_bytes(name));
        fs::create_dir(&folder)
            .and_then(|()| fs::write(folder.join("sum.py"), PY))
            .unwrap();
    }
    assert_eq!(
        course.class().summary(),
        r"Zo\xe9: sum=sum.py; Zo\xeb: sum=sum.py"
    );
}

#[test]
fn a_misplaced_source_or_a_misleading_name_hides_no_class() {
    let course = Course::with(&["class/sum.py", "class/ada/homework.py", "class/notes/a.txt"]);
    assert_eq!(
        course.find(&["class"]).summary(),
        "ada: sum=homework.py; class: sum=sum.py"
    );
    let course = Course::with(&["cs_101_2025_fall/ada/sum.py", "cs_101_2025_fall/bo/sum.py"]);
    assert_eq!(
        course.find(&["cs_101_2025_fall"]).summary(),
        "ada: sum=sum.py; bo: sum=sum.py"
    );
    let course = Course::with(&[
        "submissions/sum/sum.py",
        "submissions/sum/ada.py",
        "submissions/bo/sum.py",
    ]);
    assert_eq!(
        course.class().summary(),
        "ada: sum=ada.py; bo: sum=sum.py; sum: sum=sum.py"
    );
}

#[test]
fn the_workspace_as_a_path_gives_its_students_and_not_its_references() {
    let course = Course::with(&["problems/sum/reference.py", "submissions/ada/sum.py"]);
    assert_eq!(course.find(&["."]).summary(), "ada: sum=sum.py");
}
