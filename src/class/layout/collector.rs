//! The `UploadCollector`: the uploads found so far, and the ways of giving an item to its owner.

use std::collections::HashSet;
use std::path::Path;

use jiff::tz::TimeZone;

use super::reading::doubt;
use super::shape::{Support, may_be_program, may_be_student_document};
use crate::archive::is_archive;
use crate::class::owner::{OwnedUpload, Owner, Platform};
use crate::class::platform;
use crate::model::Layout;
use crate::results::Review;
use crate::submission::file_name::{has_extension, without_bracketed_number};
use crate::submission::{
    DiscoveryNotes, Fault, FileKind, Item, ItemKind, Lister, NameRules, UploadRole,
};

pub struct UploadCollector<'a> {
    pub rules: &'a NameRules<'a>,
    /// The layout that the user stated.
    pub stated: Option<Layout>,
    /// The workspace's folder, if that is itself the problem.
    pub workspace_problem: Option<&'a Path>,
    pub zone: &'a TimeZone,
    pub lister: &'a mut Lister,
    pub notes: &'a mut DiscoveryNotes,
    pub uploads: Vec<OwnedUpload>,
    /// The first folder that fits two layouts.
    pub doubt: Option<Review>,
}

/// What the enclosing folders say about the items in a folder.
#[derive(Clone, Copy)]
pub struct FolderContext<'a> {
    /// The label of the command-line path or the download that holds the folder.
    pub origin: &'a str,
    /// The problem that the folder, or one around it, is named after.
    pub problem: Option<usize>,
    /// How many folders and archives were entered on the way from the command-line path.
    pub depth: usize,
}

/// What the files that lie directly in a folder of students are taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LooseFiles {
    /// The files are named after students, so even `ada.pdf` gives its owner a row in the results.
    NamedAfterStudents,
    /// Only a program is taken for a student's.
    Unknown,
}

impl UploadCollector<'_> {
    /// Records a doubt if the choice between one student's work and a class in the layout
    /// `as_class` was close.
    pub fn note_choice(
        &mut self,
        folder: &Item,
        support: Support,
        as_class: Layout,
        is_class: bool,
    ) {
        let [chosen, other] = match is_class {
            true => [as_class, Layout::OneStudent],
            false => [Layout::OneStudent, as_class],
        };
        if self.doubt.is_none() {
            self.doubt = doubt(folder, support, chosen, other);
        }
    }

    pub fn add(&mut self, mut owned: OwnedUpload, context: FolderContext) {
        owned.origin = context.origin.into();
        owned.upload.filed_under = context.problem;
        self.uploads.push(owned);
    }

    /// Adds an item that is named after its student.
    pub fn add_student(&mut self, item: Item, context: FolderContext) {
        // In the name of an executable, such as `ada.quill`, a dot starts no extension.
        let is_executable = matches!(FileKind::of(&item, self.rules), FileKind::Executable);
        let name = if item.is_folder() {
            &item.name
        } else if is_executable && !has_extension(&item.name, "sh bash pl rb exe out bin elf") {
            without_bracketed_number(&item.name)
        } else {
            without_bracketed_number(item.stem())
        };
        let owned = OwnedUpload::new(Owner::named(name), item, UploadRole::NamedAfterStudent);
        self.add(owned, context);
    }

    /// Adds a folder that is named after a problem as the work of `student`.
    pub fn add_problem_folder(&mut self, student: &str, folder: Item, context: FolderContext) {
        let owned = OwnedUpload::new(Owner::named(student), folder, UploadRole::MayNameProblem);
        self.add(owned, context);
    }

    /// Adds the items of a folder in which each belongs to a different student.
    pub fn add_students(
        &mut self,
        items: Vec<Item>,
        loose_files: LooseFiles,
        context: FolderContext,
    ) {
        let is_student = |item: &Item| self.is_student(item, loose_files);
        let (students, others): (Vec<Item>, Vec<Item>) = items.into_iter().partition(is_student);
        let files = students.iter().filter(|item| !item.is_container());
        let file_stems: HashSet<&str> = files.map(Item::stem).collect();
        for item in others {
            if file_stems.contains(item.stem()) {
                self.add_student(item, context);
            } else {
                let reason = "not a program, and in no student's folder";
                self.notes.mark_ungraded(&item.label, reason);
            }
        }
        let prefix = platform::clone_prefix(&students);
        for item in students {
            match &prefix {
                Some(prefix)
                    if item.is_folder()
                        && item.name.starts_with(prefix)
                        && item.name != *prefix =>
                {
                    self.add_clone(item, prefix, context);
                }
                _ => self.add_student(item, context),
            }
        }
    }

    fn is_student(&self, item: &Item, loose_files: LooseFiles) -> bool {
        match &item.kind {
            ItemKind::Folder | ItemKind::Archive => true,
            ItemKind::Link if !item.name.contains('.') => true,
            ItemKind::Refused(why) if why.fault == Fault::Grader || is_archive(&item.path) => true,
            _ if may_be_program(item, self.rules) => true,
            _ => loose_files == LooseFiles::NamedAfterStudents && may_be_student_document(item),
        }
    }

    /// Adds a git clone that is named `<assignment>-<login>`, where `prefix` is `<assignment>-`.
    fn add_clone(&mut self, clone: Item, prefix: &str, mut context: FolderContext) {
        let mut owner = Owner::named(&clone.name[prefix.len()..]);
        owner.clone_folder = Some(clone.name.clone());
        let assignment = prefix.trim_end_matches('-');
        context.problem = self.rules.problem(assignment).or(context.problem);
        let owned = OwnedUpload::new(owner, clone, UploadRole::NamedAfterStudent);
        self.add(owned, context);
    }

    /// Adds the items that a course platform named, and returns the rest.
    pub fn add_platform_items(&mut self, items: Vec<Item>, context: FolderContext) -> Vec<Item> {
        let (uploads, rest) = platform::claim(items.clone(), self.stated, self.zone, self.notes);
        // A `cs_101_2025_fall.zip` that holds a download only looks like a name from Canvas.
        if let [only] = &uploads[..]
            && only.owner.platform == Some(Platform::Canvas)
            && only.upload.item.is_container()
            && platform::is_download(&only.upload.item, self.lister)
        {
            return items;
        }
        for upload in uploads {
            self.add(upload, context);
        }
        rest
    }
}
