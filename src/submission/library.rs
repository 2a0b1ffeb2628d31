//! Resolves a solution as the code that unit tests call: it gets the reference's layout, and loses the
//! student's own tests, settings and drafts.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex_lite::{NoExpand, Regex};

use super::build_tools::is_stale;
use super::file_name::name_of;
use super::notebook::without_notebooks;
use super::reachable::{Code, mark_needed};
use super::refusal::Refusal;
use super::renames::Renames;
use super::source_text::{LoadedSource, text_of};
use super::spec::{ProgramSpec, ProjectSpec, SourceSpec};
use crate::language::{Framework, Language, Languages, ShellValues, Toolchains};
use crate::model::{ProjectCommands, Source, SourceFile};
use crate::syntax::{JvmOutline, declared_names};

/// A data file that no code names is kept only up to this size.
const MAX_UNNAMED_DATA_BYTES: u64 = 64 << 10;
const MAX_DATA_FILES: usize = 200;

/// What the teacher's tests and reference say about the code to be tested.
#[derive(Debug)]
pub struct LibraryRules {
    pub framework: Arc<Framework>,
    /// The id of the language.
    pub language: String,
    /// The reference's sources and headers.
    pub layout: Vec<PathBuf>,
    /// The reference's files that replace the student's.
    pub manifests: Vec<SourceFile>,
    /// The `package` statement that all of the reference has, which may be empty.
    pub package: Option<String>,
    /// The names and the paths that the tests' code holds.
    pub test_words: HashSet<String>,
    pub values: ShellValues,
}

/// The student's files as the tests see them.
struct Library {
    files: Vec<SourceFile>,
    renames: Vec<(String, String)>,
    doubt: Option<String>,
}

pub fn resolve_library(
    source: &Source,
    included: &[SourceFile],
    rules: &LibraryRules,
    toolchains: &Toolchains,
) -> Result<ProgramSpec, Refusal> {
    let languages = toolchains.languages();
    let toolchain = toolchains.get(&rules.language).map_err(Refusal::internal)?;
    let language = &toolchain.language;
    let library = Library::of(source, included, rules, language, languages)?;
    let mut combined = Source::new("", library.files);
    combined.overlay(&rules.manifests);
    combined.overlay(included);
    let names = combined.files.iter().map(|file| file.name.as_path());
    let sources = names.filter(|name| is_source_in(language, name, languages));
    let values = toolchain
        .shell_values(&rules.values)
        .with_paths("sources", sources);
    let build = rules.framework.compile.as_ref().map(|own| values.fill(own));
    let spec = SourceSpec {
        language: rules.language.clone(),
        files: combined.files,
        renames: Renames::new(library.renames),
        ..SourceSpec::default()
    };
    Ok(ProgramSpec::Project(
        spec,
        ProjectSpec::of(ProjectCommands { build, run: None }),
    ))
}

/// The message of a review mark, if the tests could have been given another of the student's files.
pub fn library_doubt(
    source: &Source,
    rules: &LibraryRules,
    languages: &Languages,
) -> Option<String> {
    let source = without_notebooks(source, languages).ok()?;
    let language = languages.by_id(&rules.language)?;
    Library::of(&source, &[], rules, language, languages)
        .ok()?
        .doubt
}

/// The `package` statement of a source, or an empty text.
pub fn package_of(text: &str) -> String {
    package_pattern()
        .find(text)
        .map_or("", |own| own.as_str())
        .trim()
        .into()
}

fn package_pattern() -> Regex {
    Regex::new(r"(?m)^[ \t]*package[ \t]+[\w.]+;?").expect("the pattern is valid")
}

fn is_source_in(language: &Language, name: &Path, languages: &Languages) -> bool {
    let is_own = |id: &String| {
        *id == language.id
            || language.links_with.contains_key(id)
            || Some(id) == language.fallback_language.as_ref()
    };
    languages.of_file(name).is_some_and(|own| is_own(&own.id))
}

impl Library {
    fn of(
        source: &Source,
        included: &[SourceFile],
        rules: &LibraryRules,
        language: &Language,
        languages: &Languages,
    ) -> Result<Self, Refusal> {
        let (code, data) = sorted_files(source, rules, language, languages)?;
        let mut parsed = Vec::from_iter(code.iter().filter_map(|file| Code::of(file, languages)));
        let mut layout = rules.layout.clone();
        layout.retain(|name| !included.iter().any(|file| file.name == *name));
        let (pairs, doubt) = pair_with_layout(&layout, &code, &parsed, rules);
        for &(index, _) in &pairs {
            parsed[index].is_needed = true;
        }
        let mut words = rules.test_words.clone();
        for teachers in included.iter().filter_map(|file| Code::of(file, languages)) {
            words.extend(teachers.outline.names().used.iter().cloned());
        }
        mark_needed(&mut parsed, &words);
        if !parsed.iter().any(|own| own.is_needed) && !source.is_reference {
            let names = Vec::from_iter(layout.iter().map(|name| name.display().to_string()));
            return Err(Refusal::invalid(format!(
                "{} has no {} code for the tests to call; they expect {}",
                source.label,
                language.name,
                names.join(", ")
            )));
        }
        let (from, to) = pairs
            .first()
            .map_or_else(Default::default, |&(index, name)| {
                roots(&code[index].name, name)
            });
        let moved = |name: &Path| Some(to.join(name.strip_prefix(&from).ok()?));
        let mut library = Self {
            files: Vec::new(),
            renames: Vec::new(),
            doubt,
        };
        // The files of C and C++ stay where they are, since they include each other by their paths.
        let stays = !language.header_extensions.is_empty();
        for &(index, name) in &pairs {
            if !stays {
                library.add(name.clone(), &code[index]);
            } else if code[index].name != *name
                && (parsed[index].is_header || words.contains(&name_of(name)))
            {
                let line = format!("#include \"{}\"\n", code[index].name.display());
                library.files.push(SourceFile {
                    name: name.clone(),
                    data: line.into_bytes().into(),
                });
            }
        }
        for (index, file) in code
            .iter()
            .enumerate()
            .filter(|&(index, _)| parsed[index].is_needed)
        {
            if stays || pairs.iter().all(|&(own, _)| own != index) {
                let name = moved(&file.name).filter(|_| !stays);
                library.add(name.unwrap_or(file.name.clone()), file);
            }
        }
        library.adopt_package(rules);
        let is_named = |file: &SourceFile| {
            let name = name_of(&file.name);
            words.contains(&name)
                || parsed
                    .iter()
                    .any(|own| own.is_needed && own.outline.may_contain(&name))
        };
        let is_small = |file: &SourceFile| {
            file.data
                .size()
                .is_ok_and(|own| own <= MAX_UNNAMED_DATA_BYTES)
        };
        for file in data
            .iter()
            .filter(|own| is_named(own) || is_small(own))
            .take(MAX_DATA_FILES)
        {
            library.add(
                moved(&file.name).unwrap_or(name_of(&file.name).into()),
                file,
            );
        }
        Ok(library)
    }

    fn add(&mut self, name: PathBuf, file: &SourceFile) {
        if self.files.iter().any(|own| own.clashes_with(&name)) {
            return;
        }
        if name.file_name() != file.name.file_name() {
            self.renames.push((name_of(&name), name_of(&file.name)));
        }
        self.files.push(SourceFile {
            name,
            data: file.data.clone(),
        });
    }

    /// An IDE chooses a package by itself. If all the code is in one, it is moved to the reference's.
    fn adopt_package(&mut self, rules: &LibraryRules) {
        let texts = Vec::from_iter(self.files.iter().map(text_of));
        let packages = BTreeSet::from_iter(texts.iter().map(|text| package_of(text)));
        let (Some(wanted), [own]) = (&rules.package, &Vec::from_iter(packages)[..]) else {
            return;
        };
        for (file, text) in self.files.iter_mut().zip(texts).filter(|_| own != wanted) {
            let text = match own.is_empty() {
                true => format!("{wanted} {text}"),
                false => package_pattern().replace(&text, NoExpand(wanted)).into(),
            };
            file.data = text.into_bytes().into();
        }
    }
}

/// The code in the tests' language, in UTF-8, and the data. Each has the shallowest files first.
fn sorted_files(
    source: &Source,
    rules: &LibraryRules,
    language: &Language,
    languages: &Languages,
) -> Result<(Vec<SourceFile>, Vec<SourceFile>), Refusal> {
    let mut all = [&source.files[..], &source.data_files, &source.documents].concat();
    all.sort_by_key(|file| (file.name.iter().count(), file.name.clone()));
    // The folders around all of the work, such as `test`, are no part of the project.
    let around = common_folder(&all);
    let (mut code, mut data) = (Vec::new(), Vec::new());
    for file in all {
        let is_expected = rules.layout.iter().any(|name| file.name.ends_with(name));
        let own_name = file.name.strip_prefix(&around).unwrap_or(&file.name);
        if rules.framework.leaves_out(own_name) && !is_expected {
            continue;
        }
        let is_header = languages.is_header(&file.name) && !language.header_extensions.is_empty();
        if is_header || is_source_in(language, &file.name, languages) {
            let mut text = LoadedSource::read(&file, source, language, languages)?;
            if let Some(class) = language
                .has_main_class()
                .then(|| JvmOutline::new(&text.code(), &language.lexical).public_class)
                .flatten()
            {
                text.name.set_file_name(format!("{class}.java"));
            }
            code.push(text.into_file());
        } else if languages.of_file(&file.name).is_none()
            && !is_stale(&name_of(&file.name), &file.data)
        {
            data.push(file);
        }
    }
    Ok((code, data))
}

fn common_folder(files: &[SourceFile]) -> PathBuf {
    let mut folders = files
        .iter()
        .take(1)
        .flat_map(|file| file.name.ancestors().skip(1));
    let common = folders.find(|folder| files.iter().all(|file| file.name.starts_with(folder)));
    common.unwrap_or(Path::new("")).into()
}

/// The index in `code` of the file for each name of the `layout` that has one, and any doubt about it.
fn pair_with_layout<'a>(
    layout: &'a [PathBuf],
    code: &[SourceFile],
    parsed: &[Code<'_>],
    rules: &LibraryRules,
) -> (Vec<(usize, &'a PathBuf)>, Option<String>) {
    let (mut pairs, mut unpaired): (Vec<(usize, &PathBuf)>, _) = (Vec::new(), Vec::new());
    for name in layout {
        let free = (0..code.len()).filter(|&index| pairs.iter().all(|&(own, _)| own != index));
        let likeness = |&index: &usize| (shared_end(&code[index].name, name), Reverse(index));
        match free
            .max_by_key(likeness)
            .filter(|index| likeness(index).0 > 0)
        {
            Some(index) => pairs.push((index, name)),
            None => unpaired.push(name),
        }
    }
    let languages_match = |index: usize, name: &Path| {
        let is_header_name = parsed[index]
            .language
            .header_extensions
            .iter()
            .any(|own| name.extension().is_some_and(|it| it == own.as_str()));
        parsed[index].is_header == is_header_name && !parsed[index].language.has_main_class()
    };
    let mut doubt = None;
    for name in unpaired {
        // A file that another of the student's imports is a helper, and keeps its name.
        let is_helper = |index: usize| {
            let stem = code[index]
                .name
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            pairs
                .iter()
                .any(|&(own, _)| own == index || parsed[own].outline.imports(&stem))
        };
        let merit = |&index: &usize| {
            let mut names = declared_names(&text_of(&code[index]), &parsed[index].language.lexical);
            names.extend(parsed[index].outline.names().defined.iter().cloned());
            names
                .iter()
                .filter(|name| rules.test_words.contains(*name) && *name != "main")
                .count()
        };
        let mut free = Vec::from_iter(
            (0..code.len()).filter(|&own| languages_match(own, name) && !is_helper(own)),
        );
        free.sort_by_cached_key(|index| Reverse(merit(index)));
        let Some(best) = free
            .first()
            .filter(|own| merit(own) > 0 || (code.len() == 1 && layout.len() == 1))
        else {
            continue;
        };
        if let Some(rival) = free.get(1).filter(|own| merit(own) == merit(best)) {
            let [best, rival, name] =
                [&code[*best].name, &code[*rival].name, name].map(|own| own.display());
            doubt = Some(format!(
                "the tests were given {best} as {name}, but the student may have meant {rival}; to \
                 settle it, remove from the submission what was not meant"
            ));
        }
        pairs.push((*best, name));
    }
    (pairs, doubt)
}

/// How many of their last parts two paths share, in any letter case.
fn shared_end(a: &Path, b: &Path) -> usize {
    let pairs = a.iter().rev().zip(b.iter().rev());
    pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}

/// The folders above what a student's file and its name in the layout have in common.
fn roots(own: &Path, expected: &Path) -> (PathBuf, PathBuf) {
    let shared = shared_end(own, expected).max(1);
    let above = |path: &Path| path.ancestors().nth(shared).unwrap_or(Path::new("")).into();
    (above(own), above(expected))
}
