//! Lists all of one student's files, through folders, archives and the links that stay inside.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;

use super::dependencies::MAX_SEARCHED_FILES;
use super::file::{FileKind, SubmittedFile};
use super::file_name::{is_dotnet_output, split_bracketed_number, split_extension};
use super::item::{Item, ItemKind, unreadable};
use super::listing::Lister;
use super::quota::Quota;
use super::refusal::{Fault, Refusal};
use super::rules::NameRules;
use super::text_suffix::{restore_build_files, restore_sources};
use super::upload::{Upload, UploadOrigin, UploadRole};
use crate::archive::Budget;

/// Maximum number of folders inside one another.
const MAX_FOLDER_DEPTH: usize = 32;
/// Maximum number of archives inside one another.
const MAX_ARCHIVE_DEPTH: usize = 4;

pub fn collect_files<'a>(
    uploads: &[Upload],
    rules: &'a NameRules<'a>,
    lister: &mut Lister,
) -> Vec<SubmittedFile<'a>> {
    let mut budget = Budget::student();
    // The walk is breadth first and takes resent uploads last, so that a limit cuts off what lies
    // deepest or is oldest.
    let roots = root_locations(uploads).into_iter();
    let (mut resent, mut queue): (VecDeque<_>, VecDeque<_>) = roots
        .map(|root| (root.upload.item.clone(), root))
        .partition(|(_, root)| root.resent_upload.is_some());
    let mut files = Vec::new();
    let mut submitted_names = Vec::new();
    let mut quota = Quota::default();
    let mut first_excess = None;
    let mut left_in_archive = Vec::new();
    while let Some((mut item, mut location)) = queue.pop_front().or_else(|| resent.pop_front()) {
        if location.archive_depth == 0 {
            quota.check_unpacked(&item, lister);
        }
        if !quota.admits(&item, rules) {
            first_excess.get_or_insert((item, location));
            continue;
        }
        if item.kind == ItemKind::Link {
            location.follow_link(&mut item);
        }
        let is_artifact = item.is_folder()
            && (rules.is_artifact_folder(&item.name)
                || is_dotnet_output(&location.folders, &item.name));
        if item.is_container() && (location.is_named_after_student() || !is_artifact) {
            let within_limits = location.check_limits(&item);
            match within_limits.and_then(|()| lister.open(&item, &mut budget)) {
                // The build of a project may expect an empty folder.
                Ok(children) if children.is_empty() && location.may_be_in_project(&item, rules) => {
                }
                Ok(children) => {
                    location.enter(item, rules);
                    queue.extend(children.into_iter().map(|child| (child, location.clone())));
                    continue;
                }
                Err(refusal) => item.kind = ItemKind::Refused(refusal),
            }
        }
        left_in_archive.push(lister.shortage(&item).is_some());
        files.push(location.into_file(files.len(), &item, rules));
        submitted_names.push(item.name);
    }
    if let Some(shortage) = quota.class_shortage(rules) {
        for (file, is_left_out) in files.iter_mut().zip(left_in_archive) {
            if is_left_out || (shortage.may_break_programs && file.is_program()) {
                file.kind = FileKind::Refused(shortage.refusal.clone());
            }
        }
    }
    if let Some((first, location)) = first_excess {
        files.push(location.into_file(files.len(), &Quota::refused(first), rules));
    }
    for (index, name) in submitted_names.into_iter().enumerate() {
        if name != files[index].name && is_numbered_part(&files[index], &name, &files) {
            (files[index].name, files[index].copy) = (name, 0);
        }
    }
    restore_sources(&mut files);
    restore_build_files(&mut files);
    files
}

/// Whether a file that was submitted as `name`, such as `sum_2.py`, is a part of a program and no
/// copy: another file imports it, or it defines other things than the file without the number.
fn is_numbered_part(file: &SubmittedFile, name: &str, all: &[SubmittedFile]) -> bool {
    let stem = split_extension(name).0;
    let code = all
        .iter()
        .filter(|other| !matches!(other.kind, FileKind::Other));
    let mut others = code
        .filter(|other| other.id != file.id && other.resent_upload == file.resent_upload)
        .take(MAX_SEARCHED_FILES);
    if others.clone().any(|other| other.outline().imports(stem)) {
        return true;
    }
    let Some(namesake) = others.find(|other| other.is_namesake_of(file)) else {
        return false;
    };
    if !file.is_compiled_together() || file.has_entry_point() {
        return false;
    }
    let defined = &file.outline().names().defined;
    let defined_there = &namesake.outline().names().defined;
    !defined.is_empty() && !defined.iter().any(|name| defined_there.contains(name))
}

/// The location of each upload, newest first. An item that was reached twice is listed once.
fn root_locations(uploads: &[Upload]) -> Vec<Location<'_>> {
    let mut sorted = Vec::from_iter(uploads.iter().enumerate());
    sorted.sort_by_key(|(_, own)| (own.role == UploadRole::Sibling, Reverse(own.record)));
    let mut seen_paths = HashSet::new();
    sorted.retain(|(_, upload)| seen_paths.insert(&upload.item.path));
    let mut newest_times = HashMap::new();
    let mut roots = Vec::new();
    for (index, upload) in sorted {
        let name = match upload.role {
            UploadRole::NamedAfterStudent => "",
            _ => &upload.item.name,
        };
        let time = upload.record.time;
        let newest = *newest_times
            .entry((name, upload.filed_under))
            .or_insert(time);
        let is_resent = upload.item.is_container() && time.is_some() && time < newest;
        roots.push(Location::of(upload, is_resent.then_some(index)));
    }
    roots
}

fn past_limit(limit: usize, unit: &str) -> Refusal {
    Refusal::invalid(format!("it is past the limit of {limit} {unit}"))
}

/// Where an item is within an upload.
#[derive(Clone)]
struct Location<'u> {
    upload: &'u Upload,
    /// The index of the upload, if it is a folder or archive that was sent again later.
    resent_upload: Option<usize>,
    folders: Vec<String>,
    /// The item is the upload itself, and not something inside it.
    is_root: bool,
    archive_depth: usize,
    /// A link to a folder was followed on the way. A second one could close a loop.
    is_behind_link: bool,
    /// The copy number of the innermost folder or archive that has one.
    copy: u32,
}

impl<'u> Location<'u> {
    fn of(upload: &'u Upload, resent_upload: Option<usize>) -> Self {
        Self {
            upload,
            resent_upload,
            folders: Vec::new(),
            is_root: true,
            archive_depth: 0,
            is_behind_link: false,
            copy: 0,
        }
    }

    fn is_named_after_student(&self) -> bool {
        self.is_root && self.upload.role == UploadRole::NamedAfterStudent
    }

    fn may_be_in_project(&self, item: &Item, rules: &NameRules) -> bool {
        item.is_folder() && !self.is_root && !rules.projects.is_empty()
    }

    fn check_limits(&self, container: &Item) -> Result<(), Refusal> {
        if self.folders.len() >= MAX_FOLDER_DEPTH {
            Err(past_limit(MAX_FOLDER_DEPTH, "nested folders"))
        } else if !container.is_folder() && self.archive_depth >= MAX_ARCHIVE_DEPTH {
            Err(past_limit(MAX_ARCHIVE_DEPTH, "nested archives"))
        } else {
            Ok(())
        }
    }

    fn enter(&mut self, container: Item, rules: &NameRules) {
        self.archive_depth += usize::from(!container.is_folder());
        if let Some((_, copy)) = split_bracketed_number(container.stem()) {
            self.copy = copy;
        }
        if !self.is_named_after_student() {
            self.folders.push(container.name);
        } else if let (Some(problem), UploadOrigin::Direct) =
            (self.upload.filed_under, self.upload.channel)
        {
            // `sum/ada/` is a folder of sources for `sum`, just as `ada/sum/` is.
            self.folders.push(rules.problems[problem].into());
        }
        self.is_root = false;
    }

    /// Replaces a link by its target if that is inside the student's own folder. Otherwise the item
    /// stays a link, which is never graded.
    fn follow_link(&mut self, link: &mut Item) {
        let (Ok(target), Some(boundary)) = (link.path.canonicalize(), &self.upload.boundary) else {
            return;
        };
        if !target.starts_with(boundary) {
            return;
        }
        let kind = ItemKind::of(&target, fs::symlink_metadata(&target));
        if kind == ItemKind::Folder {
            let parent = link.path.parent().and_then(|path| path.canonicalize().ok());
            if self.is_behind_link || parent.is_none_or(|parent| parent.starts_with(&target)) {
                return;
            }
            self.is_behind_link = true;
        }
        link.kind = kind;
        link.path = target;
    }

    fn into_file<'a>(self, id: usize, item: &Item, rules: &'a NameRules<'a>) -> SubmittedFile<'a> {
        let upload = self.upload;
        let mut file = SubmittedFile::new(id, item, rules);
        // An archive around the upload holds the whole class, so the student did not make it.
        let is_in_class_archive = self.archive_depth == 0
            && (upload.channel != UploadOrigin::Direct
                || upload.role == UploadRole::NamedAfterStudent);
        if let FileKind::Refused(refusal) = &mut file.kind
            && refusal.fault == Fault::ArchiveCreator
            && is_in_class_archive
        {
            refusal.fault = Fault::Grader;
        }
        let may_build = !rules.projects.is_empty() && self.is_root && item.is_file();
        if file.is_program() || matches!(file.kind, FileKind::Companion) || may_build {
            // A platform renames only the upload itself, and nothing inside it.
            let channel = if self.is_root {
                upload.channel
            } else {
                UploadOrigin::Direct
            };
            (file.name, file.copy) = rules.original_name(&item.name, channel);
            // Otherwise it would pass for a source that defines nothing, and be left out.
            if let Err(error) = fs::File::open(&item.path) {
                file.kind = FileKind::Refused(unreadable(error));
            }
        }
        if self.is_root || upload.role == UploadRole::Sibling {
            file.role = upload.role;
        }
        file.copy = file.copy.max(self.copy);
        file.folders = self.folders;
        file.record = upload.record;
        file.filed_under = upload.filed_under;
        file.resent_upload = self.resent_upload;
        file
    }
}
