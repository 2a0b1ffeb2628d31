//! Sorts what a folder or archive holds into platform downloads, wrappers around a class, folders
//! for one problem, students, and the folder's own work.

use std::path::Path;

use super::collector::{FolderContext, LooseFiles, UploadCollector};
use super::shape::{
    NameCounts, is_classmates_folder, may_be_program, may_be_student, names_another_problem,
    only_container,
};
use super::wrapper::{MAX_WRAPPER_DEPTH, holds_students, is_wrapper};
use crate::class::folder_name::{is_class_folder, is_project_folder, is_work_folder, names_class};
use crate::class::owner::{OwnedUpload, Owner};
use crate::class::platform;
use crate::model::Layout;
use crate::submission::file_name::{ARTIFACT_REASON, is_tool_folder};
use crate::submission::{DiscoveryNotes, Item, ItemKind, SubmittedFile, UploadRole};

/// What is known about whether a folder holds students.
#[derive(Clone, Copy)]
struct ClassEvidence {
    /// It is named `submissions`, or it holds files from a platform.
    is_class: bool,
    /// It holds a folder or archive that may be a student's.
    has_student_folders: bool,
}

/// Finds the owners of `items`, the contents of `folder`.
pub fn visit_folder(
    collector: &mut UploadCollector,
    folder: &Item,
    items: Vec<Item>,
    scope: FolderContext,
) {
    let rules = collector.rules;
    let count = items.len();
    let mut items = collector.add_platform_items(items, scope);
    let has_platform_items = items.len() < count;
    drop_unowned(&mut items, collector.notes);
    let only_path = only_container(&items, rules).map(|item| item.path.clone());
    let mut rest = Vec::new();
    for item in items {
        let is_only = !has_platform_items && only_path.as_ref() == Some(&item.path);
        if item.kind == ItemKind::Archive && names_class(item.stem(), rules) {
            let _ = collector.lister.open_class(&item);
        }
        let is_entered = item.is_container()
            && scope.depth < MAX_WRAPPER_DEPTH
            && (platform::is_download(&item, collector.lister)
                || (is_only && is_wrapper(&item, folder, rules, collector.lister))
                || (is_class_folder(item.stem())
                    && holds_students(&item, rules, collector.lister)));
        if is_entered {
            let origin = &item.label;
            enter(collector, &item, FolderContext { origin, ..scope });
        } else {
            rest.push(item);
        }
    }
    if scope.problem.is_some() {
        return collector.add_students(rest, LooseFiles::NamedAfterStudents, scope);
    }
    let evidence = ClassEvidence {
        is_class: has_platform_items || is_class_folder(folder.stem()),
        has_student_folders: rest.iter().any(|item| may_be_student(item, rules)),
    };
    visit_plain_folder(collector, folder, rest, evidence, scope);
}

fn enter(collector: &mut UploadCollector, container: &Item, mut scope: FolderContext) {
    scope.problem = collector.rules.problem(container.stem()).or(scope.problem);
    scope.depth += 1;
    match collector.lister.open_class(container) {
        Ok(items) => visit_folder(collector, container, items, scope),
        // Whether that stops the run is decided when all the uploads are known.
        Err(_) => collector.add_student(container.clone(), scope),
    }
}

/// The path may be the workspace itself, whose reference solutions are no student's work.
pub fn drop_unowned(items: &mut Vec<Item>, notes: &mut DiscoveryNotes) {
    let marks_workspace = |item: &Item| item.name == "grader.toml" || is_class_folder(&item.name);
    let is_workspace = items.iter().any(marks_workspace);
    items.retain(|item| {
        let reason = match &*item.name {
            "problems" if is_workspace => "the workspace's own problems",
            name if is_tool_folder(name) => ARTIFACT_REASON,
            _ => return true,
        };
        notes.mark_ungraded(&item.label, reason);
        false
    });
}

/// Sorts items that no platform named, in a folder that is not for one problem.
fn visit_plain_folder(
    collector: &mut UploadCollector,
    folder: &Item,
    mut items: Vec<Item>,
    mut evidence: ClassEvidence,
    scope: FolderContext,
) {
    let rules = collector.rules;
    let files = NameCounts::of_files(&items, rules);
    let is_project_part = |item: &Item| item.name == "src" || is_work_folder(&item.name);
    let is_project = !evidence.has_student_folders
        && files.unclassified == 0
        && items.iter().any(is_project_part);
    let is_personal = !evidence.is_class && (files.may_be_one_student() || is_project);
    if !evidence.is_class {
        note_reading(collector, folder, &items, is_personal);
    }
    if is_personal {
        return visit_personal_folder(collector, folder, items, scope);
    }
    for item in &mut items {
        if evidence.is_class || rules.problem(&item.name).is_none() {
            follow_teachers_link(item, &folder.path);
        }
    }
    // The links that were just followed may be students' folders.
    evidence.has_student_folders = items.iter().any(|item| may_be_student(item, rules));
    let has_own_files = files.is_clearly_one_student();
    let mut loose_files = LooseFiles::Unknown;
    if !has_own_files && files.unclassified > 0 {
        loose_files = LooseFiles::NamedAfterStudents;
    }
    let has_students = evidence.is_class
        || evidence.has_student_folders
        || loose_files == LooseFiles::NamedAfterStudents;
    let mut own = Vec::new();
    let mut students = Vec::new();
    for item in items {
        let is_problem_folder = item.is_container() && rules.problem(item.stem()).is_some();
        if is_problem_folder && holds_students_of_problem(collector, &item, evidence) {
            enter(collector, &item, scope);
        } else if (is_problem_folder && !has_students) || (has_own_files && !item.is_container()) {
            own.push(item);
        } else {
            students.push(item);
        }
    }
    add_own_work(collector, folder, own, &students, scope);
    collector.add_students(students, loose_files, scope);
}

/// Records how a folder was read that has both files of one student and possible classmates.
fn note_reading(collector: &mut UploadCollector, folder: &Item, items: &[Item], is_personal: bool) {
    let rules = collector.rules;
    let mut counts = NameCounts::of_files(items, rules);
    if counts.own == 0 {
        return;
    }
    let files = SubmittedFile::list(items, rules);
    let is_classmate = |item: &&Item| is_classmates_folder(item, &files, rules, collector.lister);
    match items.iter().filter(is_classmate).count() {
        0 => collector.note_reading(folder, &counts, Layout::FilePerStudent, !is_personal),
        folders => {
            // Such folders are always taken for students.
            counts.classmates += folders;
            collector.note_reading(folder, &counts, Layout::ByStudent, true);
        }
    }
}

/// Whether a container that is named after a problem holds the students' work for it. It could also
/// be one folder of sources, or a student who has the problem's name.
fn holds_students_of_problem(
    collector: &mut UploadCollector,
    container: &Item,
    evidence: ClassEvidence,
) -> bool {
    let rules = collector.rules;
    let items = collector.lister.peek(container);
    let shape = NameCounts::of_problem_folder(&items, rules, collector.lister);
    let leans_to_one_student = (!evidence.is_class && shape.typical > 0)
        || (evidence.has_student_folders && names_another_problem(container, &items, rules));
    let is_one_student =
        shape.is_clearly_one_student() || (shape.may_be_one_student() && leans_to_one_student);
    // With no student to be found inside, it is taken for a student's, so that its owner has a row.
    let may_be_student =
        !container.is_folder() || (evidence.has_student_folders && !items.is_empty());
    let is_class = !is_one_student && (shape.unclassified > 0 || !may_be_student);
    collector.note_reading(container, &shape, Layout::ByProblem, is_class);
    is_class
}

/// The folder looks like one student's. So that one misplaced `sum.py` cannot hide a class, a
/// subfolder with programs that no source here imports still counts as a student.
fn visit_personal_folder(
    collector: &mut UploadCollector,
    folder: &Item,
    items: Vec<Item>,
    scope: FolderContext,
) {
    let rules = collector.rules;
    let files = SubmittedFile::list(&items, rules);
    let may_be_work = |item: &Item| item.is_container() || may_be_program(item, rules);
    let (students, own): (Vec<Item>, Vec<Item>) = items.into_iter().partition(|item| {
        may_be_student(item, rules)
            && !files.iter().any(|file| file.outline().imports(&item.name))
            && collector.lister.peek(item).iter().any(may_be_work)
    });
    add_own_work(collector, folder, own, &students, scope);
    collector.add_students(students, LooseFiles::Unknown, scope);
}

/// Adds `own` as the work of the student whom `folder` is named after. Links in it may lead
/// anywhere in the folder only if there are no other `students` in it.
pub fn add_own_work(
    collector: &mut UploadCollector,
    folder: &Item,
    own: Vec<Item>,
    students: &[Item],
    scope: FolderContext,
) {
    let mut boundary = None;
    if students.is_empty() && folder.is_folder() {
        boundary = folder.path.canonicalize().ok();
    }
    for item in own {
        let mut owned = OwnedUpload::new(
            Owner::named(folder.stem()),
            item,
            UploadRole::MayNameProblem,
        );
        owned.upload.boundary = boundary.clone().or(owned.upload.boundary);
        collector.add(owned, scope);
    }
}

/// Only the teacher can make a student's whole folder a link, so such a link is followed. One that
/// leads to a classmate or to a problem is still refused.
pub fn follow_teachers_link(item: &mut Item, class: &Path) {
    if item.kind != ItemKind::Link || is_project_folder(&item.name) {
        return;
    }
    let (Ok(target), Ok(class)) = (item.path.canonicalize(), class.canonicalize()) else {
        return;
    };
    let is_problems = |path: &Path| path.ends_with("problems") && !class.starts_with(path);
    let overlaps_class = target.starts_with(&class) || class.starts_with(&target);
    if target.is_dir() && !overlaps_class && !target.ancestors().any(is_problems) {
        item.kind = ItemKind::Folder;
    }
}
