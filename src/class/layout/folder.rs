//! Sorts what a folder or archive holds into platform downloads, wrappers around a class, folders
//! for one problem, students, and the folder's own work.

use std::path::Path;

use super::collector::{FolderContext, LooseFiles, UploadCollector};
use super::shape::{
    NameCounts, is_classmates_folder, may_be_program, may_be_student, may_be_student_beside,
    names_another_problem, only_container,
};
use super::wrapper::{MAX_WRAPPER_DEPTH, holds_students, is_wrapper};
use crate::class::folder_name::{is_class_folder, is_project_folder, is_work_folder, names_class};
use crate::class::owner::{OwnedUpload, Owner};
use crate::class::platform;
use crate::model::Layout;
use crate::submission::file_name::{ARTIFACT_REASON, is_tool_folder};
use crate::submission::{DiscoveryNotes, Item, ItemKind, SubmittedFile, UploadRole};

/// What an item in a folder is taken for.
enum Role {
    /// The work of the student whom the folder is named after.
    Own,
    /// The work of the student whom the item is named after.
    Student,
    /// A folder or archive with the students' work for one problem.
    Problem,
}

/// What shows that a folder holds students.
#[derive(Clone, Copy)]
struct ClassSigns {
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
    context: FolderContext,
) {
    let rules = collector.rules;
    let count = items.len();
    let mut items = collector.add_platform_items(items, context);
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
            && context.depth < MAX_WRAPPER_DEPTH
            && (platform::is_download(&item, collector.lister)
                || (is_only && is_wrapper(&item, folder, rules, collector.lister))
                || (is_class_folder(item.stem())
                    && holds_students(&item, rules, collector.lister)));
        if is_entered {
            let origin = &item.label;
            enter(collector, &item, FolderContext { origin, ..context });
        } else {
            rest.push(item);
        }
    }
    if context.problem.is_some() {
        return collector.add_students(rest, LooseFiles::NamedAfterStudents, context);
    }
    let is_class = has_platform_items || is_class_folder(folder.stem());
    visit_plain_folder(collector, folder, rest, is_class, context);
}

fn enter(collector: &mut UploadCollector, container: &Item, mut context: FolderContext) {
    context.problem = collector
        .rules
        .problem(container.stem())
        .or(context.problem);
    context.depth += 1;
    match collector.lister.open_class(container) {
        Ok(items) => visit_folder(collector, container, items, context),
        // Whether that stops the run is decided when all the uploads are known.
        Err(_) => collector.add_student(container.clone(), context),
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

/// Sorts items that no platform named, in a folder that is not for one problem. The folder is read
/// once, as one student's or as a class, and that gives each item its role.
fn visit_plain_folder(
    collector: &mut UploadCollector,
    folder: &Item,
    mut items: Vec<Item>,
    is_class: bool,
    context: FolderContext,
) {
    let counts = NameCounts::of_files(&items, collector.rules);
    let is_personal = !is_class && choose_one_student(collector, folder, &items, &counts);
    let (roles, loose_files) = if is_personal {
        (
            roles_in_personal_folder(collector, &items),
            LooseFiles::Unknown,
        )
    } else {
        for item in &mut items {
            if is_class || collector.rules.problem(&item.name).is_none() {
                follow_teachers_link(item, &folder.path);
            }
        }
        roles_in_class(collector, &items, &counts, is_class)
    };
    let (mut own, mut students) = (Vec::new(), Vec::new());
    for (item, role) in items.into_iter().zip(roles) {
        match role {
            Role::Own => own.push(item),
            Role::Student => students.push(item),
            Role::Problem => enter(collector, &item, context),
        }
    }
    add_own_work(collector, folder, own, &students, context);
    collector.add_students(students, loose_files, context);
}

/// Whether the folder is read as one student's. A close choice is recorded as a doubt.
fn choose_one_student(
    collector: &mut UploadCollector,
    folder: &Item,
    items: &[Item],
    counts: &NameCounts,
) -> bool {
    let rules = collector.rules;
    let is_project_part = |item: &Item| item.name == "src" || is_work_folder(&item.name);
    let is_project = counts.unclassified == 0
        && items.iter().any(is_project_part)
        && !items.iter().any(|item| may_be_student(item, rules));
    let is_personal = counts.may_be_one_student() || is_project;
    let mut support = counts.support;
    if support.for_one_student > 0 {
        let files = SubmittedFile::list(items, rules);
        let is_classmate =
            |item: &&Item| is_classmates_folder(item, &files, rules, collector.lister);
        let folders = items.iter().filter(is_classmate).count();
        support.for_class += folders;
        match folders {
            0 => collector.note_choice(folder, support, Layout::FilePerStudent, !is_personal),
            // Such folders are always taken for students.
            _ => collector.note_choice(folder, support, Layout::ByStudent, true),
        }
    }
    is_personal
}

/// So that one misplaced `sum.py` cannot hide a class, a subfolder with programs that no source
/// here imports still counts as a student.
fn roles_in_personal_folder(collector: &mut UploadCollector, items: &[Item]) -> Vec<Role> {
    let rules = collector.rules;
    let files = SubmittedFile::list(items, rules);
    let may_be_work = |item: &Item| item.is_container() || may_be_program(item, rules);
    let role = |item: &Item| {
        let is_student = may_be_student_beside(item, &files, rules)
            && collector.lister.peek(item).iter().any(may_be_work);
        if is_student { Role::Student } else { Role::Own }
    };
    items.iter().map(role).collect()
}

fn roles_in_class(
    collector: &mut UploadCollector,
    items: &[Item],
    counts: &NameCounts,
    is_class: bool,
) -> (Vec<Role>, LooseFiles) {
    let rules = collector.rules;
    let signs = ClassSigns {
        is_class,
        has_student_folders: items.iter().any(|item| may_be_student(item, rules)),
    };
    let has_own_files = counts.is_clearly_one_student();
    let has_student_files = !has_own_files && counts.unclassified > 0;
    let has_students = is_class || signs.has_student_folders || has_student_files;
    let role = |item: &Item| {
        let is_problem_folder = item.is_container() && rules.problem(item.stem()).is_some();
        if is_problem_folder && holds_students_of_problem(collector, item, signs) {
            Role::Problem
        } else if (is_problem_folder && !has_students) || (has_own_files && !item.is_container()) {
            Role::Own
        } else {
            Role::Student
        }
    };
    let loose_files = match has_student_files {
        true => LooseFiles::NamedAfterStudents,
        false => LooseFiles::Unknown,
    };
    (items.iter().map(role).collect(), loose_files)
}

/// Whether a container that is named after a problem holds the students' work for it. It could also
/// be one folder of sources, or a student who has the problem's name.
fn holds_students_of_problem(
    collector: &mut UploadCollector,
    container: &Item,
    signs: ClassSigns,
) -> bool {
    let rules = collector.rules;
    let items = collector.lister.peek(container);
    let counts = NameCounts::of_problem_folder(&items, rules, collector.lister);
    let leans_to_one_student = (!signs.is_class && counts.typical > 0)
        || (signs.has_student_folders && names_another_problem(container, &items, rules));
    let is_one_student =
        counts.is_clearly_one_student() || (counts.may_be_one_student() && leans_to_one_student);
    // With no student to be found inside, it is taken for a student's, so that its owner has a row.
    let may_be_student = !container.is_folder() || (signs.has_student_folders && !items.is_empty());
    let is_class = !is_one_student && (counts.unclassified > 0 || !may_be_student);
    collector.note_choice(container, counts.support, Layout::ByProblem, is_class);
    is_class
}

/// Adds `own` as the work of the student whom `folder` is named after. Links in it may lead
/// anywhere in the folder only if there are no other `students` in it.
pub fn add_own_work(
    collector: &mut UploadCollector,
    folder: &Item,
    own: Vec<Item>,
    students: &[Item],
    context: FolderContext,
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
        collector.add(owned, context);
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
