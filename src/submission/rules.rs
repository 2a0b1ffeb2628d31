//! Matches the names of files and folders to the problems and languages of a run.

use std::collections::HashMap;
use std::iter;
use std::path::Path;

use wildmatch::WildMatch;

use super::build_tools::is_build_file;
use super::file_name::{is_main, is_tool_folder, split_copy_suffix, split_extension};
use super::outputs::OutputNames;
use super::upload::UploadOrigin;
use crate::language::{Language, Languages};
use crate::text::{is_one_of, name_key};

/// The problems and languages of a run. A problem is known by its index in `problems`.
pub struct NameRules<'a> {
    pub languages: &'a Languages,
    /// The names of all problems, with those that are selected for grading first.
    pub problems: Vec<&'a str>,
    /// The problems whose solutions are whole projects.
    pub projects: Vec<usize>,
    /// The problems for which outputs are handed in, and no program.
    pub output_only: Vec<(usize, OutputNames)>,
    project_files: Vec<WildMatch>,
    selected_count: usize,
    by_key: HashMap<String, usize>,
    by_module: HashMap<String, usize>,
    /// The keys without separators, which match `CatchThatCow.java` to `catch-that-cow`. The value
    /// is `None` where two problems would share a key.
    by_joined_key: HashMap<String, Option<usize>>,
}

impl<'a> NameRules<'a> {
    pub fn new(selected: &'a [String], others: &'a [String], languages: &'a Languages) -> Self {
        let problems: Vec<&str> = selected.iter().chain(others).map(String::as_str).collect();
        let mut by_key = HashMap::new();
        let mut by_joined_key = HashMap::new();
        for (index, problem) in problems.iter().enumerate() {
            let key = name_key(problem);
            let joined = by_joined_key.entry(key.replace('-', ""));
            joined.and_modify(|old| *old = None).or_insert(Some(index));
            by_key.entry(key).or_insert(index);
        }
        Self {
            languages,
            problems,
            projects: Vec::new(),
            output_only: Vec::new(),
            project_files: Vec::new(),
            selected_count: selected.len(),
            by_key,
            by_module: HashMap::new(),
            by_joined_key,
        }
    }

    /// Names the problems whose solutions are whole projects, and the files that these ask for.
    pub fn with_projects(mut self, names: &[String], files: &[String]) -> Self {
        self.project_files = files.iter().map(|own| WildMatch::new(own)).collect();
        self.projects = names
            .iter()
            .filter_map(|name| self.problem_named(name))
            .collect();
        self
    }

    /// Names the problems for which outputs are handed in.
    pub fn with_output_only(mut self, problems: &[(String, OutputNames)]) -> Self {
        let indexed = |(name, outputs): &(String, OutputNames)| {
            Some((self.problem_named(name)?, outputs.clone()))
        };
        self.output_only = problems.iter().filter_map(indexed).collect();
        self
    }

    /// The only problem that has an output of this name.
    pub fn problem_of_output(&self, folders: &[String], name: &str) -> Option<usize> {
        let mut fitting = self
            .output_only
            .iter()
            .filter(|(_, own)| own.find(folders, name).is_some());
        let (problem, _) = fitting.next()?;
        fitting.next().is_none().then_some(*problem)
    }

    pub fn is_output(&self, name: &str) -> bool {
        self.output_only
            .iter()
            .any(|(_, own)| own.find(&[], name).is_some())
    }

    /// Lets a file be named after a module that a problem's unit tests import. `modules` has the name
    /// of each with that of its problem. One that several problems have, or that is usual, names none.
    pub fn with_modules(mut self, modules: &[(String, String)]) -> Self {
        for (module, problem) in modules {
            let is_shared = modules
                .iter()
                .any(|own| own.0 == *module && own.1 != *problem);
            let is_usual =
                is_main(module) || is_one_of(module, "lib mod index __init__ solution util utils");
            if let Some(index) = self
                .problem_named(problem)
                .filter(|_| !is_shared && !is_usual)
            {
                self.by_module.insert(name_key(module), index);
            }
        }
        self
    }

    /// The problem that the stem of a file's name names, which may be by one of its modules.
    pub fn problem_of_file(&self, stem: &str) -> Option<usize> {
        let base = split_copy_suffix(stem).map_or(stem, |(base, _)| base);
        let by_module = |name: &str| self.by_module.get(&name_key(name)).copied();
        self.problem(stem)
            .or_else(|| by_module(stem))
            .or_else(|| by_module(base))
    }

    /// The name of the problem, if it is selected for grading.
    pub fn selected_name(&self, problem: usize) -> Option<&'a str> {
        (problem < self.selected_count).then(|| self.problems[problem])
    }

    /// The selected problem, if exactly one is selected.
    pub fn only_problem(&self) -> Option<usize> {
        (self.selected_count == 1).then_some(0)
    }

    /// The problem that `stem` names. A copy suffix is ignored only if the whole is no problem's
    /// name: `a-1` is `a` unless there is a problem `a-1`.
    pub fn problem(&self, stem: &str) -> Option<usize> {
        self.problem_and_base(stem).map(|(problem, _)| problem)
    }

    /// The problem that `stem` names, and the part of `stem` that names it.
    fn problem_and_base<'s>(&self, stem: &'s str) -> Option<(usize, &'s str)> {
        let mut bases = iter::successors(Some(stem), |stem| Some(split_copy_suffix(stem)?.0));
        bases.find_map(|base| Some((self.problem_named(base)?, base)))
    }

    fn problem_named(&self, name: &str) -> Option<usize> {
        let key = name_key(name);
        let exact = self.problems.iter().position(|problem| *problem == name);
        exact
            .or_else(|| self.by_key.get(&key).copied())
            .or_else(|| *self.by_joined_key.get(&key.replace('-', ""))?)
    }

    /// A source's name without its copy suffix, and the number of the copy (0 for the original).
    ///
    /// `-1` may belong to a module's name, so it is removed only where the rest is a problem or
    /// `main`, or where the platform is known to add it.
    pub fn original_name(&self, name: &str, channel: UploadOrigin) -> (String, u32) {
        let (stem, extension) = split_extension(name);
        let Some((base, copy)) = split_copy_suffix(stem) else {
            return (name.into(), 0);
        };
        let is_invalid_class = extension.eq_ignore_ascii_case(".java") && !stem.contains('_');
        let is_from_platform =
            channel == UploadOrigin::RenamingPlatform && stem[base.len()..].starts_with('-');
        let is_copy = stem.ends_with(')')
            || is_build_file(&format!("{base}{extension}"))
            || is_invalid_class
            || is_main(base)
            || is_from_platform;
        let original = match self.problem_and_base(stem) {
            Some((_, problem_name)) => problem_name,
            None if is_copy => base,
            None => stem,
        };
        let copy = if original == stem { 0 } else { copy };
        (format!("{original}{extension}"), copy)
    }

    /// Whether a problem that takes projects asks for a file of this name.
    pub fn is_project_file(&self, name: &str) -> bool {
        self.project_files.iter().any(|own| own.matches(name))
    }

    pub fn language(&self, file_name: &str) -> Option<&'a Language> {
        self.languages.of_file(Path::new(file_name))
    }

    /// Whether tools fill a folder of this name, partly with sources that are not the student's.
    pub fn is_artifact_folder(&self, name: &str) -> bool {
        let is_from_tool = is_one_of(name, "target obj venv nbproject")
            || is_tool_folder(name)
            || name.starts_with("cmake-build-")
            || name.ends_with(".dSYM");
        is_from_tool && self.problem(name).is_none()
    }
}
