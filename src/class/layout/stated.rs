//! Reads a folder or archive in the layout that the user stated, without weighing its names.

use super::collector::{FolderContext, LooseFiles, UploadCollector};
use super::folder::{add_own_work, drop_unowned, follow_teachers_link};
use super::shape::only_container;
use super::wrapper::{MAX_WRAPPER_DEPTH, repeats_archive_name};
use crate::class::folder_name::{is_assignment_folder, is_class_folder};
use crate::class::platform;
use crate::model::Layout;
use crate::submission::Item;

/// Finds the owners of `items`, the contents of `folder`.
pub fn read_as(
    collector: &mut UploadCollector,
    layout: Layout,
    folder: &Item,
    mut items: Vec<Item>,
    mut context: FolderContext,
) {
    let rules = collector.rules;
    context.problem = rules.problem(folder.stem()).or(context.problem);
    if layout == Layout::OneStudent {
        drop_unowned(&mut items, collector.notes);
        return add_own_work(collector, folder, items, &[], context);
    }
    // A platform's names say whose each file is, whatever the layout.
    let mut items = collector.add_platform_items(items, context);
    drop_unowned(&mut items, collector.notes);
    let only = only_container(&items, rules).filter(|inner| wraps_class(folder, inner));
    let wrapper = only.map(|inner| inner.path.clone());
    let needs_problem_folders = layout == Layout::ByProblem && context.problem.is_none();
    let mut students = Vec::new();
    for mut item in items {
        follow_teachers_link(&mut item, &folder.path);
        let names_problem = rules.problem(item.stem()).is_some();
        let is_entered = item.is_container()
            && context.depth < MAX_WRAPPER_DEPTH
            && (wrapper.as_ref() == Some(&item.path)
                || (needs_problem_folders && names_problem)
                || platform::is_download(&item, collector.lister));
        if is_entered {
            let inner = FolderContext {
                depth: context.depth + 1,
                ..context
            };
            match collector.lister.open_class(&item) {
                Ok(contents) => read_as(collector, layout, &item, contents, inner),
                Err(_) => collector.add_student(item, context),
            }
        } else if needs_problem_folders {
            let reason = "in no problem's folder, and the layout is by-problem";
            collector.notes.mark_ungraded(&item.label, reason);
        } else if layout == Layout::ByStudent && names_problem && !item.is_container() {
            let reason = "in no student's folder, and the layout is by-student";
            collector.notes.mark_ungraded(&item.label, reason);
        } else {
            students.push(item);
        }
    }
    let loose_files = match layout {
        Layout::ByStudent => LooseFiles::Unknown,
        _ => LooseFiles::NamedAfterStudents,
    };
    collector.add_students(students, loose_files, context);
}

/// Whether `inner`, the only container in `outer`, has a name that no student would have.
fn wraps_class(outer: &Item, inner: &Item) -> bool {
    let name = inner.stem();
    repeats_archive_name(inner, outer) || is_class_folder(name) || is_assignment_folder(name)
}
