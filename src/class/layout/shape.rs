//! Tells from what a folder holds whether it is one student's work or a folder of students.

use crate::class::handed::{Handed, is_compiled_together};
use crate::class::listing::{Item, Kind, Lister};
use crate::class::naming::{
    Rules, has_extension, is_class_folder, is_litter_file, is_main, is_one_of, is_project_folder,
    is_work_folder,
};
use crate::class::needs::with_helpers;

/// In a problem's folder, these are taken for programs' names rather than students'.
const PROGRAM_NAMES: &str = "main __main__ solution sol solve program app index";

/// A count of the signs each way.
#[derive(Default)]
pub struct Shape {
    /// Named after problems.
    pub named: usize,
    /// `main.py`, `src/` and the like.
    pub typical: usize,
    /// Neither of those, nor needed by them: they may be named after students.
    pub strangers: usize,
}

impl Shape {
    pub fn of_files(items: &[Item], rules: &Rules) -> Self {
        Self::counting(items, rules, is_main)
    }

    /// Only a program that is not named for a student can claim a helper, or anyone could claim a classmate's file.
    fn counting(items: &[Item], rules: &Rules, is_typical: fn(&str) -> bool) -> Self {
        let files: Vec<Handed> = items
            .iter()
            .filter(|item| !item.is_container())
            .map(|item| Handed::new(item, rules))
            .collect();
        let all: Vec<usize> = (0..files.len()).collect();
        let is_program =
            |&at: &usize| files[at].is_program() || rules.language(&files[at].name).is_some();
        let is_named = |&at: &usize| files[at].named_problem(rules).is_some();
        let (named, others): (Vec<usize>, Vec<usize>) =
            all.iter().copied().filter(is_program).partition(is_named);
        let (typical, mut strangers): (Vec<usize>, Vec<usize>) = others
            .into_iter()
            .partition(|&at| is_typical(files[at].stem()));
        for &start in named.iter().chain(&typical) {
            if !strangers.is_empty() {
                let helpers = with_helpers(start, &all, &files, rules);
                strangers.retain(|at| !helpers.contains(at));
            }
        }
        Self {
            named: named.len(),
            typical: typical.len(),
            strangers: strangers.len(),
        }
    }

    /// For a folder that is named after a problem, where its folders count too, and `main.*` as much as a name.
    pub fn of_problem_folder(items: &[Item], rules: &Rules) -> Self {
        let mut shape = Self::counting(items, rules, |stem| is_one_of(stem, PROGRAM_NAMES));
        shape.named += usize::from(
            items
                .iter()
                .any(|item| !item.is_container() && is_main(item.stem())),
        );
        for container in items.iter().filter(|item| item.is_container()) {
            let is_package = container.is_folder() && shape.typical > 0;
            match rules.problem(container.stem()) {
                Some(_) => shape.named += 1,
                None if may_be_student(container, rules) && !is_package => shape.strangers += 1,
                None => shape.typical += usize::from(container.name == "src"),
            }
        }
        shape
    }

    pub fn is_one_students(&self, wins_a_tie: bool) -> bool {
        let outnumbers = self.named > self.strangers || self.named == self.strangers && wins_a_tie;
        self.named + self.typical > 0 && (self.strangers == 0 || outnumbers)
    }
}

/// A link or a FIFO counts by its name, so that its owner gets a row.
pub fn may_be_program(item: &Item, rules: &Rules) -> bool {
    rules.language(&item.name).is_some() || Handed::new(item, rules).is_program()
}

pub fn may_be_student(item: &Item, rules: &Rules) -> bool {
    let is_part = is_project_folder(&item.name) || rules.is_litter_folder(&item.name);
    item.is_container() && !is_part && rules.problem(item.stem()).is_none()
}

/// The one folder or archive among `items`, if no program lies beside it.
pub fn sole_container<'i>(items: &'i [Item], rules: &Rules) -> Option<&'i Item> {
    let counts = |item: &&Item| {
        item.is_container() || item.kind == Kind::Link || rules.language(&item.name).is_some()
    };
    let mut counted = items.iter().filter(counts);
    counted
        .next()
        .filter(|first| first.is_container() && counted.next().is_none())
}

/// Whether it holds several students, perhaps inside wrappers.
pub fn holds_a_class(container: &Item, rules: &Rules, lister: &mut Lister) -> bool {
    let mut container = container.clone();
    for _ in 0..super::DEEPEST_WRAPPER {
        let items = lister.peek(&container);
        let loose = Shape::of_files(&items, rules);
        let has_loose_students =
            !loose.is_one_students(true) && loose.strangers > 1 && !is_one_program(&items, rules);
        if is_class_folder(container.stem()) && !items.is_empty() || has_loose_students {
            return true;
        }
        let mut is_filed_by_problem = |item: &Item| {
            item.is_folder() && rules.problem(&item.name).is_some() && {
                let inner = Shape::of_problem_folder(&lister.peek(item), rules);
                inner.strangers > 1 && !inner.is_one_students(true)
            }
        };
        let students = items
            .iter()
            .filter(|item| may_be_student(item, rules))
            .count();
        if loose.named + loose.typical == 0
            && (students > 1 || items.iter().any(&mut is_filed_by_problem))
        {
            return true;
        }
        match sole_container(&items, rules) {
            Some(inner)
                if inner.is_folder()
                    && (may_be_student(inner, rules) || is_work_folder(&inner.name)) =>
            {
                container = inner.clone()
            }
            _ => break,
        }
    }
    false
}

/// One source needs all the others, and none of those could run alone, as a classmate's would.
fn is_one_program(items: &[Item], rules: &Rules) -> bool {
    let files: Vec<Handed> = items
        .iter()
        .filter(|item| !item.is_container())
        .map(|item| Handed::new(item, rules))
        .collect();
    let all: Vec<usize> = (0..files.len()).collect();
    let programs: Vec<usize> = all
        .iter()
        .copied()
        .filter(|&at| files[at].is_program())
        .collect();
    let may_run_alone = |&at: &usize| {
        let uses_streams = || {
            ["input(", "stdin", "print(", "stdout", "console."]
                .iter()
                .any(|it| files[at].outline().mentions(it))
        };
        files[at].has_entry_point(rules)
            || files[at]
                .language()
                .is_none_or(|it| !is_compiled_together(it) && uses_streams())
    };
    let starts: Vec<usize> = programs
        .iter()
        .copied()
        .filter(may_run_alone)
        .take(2)
        .collect();
    let [start] = starts[..] else { return false };
    let needed = with_helpers(start, &all, &files, rules);
    programs
        .iter()
        .all(|at| *at == start || needed.contains(at))
}

/// Among files that are named after students, one such as `ada.pdf`, as against the teacher's own notes.
pub fn may_be_handed_in(item: &Item) -> bool {
    let is_teachers = is_one_of(
        item.stem(),
        "readme notes statement roster grades index license makefile",
    ) || has_extension(
        &item.name,
        "md csv tsv xlsx toml json yml yaml xml log in out ans h hpp",
    );
    item.name.contains('.') && !is_teachers && !is_litter_file(&item.name)
}
