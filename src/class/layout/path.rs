//! Decides what a path on the command line is: a class, a problem's folder, one student's work or
//! one file.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::collector::{FolderContext, UploadCollector};
use super::folder::visit_folder;
use super::shape::{NameCounts, names_another_problem, only_container};
use super::stated::read_as;
use super::wrapper::{holds_students, is_wrapper};
use crate::class::folder_name::is_class_folder;
use crate::class::owner::{OwnedUpload, Owner};
use crate::class::platform;
use crate::model::Layout;
use crate::submission::file_name::name_of;
use crate::submission::{Item, ItemKind, Lister, Refusal, UploadRole};
use crate::text::escape_invalid;

/// If the path is a link, it is followed, since the user named it. The item keeps the link's name.
pub fn item_at(given: &Path) -> Result<Item> {
    let normalized: PathBuf = given.components().collect();
    let label = escape_invalid(normalized.as_os_str().as_bytes());
    let cannot_read =
        || format!("cannot read {label}; give a folder, an archive or a file of submissions");
    let metadata = fs::metadata(given).with_context(cannot_read)?;
    let path = match (given.parent(), given.file_name()) {
        (Some(parent), Some(name)) => {
            let parent = Path::new(".").join(parent).canonicalize();
            parent.with_context(cannot_read)?.join(name)
        }
        _ => given.canonicalize().with_context(cannot_read)?,
    };
    Ok(Item {
        name: name_of(&path),
        label,
        kind: ItemKind::of(&path, Ok(metadata)),
        path,
    })
}

/// Lists an item that may hold the whole class. A plain file holds nothing.
pub fn open(item: &Item, lister: &mut Lister) -> Result<Vec<Item>, Refusal> {
    match &item.kind {
        ItemKind::Folder | ItemKind::Archive => lister.open_class(item),
        ItemKind::Refused(refusal) => Err(refusal.clone()),
        ItemKind::File { .. } | ItemKind::Link => Ok(Vec::new()),
    }
}

/// `contents` is `None` if the item could not be opened.
pub fn visit_path(collector: &mut UploadCollector, item: Item, contents: Option<Vec<Item>>) {
    let rules = collector.rules;
    let mut context = FolderContext {
        origin: &item.label.clone(),
        problem: None,
        depth: 0,
    };
    // A teacher's folder `cs_101_2025_fall` may look like a name from Canvas.
    if platform::is_platform_name(&item.name)
        && !(item.is_container() && holds_students(&item, rules, collector.lister))
    {
        // The paths may be the contents of one download.
        let origin = &parent_folder(&item).label;
        let rest =
            collector.add_platform_items(vec![item.clone()], FolderContext { origin, ..context });
        if rest.is_empty() {
            return;
        }
    }
    let Some(contents) = contents else {
        return collector.add_student(item, context);
    };
    if !item.is_container() {
        return visit_file(collector, item);
    }
    let parent_name = name_of(parent_of(&item.path));
    if let Some(layout) = collector.stated {
        // `ada/sum` is Ada's work for that problem.
        if layout == Layout::OneStudent
            && item.is_folder()
            && rules.problem(&item.name).is_some()
            && !is_class_folder(&parent_name)
        {
            return collector.add_problem_folder(&parent_name, item, context);
        }
        return read_as(collector, layout, &item, contents, context);
    }
    let Some(problem) = rules.problem(item.stem()) else {
        if is_class_folder(&parent_name) && !holds_students(&item, rules, collector.lister) {
            return collector.add_student(item, context);
        }
        return visit_folder(collector, &item, contents, context);
    };
    // The name is a problem's: it holds that problem's students, or it is one student's work.
    let inner = only_container(&contents, rules);
    let is_wrapped = inner.is_some_and(|inner| is_wrapper(inner, &item, rules, collector.lister));
    let counts = NameCounts::of_problem_folder(&contents, rules, collector.lister);
    let is_class = is_wrapped || !counts.may_be_one_student();
    collector.note_choice(&item, counts.support, Layout::ByProblem, is_class);
    if is_class {
        context.problem = Some(problem);
        visit_folder(collector, &item, contents, context);
    } else if !item.is_folder()
        || is_class_folder(&parent_name)
        || names_another_problem(&item, &contents, rules)
    {
        collector.add_student(item, context);
    } else {
        collector.add_problem_folder(&parent_name, item, context);
    }
}

/// `ada/sum.py` is Ada's, and may depend on the files beside it. `sum/ada.py` is hers too, but the
/// files beside it are her classmates'.
fn visit_file(collector: &mut UploadCollector, file: Item) {
    let rules = collector.rules;
    let folder = parent_folder(&file);
    let outer_name = name_of(parent_of(&folder.path));
    let alone = std::slice::from_ref(&file);
    let counts = NameCounts::of_files(alone, rules);
    let mut context = FolderContext {
        origin: &folder.path.display().to_string(),
        problem: None,
        depth: 0,
    };
    if counts.named == 0 {
        context.problem = rules.problem(&folder.name);
    }
    let is_in_class = is_class_folder(&outer_name);
    let owner = match context.problem {
        Some(_)
            if NameCounts::of_problem_folder(alone, rules, collector.lister).typical > 0
                && !is_in_class =>
        {
            outer_name
        }
        None if counts.may_be_one_student() || is_in_class => folder.name.clone(),
        _ => return collector.add_student(file, context),
    };
    // The folders around a problem's own tests name no student.
    let owner = match collector.workspace_problem == Some(&folder.path) {
        true => file.stem().into(),
        false => owner,
    };
    let owned = |item, role| OwnedUpload::new(Owner::named(&owner), item, role);
    for sibling in collector.lister.peek(&folder) {
        if sibling.is_file() && sibling.name != file.name {
            collector.add(owned(sibling, UploadRole::Sibling), context);
        }
    }
    collector.add(owned(file, UploadRole::MayNameProblem), context);
}

fn parent_folder(item: &Item) -> Item {
    let path = parent_of(&item.path);
    let (label, _) = item.label.rsplit_once('/').unwrap_or((".", ""));
    Item {
        name: name_of(path),
        label: label.into(),
        path: path.into(),
        kind: ItemKind::Folder,
    }
}

/// The root is its own parent.
fn parent_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
