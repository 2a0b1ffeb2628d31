//! Finds, among a student's several files, the solution that the setter's driver calls, and puts it
//! where the driver looks for it.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::language::{Language, Languages};
use crate::model::{Include, Source, SourceFile};
use crate::submission::source_text::text_of;
use crate::syntax::{Names, Outline, declared_names, has_entry_point};

/// Maximum number of a student's sources that are compared.
const MAX_SOURCES: usize = 100;

/// One of the student's sources.
struct StudentSource<'a> {
    name: PathBuf,
    outline: Outline<'a>,
    /// The names that it defines, and that the driver uses and does not define.
    wanted_names: HashSet<String>,
}

/// Changes `source` before the files of `include`, one of which is `driver`, are added to it.
pub fn prepare_solution(
    source: &mut Source,
    driver: &Path,
    include: &Include,
    language: &Language,
    languages: &Languages,
) {
    let Some(driver) = include.files.iter().find(|file| file.name == driver) else {
        return;
    };
    let driver_text = text_of(driver);
    if language.runs_an_executable() {
        // The student's version of the driver could not be linked with it under any name.
        let is_old_driver = |file: &SourceFile| {
            file.name == driver.name && has_entry_point(&text_of(file), language)
        };
        source.files.retain(|file| !is_old_driver(file));
    }
    let sources = student_sources(source, &driver_text, language, languages);
    let Some(solution) = choose_solution(&sources, source, include) else {
        return;
    };
    if language.runs_an_executable() {
        remove_own_drivers(source, &sources, solution);
    }
    let Some(name) = &include.submission_name else {
        return;
    };
    // A linker finds the solution under any name, and a script may import it in many ways.
    let is_imported = if language.is_linked() {
        Outline::new(driver_text, language).imports(&stem(name))
    } else {
        driver_text.contains(&stem(name))
    };
    let would_be_lost = !solution.wanted_names.is_empty() && is_replaced(&solution.name, include);
    let is_in_place = source.files.iter().any(|file| is_module(&file.name, name));
    if (is_imported || would_be_lost) && !is_in_place {
        put_in_place(source, &solution.name, name, language);
    }
}

/// The file that `driver` is given, and another that could have been meant: one that defines some
/// of the same names or, if none defines any, any other.
pub fn solution_and_rival(
    source: &Source,
    driver: &Path,
    include: &Include,
    language: &Language,
    languages: &Languages,
) -> Option<[PathBuf; 2]> {
    let driver = include.files.iter().find(|file| file.name == driver)?;
    let sources = student_sources(source, &text_of(driver), language, languages);
    let solution = choose_solution(&sources, source, include)?;
    let wanted = &solution.wanted_names;
    let rival = sources.iter().find(|other| {
        other.name != solution.name
            && !is_replaced(&other.name, include)
            && (wanted.is_empty() || !wanted.is_disjoint(&other.wanted_names))
    })?;
    Some([solution.name.clone(), rival.name.clone()])
}

/// The student's own `main`, with which they tried the solution, would clash with the driver's.
fn remove_own_drivers(source: &mut Source, sources: &[StudentSource], solution: &StudentSource) {
    for other in sources {
        let is_unneeded = other.name != solution.name && other.wanted_names.is_empty();
        if is_unneeded && other.outline.has_entry_point() {
            source.files.retain(|file| file.name != other.name);
        }
    }
}

/// Whether `file` is `module` itself, or the root of a package of that name.
fn is_module(file: &Path, module: &Path) -> bool {
    let is_package_root = ["__init__", "mod", "index"].contains(&stem(file).as_str());
    file == module || (is_package_root && file.parent() == Some(&module.with_extension("")))
}

fn student_sources<'a>(
    source: &Source,
    driver_text: &str,
    language: &'a Language,
    languages: &Languages,
) -> Vec<StudentSource<'a>> {
    let defined = |text: &str| {
        if language.is_linked() {
            return Names::new(text, &language.lexical).defined;
        }
        declared_names(text, &language.lexical)
    };
    let used = Names::new(driver_text, &language.lexical).used;
    let wanted: HashSet<String> = &used - &defined(driver_text);
    let is_source = |file: &&SourceFile| {
        let own = languages.of_file(&file.name);
        own.is_some_and(|own| own.id == language.id)
    };
    let sources = source.files.iter().filter(is_source).take(MAX_SOURCES);
    let describe = |file: &SourceFile| {
        let text = text_of(file);
        StudentSource {
            name: file.name.clone(),
            wanted_names: &defined(&text) & &wanted,
            outline: Outline::new(text, language),
        }
    };
    sources.map(describe).collect()
}

/// The source that defines most of what the driver needs. Among equals it prefers one that the
/// setter does not replace, the expected name, the entry point, and a module of the entry point.
fn choose_solution<'a, 'l>(
    sources: &'a [StudentSource<'l>],
    source: &Source,
    include: &Include,
) -> Option<&'a StudentSource<'l>> {
    let is_entry = |own: &StudentSource| source.entry.as_ref() == Some(&own.name);
    let entry = sources.iter().find(|own| is_entry(own));
    let expected_stem = include
        .submission_name
        .as_deref()
        .map(stem)
        .unwrap_or_default();
    sources.iter().max_by_key(|own| {
        let own_stem = stem(&own.name);
        (
            own.wanted_names.len(),
            !is_replaced(&own.name, include),
            own_stem.eq_ignore_ascii_case(&expected_stem),
            is_entry(own),
            entry.is_some_and(|entry| entry.outline.imports(&own_stem)),
            Reverse(own.name.as_os_str().len()),
        )
    })
}

/// Gives `solution` the name `expected`. The files of its folder move up with it, so that it still
/// finds them.
fn put_in_place(source: &mut Source, solution: &Path, expected: &Path, language: &Language) {
    let Some(index) = source.files.iter().position(|file| file.name == solution) else {
        return;
    };
    let mut renamed = source.files[index].clone();
    renamed.name = expected.into();
    let folder = solution.parent().unwrap_or(Path::new(""));
    let mut neighbours = source.files.clone();
    neighbours.retain(|file| file.name.starts_with(folder));
    // Scripts also keep their own names, by which the student's other modules may import them.
    if language.is_linked() {
        neighbours.retain(|file| file.name != solution);
        source.files.retain(|file| !file.name.starts_with(folder));
    }
    for file in &mut neighbours {
        file.name = file.name.iter().skip(folder.iter().count()).collect();
    }
    source.overlay(&neighbours);
    source.overlay(&[renamed]);
}

fn is_replaced(name: &Path, include: &Include) -> bool {
    include.files.iter().any(|file| file.name == name)
}

fn stem(name: &Path) -> String {
    name.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
