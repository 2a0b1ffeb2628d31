//! Tests that each warning is known to be about the right students.

use super::*;

/// The warnings that remain when the class is narrowed to `student`.
fn warnings_of(course: &Course, student: &str) -> Vec<String> {
    let mut class = course.class();
    keep_students(&mut class, &[student.into()]);
    class.warnings.retain(|warning| !warning.paths.is_empty());
    class.warning_messages()
}

#[test]
fn a_student_keeps_neither_a_classmates_warning_nor_one_about_the_class() {
    let course = Course::with(&[
        "submissions/sum/bo/main.py",
        "submissions/sum/bob/main.py",
        "submissions/sum/bob/main.c",
    ]);
    let course = course.classroom("deadline = 2024-12-05");
    assert_eq!(course.class().warnings.len(), 2);
    assert_eq!(warnings_of(&course, "bo"), [""; 0]);
    let own = warnings_of(&course, "bob");
    assert!(
        own.len() == 1 && own[0].starts_with("bob has several files"),
        "{own:?}"
    );
}

#[test]
fn a_student_who_shares_a_name_keeps_the_warning_about_their_own_program() {
    let course = Course::with(&[
        "submissions/quillada_1001_50001_sum.py",
        "submissions/quillada_1002_50002_sum.py",
        "submissions/quillada_1002_50003_sum.c",
    ]);
    assert_eq!(warnings_of(&course, "quillada (1001)").len(), 0);
    assert_eq!(warnings_of(&course, "quillada (1002)").len(), 1);
}
