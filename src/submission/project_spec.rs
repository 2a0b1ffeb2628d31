//! Resolves a solution that the teacher's command builds: where its root is, and which files the
//! build may see.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex};
use wildmatch::WildMatch;

use super::build_tools::{
    is_build_file, is_build_script, is_makefile, is_read_by, is_stale, is_usual_program,
};
use super::executable::normalize_scripts;
use super::file_name::name_of;
use super::refusal::Refusal;
use super::renames::Renames;
use super::source_text::{LoadedSource, text_of};
use super::spec::{ProgramSpec, ProjectSpec, SourceSpec};
use crate::language::{Language, Languages};
use crate::model::{ProjectCommands, Source, SourceFile};
use crate::syntax::{called_programs, file_words};

/// Maximum number of folders that are weighed as the root.
const MAX_ROOTS: usize = 50;

/// What the teacher supplies for every solution.
pub struct ProjectRules<'a> {
    pub commands: &'a ProjectCommands,
    pub included: &'a [SourceFile],
    pub language: &'a Language,
    pub languages: &'a Languages,
}

pub fn resolve_project(source: &Source, rules: &ProjectRules) -> Result<ProgramSpec, Refusal> {
    let mut own = source.clone();
    own.files
        .retain(|file| !is_stale(&name_of(&file.name), &file.data));
    let roots = rules.likely_roots(&own.files);
    let mut attempts = Vec::new();
    for root in &roots {
        let (spec, project) = rules.rooted_at(&own, root)?;
        if !project.folders.is_empty() {
            attempts.push(ProgramSpec::Project(spec.clone(), project.clone()));
        }
        // A command such as `mkdir build` fails if the student has packed that folder.
        let folders = Vec::new();
        attempts.push(ProgramSpec::Project(
            spec,
            ProjectSpec { folders, ..project },
        ));
    }
    let with_fallback = |first: ProgramSpec, next: ProgramSpec| {
        ProgramSpec::WithFallback(first.into(), next.into())
    };
    let spec = attempts.into_iter().reduce(with_fallback);
    spec.ok_or_else(|| Refusal::invalid(format!("{} has no files", source.label)))
}

impl ProjectRules<'_> {
    fn command_text(&self) -> String {
        let commands = self.commands.build.iter().chain(&self.commands.run);
        Vec::from_iter(commands.cloned()).join("\n")
    }

    fn is_code(&self, name: &Path) -> bool {
        self.languages.of_file(name).is_some() || self.languages.is_header(name)
    }

    /// The root under which the teacher's commands and build files find what they name. Where the
    /// student has no build file, the next best is tried too.
    fn likely_roots(&self, files: &[SourceFile]) -> Vec<PathBuf> {
        let names = Vec::from_iter(files.iter().map(|file| file.name.as_path()));
        let is_telling = |name: &&&Path| self.is_code(name) || is_build_file(&name_of(name));
        let above = names
            .iter()
            .filter(is_telling)
            .flat_map(|name| name.ancestors().skip(1));
        let mut roots = Vec::from_iter(BTreeSet::from_iter(above.chain([Path::new("")])));
        roots.sort_by_key(|root| root.iter().count());
        roots.truncate(MAX_ROOTS);
        let (command, scripts) = (self.command_text(), build_text(self.included));
        let programs = called_programs(&command);
        let has_build_file = |root: &Path| {
            let is_read = |name: &&Path| is_read_by(&name_of(name), &programs);
            names
                .iter()
                .any(|name| name.parent() == Some(root) && is_read(name))
        };
        let holds_all_code = |root: &Path| {
            let mut code = names.iter().filter(|name| self.is_code(name));
            code.all(|name| name.starts_with(root))
        };
        roots.retain(|root| has_build_file(root) || holds_all_code(root));
        roots.sort_by_cached_key(|root| {
            let inside = Vec::from_iter(names.iter().flat_map(|name| name.strip_prefix(root)));
            let depth = root.iter().count() as isize;
            Reverse((
                count_named(&command, &inside),
                has_build_file(root),
                count_named(&scripts, &inside),
                !root.ends_with("src"),
                if has_build_file(root) { -depth } else { depth },
            ))
        });
        let count = if has_build_file(roots[0]) { 1 } else { 2 };
        roots.into_iter().take(count).map(Into::into).collect()
    }

    fn rooted_at(
        &self,
        source: &Source,
        root: &Path,
    ) -> Result<(SourceSpec, ProjectSpec), Refusal> {
        let below_root = |name: &PathBuf| Some(name.strip_prefix(root).ok()?.to_path_buf());
        let mut files = Vec::new();
        for file in &source.files {
            if let Some(name) = below_root(&file.name) {
                let data = file.data.clone();
                files.push(SourceFile {
                    name: standard_name(name),
                    data,
                });
            }
        }
        let renames = self.name_only_source(&mut files);
        let is_replaced = |own: &SourceFile, by: &SourceFile| {
            // `make` would read a student's `GNUmakefile` or `makefile` before the teacher's `Makefile`.
            let both_makefiles = [own, by]
                .iter()
                .all(|file| is_makefile(&name_of(&file.name)));
            by.clashes_with(&own.name) || (both_makefiles && own.name.parent() == by.name.parent())
        };
        files.retain(|own| !self.included.iter().any(|by| is_replaced(own, by)));
        let mut folders =
            Vec::from_iter(source.folders.iter().filter_map(|own| below_root(&own.0)));
        files.extend_from_slice(self.included);
        folders.retain(|folder| !files.iter().any(|file| file.clashes_with(folder)));
        for file in &mut files {
            self.normalize(file, source)?;
        }
        normalize_scripts(&mut files).map_err(Refusal::internal)?;
        let scripts = build_text(&files);
        let named = file_words(&scripts).filter(|word| is_usual_program(word));
        let project = ProjectSpec {
            folders,
            programs: named.chain(["make", "ninja"]).map(Into::into).collect(),
            ..ProjectSpec::of(self.commands.clone())
        };
        let spec = SourceSpec {
            language: self.language.id.clone(),
            files,
            renames,
            ..SourceSpec::default()
        };
        Ok((spec, project))
    }

    /// A lone source may be named after its student, so it gets the name that the build lacks.
    fn name_only_source(&self, files: &mut [SourceFile]) -> Renames {
        let mut sources = files.iter_mut().filter(|file| self.is_code(&file.name));
        let (Some(only), None) = (sources.next(), sources.next()) else {
            return Renames::default();
        };
        let text = self.command_text() + "\n" + &build_text(self.included);
        let extension = only.name.extension().unwrap_or_default();
        let named = file_words(&text).filter(|word| !word.contains(['*', '%']));
        let named = named.map(|word| Path::new(word.trim_start_matches("./")));
        let named = named.filter(|name| {
            name.extension()
                .is_some_and(|own| own == extension || own == "o")
        });
        let mut lacking = BTreeSet::from_iter(named.map(|name| name.with_extension(extension)));
        let is_included = |name: &PathBuf| {
            self.included
                .iter()
                .any(|own| own.name.file_stem() == name.file_stem())
        };
        lacking.retain(|name| is_plain(name) && !is_included(name));
        match lacking.pop_first() {
            Some(name) if lacking.is_empty() && name != only.name => {
                let old = std::mem::replace(&mut only.name, name);
                Renames::new(vec![(
                    only.name.display().to_string(),
                    old.display().to_string(),
                )])
            }
            _ => Renames::default(),
        }
    }

    /// Converts a text that a tool would otherwise refuse.
    fn normalize(&self, file: &mut SourceFile, source: &Source) -> Result<(), Refusal> {
        if self.is_code(&file.name) {
            let language = self.languages.for_reading(&file.name);
            *file = LoadedSource::read(file, source, language, self.languages)?.into_file();
        } else if is_build_script(&file.name) {
            file.data.size().map_err(Refusal::internal)?;
            let text = text_of(file).replace("\r\n", "\n");
            file.data = with_any_cmake(&text).into_bytes().into();
        }
        Ok(())
    }
}

fn is_plain(name: &Path) -> bool {
    name.is_relative() && name.iter().all(|part| part != "..")
}

/// macOS and Windows find a build file in any letter case.
fn standard_name(name: PathBuf) -> PathBuf {
    let own = name_of(&name);
    let mut standard = ["Makefile", "CMakeLists.txt"].into_iter();
    match standard.find(|standard| standard.eq_ignore_ascii_case(&own) && own != "makefile") {
        Some(standard) => name.with_file_name(standard),
        None => name,
    }
}

/// An IDE writes its own version of CMake as the least that will do, and new versions refuse a
/// project that names a very old one. A range keeps the project's meaning and suits every version.
fn with_any_cmake(text: &str) -> String {
    let pattern = r"(?i)(cmake_minimum_required\s*\(\s*VERSION\s+)(\d+)\.(\d+)(\.\d+)*([\s)])";
    let pattern = Regex::new(pattern).expect("the pattern is valid");
    let as_range = |found: &Captures| {
        let number = |group: usize| found[group].parse().unwrap_or(0_u32);
        let (major, minor) = (number(2), number(3)).max((3, 5));
        format!("{}3.5...{major}.{minor}{}", &found[1], &found[5])
    };
    pattern.replace(text, as_range).into()
}

fn build_text(files: &[SourceFile]) -> String {
    let scripts = files.iter().filter(|file| is_build_script(&file.name));
    Vec::from_iter(scripts.map(text_of)).join("\n")
}

/// How many of the words in `text` name one of `files` or a folder above one, or match it.
fn count_named(text: &str, files: &[&Path]) -> usize {
    let words = BTreeSet::from_iter(file_words(text).map(|word| word.trim_start_matches("./")));
    let names_a_file = |word: &&&str| {
        let pattern = WildMatch::new(&word.replace('%', "*"));
        let depth = Path::new(word).iter().count();
        let mut paths = files.iter().flat_map(|file| file.ancestors());
        word.contains(char::is_alphabetic)
            && paths.any(|path| {
                path.iter().count() == depth && pattern.matches(&path.to_string_lossy())
            })
    };
    words.iter().filter(names_a_file).count()
}
