//! Looks inside folders and archives to tell whether they only wrap a class.

use super::shape::{NameCounts, may_be_student, may_run_alone, only_container};
use crate::class::folder_name::{is_assignment_folder, is_class_folder, is_work_folder};
use crate::class::platform;
use crate::submission::{FileRef, Item, Lister, NameRules, SubmittedFile, with_dependencies};
use crate::text::name_key;

/// Maximum number of nested folders and archives around a class.
pub const MAX_WRAPPER_DEPTH: usize = 8;

/// Whether `inner`, the only container in `outer`, is to be entered and not taken for a student.
pub fn is_wrapper(inner: &Item, outer: &Item, rules: &NameRules, lister: &mut Lister) -> bool {
    let is_student = inner.is_folder() && outer.is_folder() && is_class_folder(&outer.name);
    if is_student || lister.peek(inner).is_empty() {
        return false;
    }
    if repeats_archive_name(inner, outer) {
        return true;
    }
    let wraps_one = !is_class_folder(outer.stem()) && is_class_of_one(inner, rules, lister);
    rules.problem(inner.stem()).is_none() && (wraps_one || holds_students(inner, rules, lister))
}

/// An archive often holds one folder of its own name.
pub fn repeats_archive_name(inner: &Item, outer: &Item) -> bool {
    !outer.is_folder() && name_key(inner.stem()) == name_key(outer.stem())
}

/// `week 1/ada/` has the same shape as `ada/week 1/`, so only the names tell which is the student.
fn is_class_of_one(folder: &Item, rules: &NameRules, lister: &mut Lister) -> bool {
    let is_student = |item| may_be_student(item, rules) && !is_assignment_folder(item.stem());
    if !folder.is_folder() || !is_assignment_folder(&folder.name) {
        return false;
    }
    let items = lister.peek(folder);
    only_container(&items, rules).is_some_and(is_student)
}

/// Whether the container is a download or holds several students, perhaps inside wrappers.
pub fn holds_students(container: &Item, rules: &NameRules, lister: &mut Lister) -> bool {
    if platform::is_download(container, lister) {
        return true;
    }
    let mut container = container.clone();
    for _ in 0..MAX_WRAPPER_DEPTH {
        let items = lister.peek(&container);
        let is_named_as_class = is_class_folder(container.stem()) && !items.is_empty();
        if is_named_as_class || are_several_students(&items, rules, lister) {
            return true;
        }
        let may_wrap = |inner: &Item| may_be_student(inner, rules) || is_work_folder(&inner.name);
        match only_container(&items, rules) {
            Some(inner) if inner.is_folder() && may_wrap(inner) => container = inner.clone(),
            _ => break,
        }
    }
    false
}

/// Students may be there as files, as containers, or inside a folder for each problem.
fn are_several_students(items: &[Item], rules: &NameRules, lister: &mut Lister) -> bool {
    let has_several = |counts: &NameCounts| counts.unclassified > 1 && !counts.may_be_one_student();
    let files = NameCounts::of_files(items, rules);
    if has_several(&files) && !is_one_program(items, rules) {
        return true;
    }
    if files.named + files.typical > 0 {
        return false;
    }
    let students = items.iter().filter(|item| may_be_student(item, rules));
    students.count() > 1
        || items.iter().any(|item| {
            if !item.is_folder() || rules.problem(&item.name).is_none() {
                return false;
            }
            let inner = lister.peek(item);
            has_several(&NameCounts::of_problem_folder(&inner, rules, lister))
        })
}

/// Whether one source depends on all the others, and none of those could run alone, as a
/// classmate's program would.
fn is_one_program(items: &[Item], rules: &NameRules) -> bool {
    let files = SubmittedFile::list(items, rules);
    let files: Vec<FileRef> = files.iter().collect();
    let mut programs = files.iter().copied().filter(|file| file.is_program());
    let mut runnable = programs.clone().filter(|file| may_run_alone(file));
    let (Some(start), None) = (runnable.next(), runnable.next()) else {
        return false;
    };
    let needed = with_dependencies(start, &files);
    programs.all(|file| needed.contains(&file))
}
