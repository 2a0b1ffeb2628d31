//! Tells from the items directly in a folder whether it is one student's work or holds students.

use crate::class::folder_name::is_project_folder;
use crate::submission::file_name::without_text_suffix;
use crate::submission::file_name::{has_extension, is_artifact_file, is_main};
use crate::submission::{
    FileKind, FileRef, Item, ItemKind, Lister, NameRules, SubmittedFile, with_dependencies,
};
use crate::text::is_one_of;

/// In a problem's folder, these are taken for the names of programs rather than of students.
const PROGRAM_NAMES: &str = "main __main__ solution sol solve program app index";
/// Words in the names of the files that one person keeps beside a solution.
const WORKING_WORDS: &str = "test tests gen generator brute check checker old new draft scratch \
    tmp temp backup copy example examples demo run script scripts setup tools util utils helper \
    final v";
/// Text by which a script is seen to read input or write output.
const INPUT_OUTPUT_MARKERS: [&str; 5] = ["input(", "stdin", "print(", "stdout", "console."];
/// How many nested folders are searched for a classmate's program.
const MAX_PROGRAM_DEPTH: usize = 6;
/// The stems and the extensions of files that a teacher keeps beside the submissions.
const TEACHER_FILES: &str = "readme notes statement roster grades index license makefile";
const TEACHER_EXTENSIONS: &str = "md csv tsv xlsx toml json yml yaml xml log in out ans h hpp";

/// Counts of a folder's programs, by what their names suggest. They decide how it is read.
#[derive(Default)]
pub struct NameCounts {
    /// Those that are named after problems.
    pub named: usize,
    /// Those that have a name typical of one program, such as `main.py` or `src/`.
    pub typical: usize,
    /// Those that are neither, and that neither kind depends on. They may be named after students.
    pub unclassified: usize,
    pub support: Support,
}

/// How many of a folder's items speak for each reading. It decides only whether that is in doubt.
#[derive(Clone, Copy, Default)]
pub struct Support {
    /// The files that are named after a problem, or as one program's files are.
    pub for_one_student: usize,
    /// The other files and folders that could be a classmate's whole program.
    pub for_class: usize,
}

impl NameCounts {
    /// Counts only files, and no folders or archives.
    pub fn of_files(items: &[Item], rules: &NameRules) -> Self {
        Self::count_files(items, rules, is_main)
    }

    /// In a folder that is named after a problem, subfolders count too, and `main.*` counts as
    /// named after the problem.
    pub fn of_problem_folder(items: &[Item], rules: &NameRules, lister: &mut Lister) -> Self {
        let mut counts = Self::count_files(items, rules, |stem| is_one_of(stem, PROGRAM_NAMES));
        let is_main_file = |item: &Item| !item.is_container() && is_main(item.stem());
        counts.named += usize::from(items.iter().any(is_main_file));
        let files = SubmittedFile::list(items, rules);
        for container in items.iter().filter(|item| item.is_container()) {
            let is_classmate = is_classmates_folder(container, &files, rules, lister);
            counts.support.for_class += usize::from(is_classmate);
            let is_package = container.is_folder() && counts.typical > 0 && !is_classmate;
            if rules.problem(container.stem()).is_some() {
                counts.named += 1;
            } else if may_be_student(container, rules) && !is_package {
                counts.unclassified += 1;
            } else if container.name == "src" {
                counts.typical += 1;
            }
        }
        counts
    }

    fn count_files(items: &[Item], rules: &NameRules, is_typical: fn(&str) -> bool) -> Self {
        let files = SubmittedFile::list(items, rules);
        let files: Vec<FileRef> = files.iter().collect();
        let mut counts = Self::default();
        let mut classified = Vec::new();
        let mut unclassified = Vec::new();
        for &file in &files {
            if rules.is_output(&file.name) {
                counts.typical += 1;
            } else if !file.is_program() && rules.language(&file.name).is_none() {
                continue;
            } else if file.named_problem().is_some() {
                counts.named += 1;
                classified.push(file);
            } else if is_typical(file.stem()) {
                counts.typical += 1;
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
        counts.support.for_one_student = counts.named + counts.typical;
        if counts.support.for_one_student > 0 {
            unclassified.retain(|file| !is_working_file(file.stem(), rules));
        }
        counts.unclassified = unclassified.len();
        unclassified.retain(|file| may_run_alone(file));
        counts.support.for_class = unclassified.len();
        counts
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

/// Whether a folder or archive that lies beside `files` looks like a classmate's: none of those
/// imports it, and it holds a program that can run alone.
pub fn is_classmates_folder(
    item: &Item,
    files: &[SubmittedFile],
    rules: &NameRules,
    lister: &mut Lister,
) -> bool {
    if !may_be_student_beside(item, files, rules) || is_working_file(item.stem(), rules) {
        return false;
    }
    let mut folder = item.clone();
    for _ in 0..MAX_PROGRAM_DEPTH {
        let items = lister.peek(&folder);
        if items.iter().any(|item| item.name == "__init__.py") {
            return false;
        }
        let inner_files = SubmittedFile::list(&items, rules);
        if inner_files
            .iter()
            .any(|file| file.is_program() && may_run_alone(file))
        {
            return true;
        }
        let source_folder = items.iter().find(|item| item.name == "src");
        match source_folder.or(only_container(&items, rules)) {
            Some(inner) => folder = inner.clone(),
            None => break,
        }
    }
    false
}

/// Whether a name is that of a draft or a tool beside a solution, such as `sum_old` or `brute`.
fn is_working_file(stem: &str, rules: &NameRules) -> bool {
    let mut words = Vec::from_iter(stem.split(['-', '_', ' ', '.']));
    let count = words.len();
    words.retain(|word| {
        !is_one_of(
            word.trim_end_matches(|last: char| last.is_ascii_digit()),
            WORKING_WORDS,
        )
    });
    // `ada_sum` has a word that is neither, and may be a classmate's.
    words.len() < count && (words.is_empty() || rules.problem(&words.join("-")).is_some())
}

/// Whether a file has an entry point or, as a script, reads input or prints.
pub fn may_run_alone(program: FileRef) -> bool {
    let has_marker = |marker: &&str| program.outline().may_contain(marker);
    program.is_executable()
        || program.has_entry_point()
        || (!program.is_compiled_together() && INPUT_OUTPUT_MARKERS.iter().any(has_marker))
}

/// A link or a FIFO counts by its name, so that its owner gets a row in the results.
pub fn may_be_program(item: &Item, rules: &NameRules) -> bool {
    rules.language(&item.name).is_some()
        || rules.is_output(&item.name)
        || without_text_suffix(&item.name).is_some_and(|name| rules.language(name).is_some())
        || matches!(FileKind::of(item, rules), FileKind::Executable)
}

/// Whether it is a folder or an archive that may be named after a student.
pub fn may_be_student(item: &Item, rules: &NameRules) -> bool {
    let is_project_part = is_project_folder(&item.name) || rules.is_artifact_folder(&item.name);
    item.is_container() && !is_project_part && rules.problem(item.stem()).is_none()
}

/// As `may_be_student`, unless one of the `files` beside it imports it.
pub fn may_be_student_beside(item: &Item, files: &[SubmittedFile], rules: &NameRules) -> bool {
    may_be_student(item, rules) && !files.iter().any(|file| file.outline().imports(&item.name))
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
