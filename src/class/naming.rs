//! What a name says: which problem it is for, whether it is a download's copy, whether it is litter.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use jiff::tz::TimeZone;
use regex_lite::Regex;

use super::Context;
use crate::language::{Language, Languages};
use crate::text::name_key;

pub const LITTER: &str = "left by an editor or a build";
/// Folders of a project, which are not taken for students where there is doubt.
const PROJECT_FOLDERS: &str = "src source sources lib include inc test tests doc docs bin build out obj target dist \
    debug release old backup data venv gradle";
const LITTER_EXTENSIONS: &str = "o obj so a class pyc pyo iml pdb ilk gch swp bak orig tmp";
const LITTER_FILES: &str = "thumbs.db desktop.ini gradlew mvnw";

/// The problems and languages of a run. A problem is known by its index; the selected ones come first.
pub struct Rules<'a> {
    pub languages: &'a Languages,
    pub zone: TimeZone,
    problems: Vec<&'a str>,
    selected: usize,
    by_key: HashMap<String, usize>,
    /// Without separators, for `CatchThatCow.java`. None where two problems would share the key.
    by_letters: HashMap<String, Option<usize>>,
    entry_patterns: HashMap<&'a str, OnceCell<Option<Regex>>>,
}

impl<'a> Rules<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        let problems: Vec<&str> = context
            .problems
            .iter()
            .chain(context.other_problems)
            .map(String::as_str)
            .collect();
        let (mut by_key, mut by_letters) = (HashMap::new(), HashMap::new());
        for (index, problem) in problems.iter().enumerate() {
            let key = name_key(problem);
            by_letters
                .entry(key.replace('-', ""))
                .and_modify(|shared| *shared = None)
                .or_insert(Some(index));
            by_key.entry(key).or_insert(index);
        }
        let entry_patterns = context
            .languages
            .all()
            .iter()
            .map(|language| (&*language.id, OnceCell::new()))
            .collect();
        let (languages, zone, selected) = (
            context.languages,
            context.classroom.zone(),
            context.problems.len(),
        );
        Self {
            languages,
            zone,
            problems,
            selected,
            by_key,
            by_letters,
            entry_patterns,
        }
    }

    pub fn name(&self, problem: usize) -> &'a str {
        self.problems[problem]
    }

    pub fn all_problems(&self) -> Range<usize> {
        0..self.problems.len()
    }

    /// None if the problem is not selected.
    pub fn selected_name(&self, problem: usize) -> Option<&'a str> {
        (problem < self.selected).then(|| self.problems[problem])
    }

    pub fn sole_problem(&self) -> Option<usize> {
        (self.selected == 1).then_some(0)
    }

    /// A problem's own name wins over a reading as a copy: `a-1` is `a` only if there is no `a-1`.
    pub fn problem(&self, stem: &str) -> Option<usize> {
        self.problem_and_stem(stem).map(|(problem, _)| problem)
    }

    fn problem_and_stem<'s>(&self, stem: &'s str) -> Option<(usize, &'s str)> {
        std::iter::successors(Some(stem), |stem| Some(without_copy_mark(stem)?.0)).find_map(
            |stem| {
                let key = name_key(stem);
                let exact = self.problems.iter().position(|problem| *problem == stem);
                let loose = || *self.by_letters.get(&key.replace('-', ""))?;
                Some((
                    exact
                        .or_else(|| self.by_key.get(&key).copied())
                        .or_else(loose)?,
                    stem,
                ))
            },
        )
    }

    /// A source's name without a download's mark, and the number of the copy. `-1` may belong to a module's
    /// name, so it goes only where the rest is a problem or `main`, or where the platform is known to add it.
    pub fn restore(&self, name: &str, platform_renames: bool) -> (String, u32) {
        let (stem, extension) = split_extension(name);
        let Some((bare, copy)) = without_copy_mark(stem) else {
            return (name.into(), 0);
        };
        let cannot_be_meant =
            stem.ends_with(')') || extension.eq_ignore_ascii_case(".java") && !stem.contains('_');
        let restored = match self.problem_and_stem(stem) {
            Some((_, named)) => named,
            None if cannot_be_meant
                || is_main(bare)
                || platform_renames && stem[bare.len()..].starts_with('-') =>
            {
                bare
            }
            None => stem,
        };
        (
            format!("{restored}{extension}"),
            if restored == stem { 0 } else { copy },
        )
    }

    pub fn language(&self, name: &str) -> Option<&'a Language> {
        self.languages.of_file(Path::new(name))
    }

    pub fn has_entry_point(&self, language: &Language, code: &str) -> bool {
        let compile = || Regex::new(language.entry_pattern.as_ref()?).ok();
        let pattern = self
            .entry_patterns
            .get(&*language.id)
            .and_then(|cell| cell.get_or_init(compile).as_ref());
        pattern.is_some_and(|pattern| pattern.is_match(code))
    }

    /// A folder inside a submission that tools fill, partly with sources that are not the student's.
    pub fn is_litter_folder(&self, name: &str) -> bool {
        let by_tools =
            is_one_of(name, "target obj venv nbproject") || name.starts_with("cmake-build-");
        (by_tools || is_tool_folder(name) || name.ends_with(".dSYM"))
            && self.problem(name).is_none()
    }
}

/// Takes off ` (1)`, `-1` or the `-<uuid>` that Canvas adds after seven copies.
fn without_copy_mark(stem: &str) -> Option<(&str, u32)> {
    let uuid = || {
        let (bare, tail) = stem.split_at_checked(stem.len().checked_sub(37)?)?;
        let is_hex = tail
            .bytes()
            .all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
        (is_hex && tail.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12]))
            .then_some((bare, u32::MAX))
    };
    let numbered = || {
        stem.rsplit_once(['-', '_', ' '])
            .and_then(|(bare, digits)| Some((bare, copy_number(digits)?)))
    };
    without_brackets(stem)
        .or_else(uuid)
        .or_else(numbered)
        .filter(|(bare, _)| !bare.is_empty())
}

/// Takes off ` (1)` alone, for names such as `student-1` in which a number means something.
pub fn without_brackets(stem: &str) -> Option<(&str, u32)> {
    let (bare, digits) = stem.strip_suffix(')')?.rsplit_once('(')?;
    Some((bare.trim_end_matches([' ', '_']), copy_number(digits)?))
        .filter(|(bare, _)| !bare.is_empty())
}

fn copy_number(digits: &str) -> Option<u32> {
    (digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().ok())?
}

/// The extension keeps its dot. `.tar.gz` is one, also as `.tar-1.gz`.
pub fn split_extension(name: &str) -> (&str, &str) {
    let lower = name.to_ascii_lowercase();
    let tar = lower
        .ends_with(".gz")
        .then(|| lower.rfind(".tar"))
        .flatten();
    name.split_at(
        tar.or(lower.rfind('.'))
            .filter(|&at| at > 0)
            .unwrap_or(name.len()),
    )
}

pub fn is_one_of(name: &str, words: &str) -> bool {
    words
        .split_ascii_whitespace()
        .any(|word| word.eq_ignore_ascii_case(name))
}

pub fn has_extension(name: &str, extensions: &str) -> bool {
    is_one_of(split_extension(name).1.trim_start_matches('.'), extensions)
}

pub fn is_main(stem: &str) -> bool {
    is_one_of(stem, "main __main__")
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

/// No student has such a name.
pub fn is_tool_folder(name: &str) -> bool {
    is_one_of(name, "__pycache__ node_modules site-packages CMakeFiles")
}

/// It may wrap one student's work or a whole class, but is no student.
pub fn is_work_folder(name: &str) -> bool {
    is_one_of(name, "work homework project")
}

/// Such as `week 1` or `HW3`: a teacher's name for a folder, and no one's own.
pub fn is_assignment_folder(name: &str) -> bool {
    let word =
        name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " -_".contains(letter));
    is_one_of(
        word,
        "class students section week hw lab assignment exercise pset",
    )
}

pub fn is_project_folder(name: &str) -> bool {
    is_one_of(name, PROJECT_FOLDERS) || is_work_folder(name) || name.starts_with("cmake-build-")
}

pub fn is_litter_file(name: &str) -> bool {
    has_extension(name, LITTER_EXTENSIONS)
        || is_one_of(name, LITTER_FILES)
        || name.ends_with(['~', '#'])
}

/// The folder of that name holds students, whatever they are called.
pub fn is_class_folder(name: &str) -> bool {
    without_brackets(name)
        .map_or(name, |(bare, _)| bare)
        .eq_ignore_ascii_case("submissions")
}
