//! The setter's programs: reference, checker, interactor, validator, generator and solutions.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::config::{Convention, nearest};
use crate::language::{EXECUTABLE, Languages};
use crate::model::{Source, SourceFile};
use crate::problem::listing::{Entry, Listing};
use crate::problem::{Expectation, Problem, Protocol, SetterProgram, Solution};

/// A `checker.<ext>` of any other extension is taken for a program, so that none is silently left out.
const NOT_PROGRAMS: [&str; 22] = [
    "md", "txt", "pdf", "tex", "html", "toml", "json", "yaml", "yml", "log", "bak", "orig", "old",
    "o", "d", "pyc", "class", "dsym", "in", "out", "ans", "png",
];

const EXPECTED: [&str; 5] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "memory_limit_exceeded",
    "run_time_error",
];

pub fn add(
    problem: &mut Problem,
    listing: &Listing,
    convention: Option<Convention>,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let protocol = match convention {
        None | Some(Convention::Testlib) => Protocol::Testlib,
        Some(Convention::Kattis) => Protocol::Kattis,
        Some(Convention::Cms) => Protocol::Cms,
    };
    let jury = |source| SetterProgram { source, protocol };
    let mut program = |role| find_program(role, listing, languages, warnings);
    problem.reference = program("reference")?;
    problem.authoring.generator = program("generator")?.map(Arc::new);
    let checkers = Vec::from_iter(program("checker")?.map(jury));
    problem.rules.task = crate::problem::Task::new(checkers, program("interactor")?.map(jury));
    problem
        .authoring
        .validators
        .extend(program("validator")?.map(jury));

    let is_misnamed_checker = |file: &&Entry| {
        let stem = file.stem_and_extension().0.to_lowercase();
        ["check", "chk", "spj", "cheker"].contains(&stem.as_str())
            && languages.of_file(&file.path).is_some()
    };
    if let (true, Some(file)) = (
        problem.rules.task.checkers().is_empty(),
        listing.files().find(is_misnamed_checker),
    ) {
        warnings.push(format!(
            "{} is not used; if it is the checker, name it checker.*",
            file.path.display()
        ));
    }
    if let Some(folder) = listing.folder("solutions") {
        problem.authoring.solutions = solutions(folder, languages, warnings)?;
    }
    Ok(())
}

/// A source comes before a folder, and that before an executable, which may be an old build of either.
pub fn find_program(
    role: &str,
    listing: &Listing,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Result<Option<Source>> {
    let rank = |entry: &Entry| match (languages.of_file(&entry.path), entry.is_folder) {
        (Some(_), _) => 0,
        (None, true) => 1,
        (None, false) => 2 + usize::from(entry.name.contains('.')),
    };
    let has_role = |entry: &&Entry| entry.stem_and_extension().0.eq_ignore_ascii_case(role);
    let mut found: Vec<_> = listing
        .entries
        .iter()
        .filter(has_role)
        .filter(|entry| is_program(entry, languages))
        .collect();
    found.sort_by_key(|entry| rank(entry));
    let Some(chosen) = found.first() else {
        return Ok(None);
    };
    if let Some(other) = found.get(1).filter(|other| rank(other) < 2) {
        warnings.push(format!(
            "{} is the {role}, and {} is not used; keep one",
            chosen.path.display(),
            other.name
        ));
    }
    source_with_headers(&chosen.path, listing, languages).map(Some)
}

fn is_program(entry: &Entry, languages: &Languages) -> bool {
    let extension = entry.stem_and_extension().1;
    let is_other = NOT_PROGRAMS.contains(&extension.as_str()) || extension.ends_with('~');
    languages.of_file(&entry.path).is_some() || !is_other && !languages.is_companion(&entry.path)
}

/// The program at `path`, with the headers in `beside` that its language can include.
fn source_with_headers(path: &Path, beside: &Listing, languages: &Languages) -> Result<Source> {
    let mut source = Source::trusted(path)?;
    if languages.of_file(path).is_none() && path.is_file() {
        source.language = Some(EXECUTABLE.into());
    }
    let used = source
        .files
        .iter()
        .filter_map(|file| languages.of_file(&file.name));
    let companions: Vec<&String> = used.flat_map(|language| &language.companions).collect();
    for header in beside
        .files()
        .filter(|file| companions.contains(&&file.stem_and_extension().1))
    {
        if source
            .files
            .iter()
            .all(|own| own.name != Path::new(&header.name))
        {
            source.files.push(SourceFile::at(&header.path));
        }
    }
    Ok(source)
}

fn solutions(
    folder: &Path,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    for shelf in Listing::of(folder)?
        .entries
        .iter()
        .filter(|entry| is_program(entry, languages))
    {
        let Some(expectation) = Expectation::of_folder(&shelf.name).filter(|_| shelf.is_folder)
        else {
            let nearest = nearest(&shelf.name, EXPECTED).filter(|_| shelf.is_folder);
            let (path, home) = (shelf.path.display(), nearest.unwrap_or("accepted"));
            warnings.push(format!(
                "{path} is not verified; solutions lie in folders such as solutions/{home}"
            ));
            continue;
        };
        let listing = Listing::of(&shelf.path)?;
        for entry in listing
            .entries
            .iter()
            .filter(|entry| is_program(entry, languages))
        {
            solutions.push(Solution {
                name: format!("solutions/{}/{}", shelf.name, entry.name),
                source: source_with_headers(&entry.path, &listing, languages)?,
                expectation: expectation.clone(),
            });
        }
    }
    Ok(solutions)
}
