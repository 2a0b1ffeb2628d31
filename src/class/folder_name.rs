//! Folder names that show that a folder is not named after a student.

use crate::submission::NameRules;
use crate::submission::file_name::without_bracketed_number;
use crate::text::is_one_of;

const PROJECT_FOLDERS: &str = "src source sources lib include inc test tests doc docs bin build \
    out obj target dist debug release old backup data venv gradle";
const ASSIGNMENT_WORDS: &str = "class students section week hw lab assignment exercise pset";

/// Such a folder may wrap one student's work or a whole class, but is not a student.
pub fn is_work_folder(name: &str) -> bool {
    is_one_of(name, "work homework project")
}

/// Whether it is a teacher's name for a folder, such as `week 1` or `HW3`.
pub fn is_assignment_folder(name: &str) -> bool {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit() || " -_".contains(c));
    is_one_of(word, ASSIGNMENT_WORDS)
}

/// Such a folder is a part of a software project, and is not taken for a student in case of doubt.
pub fn is_project_folder(name: &str) -> bool {
    is_one_of(name, PROJECT_FOLDERS) || is_work_folder(name) || name.starts_with("cmake-build-")
}

/// Such a folder holds students, whatever they are called.
pub fn is_class_folder(name: &str) -> bool {
    without_bracketed_number(name).eq_ignore_ascii_case("submissions")
}

/// Whether a teacher might give this name to an archive of several students.
pub fn names_class(name: &str, rules: &NameRules) -> bool {
    is_class_folder(name) || is_assignment_folder(name) || rules.problem(name).is_some()
}
