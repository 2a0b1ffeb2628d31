//! Tells from the items directly in a folder whether it is one student's work or holds students.

use crate::class::folder_name::is_project_folder;
use crate::submission::file_name::{has_extension, is_artifact_file, is_main, is_one_of};
use crate::submission::{
    FileKind, FileRef, Item, ItemKind, NameRules, SubmittedFile, with_dependencies,
};

/// In a problem's folder, these are taken for the names of programs rather than of students.
const PROGRAM_NAMES: &str = "main __main__ solution sol solve program app index";
/// The stems and the extensions of files that a teacher keeps beside the submissions.
const TEACHER_FILES: &str = "readme notes statement roster grades index license makefile";
const TEACHER_EXTENSIONS: &str = "md csv tsv xlsx toml json yml yaml xml log in out ans h hpp";

/// Counts of a folder's programs, by what their names suggest.
#[derive(Default)]
pub struct NameCounts {
    /// Those that are named after problems.
    pub named: usize,
    /// Those that have a name typical of one program, such as `main.py` or `src/`.
    pub typical: usize,
    /// Those that are neither, and that neither kind depends on. They may be named after students.
    pub unclassified: usize,
}

impl NameCounts {
    /// Counts only files, and no folders or archives.
    pub fn of_files(items: &[Item], rules: &NameRules) -> Self {
        Self::count_files(items, rules, is_main)
    }

    /// In a folder that is named after a problem, subfolders count too, and `main.*` counts as
    /// named after the problem.
    pub fn of_problem_folder(items: &[Item], rules: &NameRules) -> Self {
        let mut shape = Self::count_files(items, rules, |stem| is_one_of(stem, PROGRAM_NAMES));
        let is_main_file = |item: &Item| !item.is_container() && is_main(item.stem());
        shape.named += usize::from(items.iter().any(is_main_file));
        for container in items.iter().filter(|item| item.is_container()) {
            let is_package = container.is_folder() && shape.typical > 0;
            if rules.problem(container.stem()).is_some() {
                shape.named += 1;
            } else if may_be_student(container, rules) && !is_package {
                shape.unclassified += 1;
            } else if container.name == "src" {
                shape.typical += 1;
            }
        }
        shape
    }

    fn count_files(items: &[Item], rules: &NameRules, is_typical: fn(&str) -> bool) -> Self {
        let files = SubmittedFile::list(items, rules);
        let files: Vec<FileRef> = files.iter().collect();
        let mut shape = Self::default();
        let mut classified = Vec::new();
        let mut unclassified = Vec::new();
        for &file in &files {
            if !file.is_program() && rules.language(&file.name).is_none() {
                continue;
            } else if file.named_problem().is_some() {
                shape.named += 1;
                classified.push(file);
            } else if is_typical(file.stem()) {
                shape.typical += 1;
                classified.push(file);
            } else {
                unclassified.push(file);
            }
        }
        // A file that may be named after a student claims no dependencies. Otherwise anyone could
        // claim a classmate's file by importing it.
        for file in classified {
            if !unclassified.is_empty() {
                let dependencies = with_dependencies(file, &files);
                unclassified.retain(|file| !dependencies.contains(file));
            }
        }
        shape.unclassified = unclassified.len();
        shape
    }

    /// Whether the evidence of one student's work outweighs the files that may be classmates'.
    pub fn is_clearly_one_student(&self) -> bool {
        self.named > self.unclassified || (self.typical > 0 && self.unclassified == 0)
    }

    /// As `is_clearly_one_student`, but a tie is enough.
    pub fn may_be_one_student(&self) -> bool {
        self.named + self.typical > 0 && self.named >= self.unclassified
    }
}

/// A link or a FIFO counts by its name, so that its owner gets a row in the results.
pub fn may_be_program(item: &Item, rules: &NameRules) -> bool {
    rules.language(&item.name).is_some()
        || matches!(FileKind::of(item, rules), FileKind::Executable)
}

/// Whether it is a folder or an archive that may be named after a student.
pub fn may_be_student(item: &Item, rules: &NameRules) -> bool {
    let is_project_part = is_project_folder(&item.name) || rules.is_artifact_folder(&item.name);
    item.is_container() && !is_project_part && rules.problem(item.stem()).is_none()
}

/// Among files that are named after students, whether this is one such as `ada.pdf` rather than the
/// teacher's own notes.
pub fn may_be_student_document(item: &Item) -> bool {
    let is_teachers =
        is_one_of(item.stem(), TEACHER_FILES) || has_extension(&item.name, TEACHER_EXTENSIONS);
    item.name.contains('.') && !is_teachers && !is_artifact_file(&item.name)
}

/// The only folder or archive among `items`, if no source or link lies beside it.
pub fn only_container<'i>(items: &'i [Item], rules: &NameRules) -> Option<&'i Item> {
    let mut relevant = items.iter().filter(|item| {
        item.is_container() || item.kind == ItemKind::Link || rules.language(&item.name).is_some()
    });
    let first = relevant.next()?;
    (first.is_container() && relevant.next().is_none()).then_some(first)
}

/// Whether one of `items` is named after a problem other than the one that names `container`.
pub fn names_another_problem(container: &Item, items: &[Item], rules: &NameRules) -> bool {
    let own = rules.problem(container.stem());
    let mut problems = items.iter().filter_map(|item| rules.problem(item.stem()));
    problems.any(|problem| Some(problem) != own)
}
