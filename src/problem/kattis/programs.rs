//! A package's validators, grader and included files.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::metadata::Metadata;
use crate::language::Languages;
use crate::model::{MIB, Source, SourceFile};
use crate::problem::foreign_code::{language_id, settle_language};
use crate::problem::listing::{Entry, Listing};
use crate::problem::{Include, Protocol, SetterProgram};

/// Endings of what lies among programs but is none: build products, notes and files set aside.
const LITTER: [&str; 16] = [
    "exe", "bin", "out", "o", "class", "pyc", "dsym", "disabled", "bak", "orig", "template", "txt",
    "md", "json", "yaml", "pdf",
];
/// A larger file is data, in which no constant is looked for.
const MAX_SOURCE: u64 = 4 * MIB;

pub struct Programs<'a> {
    pub package: &'a Listing,
    pub metadata: &'a Metadata,
    pub languages: &'a Languages,
}

impl Programs<'_> {
    pub fn input_validators(&self, left_out: &mut Vec<String>) -> Result<Vec<SetterProgram>> {
        let mut validators = Vec::new();
        for name in ["input_validators", "input_format_validators"] {
            for program in self.all_in(self.package.folder(name))? {
                match program {
                    Ok(source) => validators.push(SetterProgram {
                        source,
                        protocol: Protocol::Kattis,
                    }),
                    Err(error) => {
                        left_out.push(format!("an input validator is left out: {error:#}"))
                    }
                }
            }
        }
        Ok(validators)
    }

    pub fn output_validators(&self, warnings: &mut Vec<String>) -> Result<Vec<SetterProgram>> {
        let (metadata, path) = (self.metadata, self.metadata.path.display());
        let is_custom =
            metadata.validation_is("custom") || metadata.is_interactive || metadata.most_passes > 1;
        let (single, several) = (
            self.package.folder("output_validator"),
            self.package.folder("output_validators"),
        );
        let is_default = metadata.validation_is("default")
            || metadata.is_legacy && !is_custom && single.is_none();
        let mut programs = match single {
            Some(folder) if Listing::of(folder)?.files().any(|file| !is_litter(file)) => {
                vec![self.jury(folder, &[])]
            }
            _ => self.all_in(single)?,
        };
        if programs.is_empty() {
            programs = self.all_in(several)?;
        }
        match (&metadata.server_program, programs.is_empty()) {
            (Some(setting), true) => bail!(
                "domjudge-problem.ini: `{setting}` names a program on a DOMjudge server, which is not supported; \
                 put it in output_validators/"
            ),
            (None, true) if metadata.validation_is("custom") => {
                warnings.push(format!(
                    "{path}: validation is `custom`, but there is no validator; using the default"
                ));
            }
            (_, false) if is_default => {
                warnings.push(format!(
                    "{path}: the output validator is not used; set `validation: custom` to use it"
                ));
                programs.clear();
            }
            _ => {}
        }
        programs
            .into_iter()
            .map(|source| {
                Ok(SetterProgram {
                    source: source?,
                    protocol: Protocol::Kattis,
                })
            })
            .collect()
    }

    pub fn grader(&self) -> Result<Source> {
        let mut graders = self.all_in(self.package.folder("graders"))?;
        let count = graders.len();
        let only = graders.pop().filter(|_| count == 1);
        only.with_context(|| {
            format!("`grading: custom` needs one program in graders/, and there are {count}")
        })?
    }

    pub fn includes(&self) -> Result<Vec<Include>> {
        let Some(folder) = self.package.folder("include") else {
            return Ok(Vec::new());
        };
        let mut includes: Vec<Include> = Vec::new();
        for folder in Listing::of(folder)?.folders() {
            let files = self.source(&folder.path)?.files;
            let language = (folder.name != "default").then(|| language_id(&folder.name));
            let entry = language
                .as_ref()
                .and_then(|_| self.entry_among(&files, &["__main__", "main"]));
            let include = Include {
                language,
                entry: entry.map(|file| file.name.clone()),
                files,
                submission_name: None,
            };
            if include.language.as_deref() == Some("python") {
                includes.push(Include {
                    language: Some("pypy".into()),
                    ..include.clone()
                });
            }
            includes.push(include);
        }
        Ok(includes)
    }

    /// A file or folder, with the constants filled in.
    pub fn source(&self, path: &Path) -> Result<Source> {
        let mut source = Source::trusted(path)?;
        source.entry = self
            .entry_among(&source.files, &["__main__"])
            .map(|file| file.name.clone());
        for file in source
            .files
            .iter_mut()
            .filter(|_| !self.metadata.constants.is_empty())
        {
            if file.data.size()? <= MAX_SOURCE {
                let text = file.data.read()?;
                let filled = self
                    .metadata
                    .constants
                    .fill(&text)
                    .with_context(|| path.display().to_string())?;
                if filled != text {
                    file.data = filled.into();
                }
            }
        }
        Ok(source)
    }

    /// The files and folders in `folder` that are meant as programs.
    pub fn candidates<'a>(&self, folder: &'a Listing) -> impl Iterator<Item = &'a Entry> {
        let is_header =
            |entry: &Entry| !entry.is_folder && self.languages.is_companion(&entry.path);
        folder
            .entries
            .iter()
            .filter(move |entry| !is_litter(entry) && !is_header(entry))
    }

    fn entry_among<'a>(&self, files: &'a [SourceFile], stems: &[&str]) -> Option<&'a SourceFile> {
        let sources = files
            .iter()
            .filter(|file| self.languages.of_file(&file.name).is_some());
        let has_stem = |file: &SourceFile, stem| {
            file.name
                .file_stem()
                .is_some_and(|own| own.eq_ignore_ascii_case(stem))
        };
        stems
            .iter()
            .find_map(|stem| sources.clone().find(|file| has_stem(file, stem)))
    }

    fn all_in(&self, folder: Option<&Path>) -> Result<Vec<Result<Source>>> {
        let Some(folder) = folder else {
            return Ok(Vec::new());
        };
        let listing = Listing::of(folder)?;
        if listing.files().any(|file| file.is_among(&["build", "run"])) {
            return Ok(vec![self.jury(folder, &[])]);
        }
        let mut headers = Vec::new();
        for file in listing
            .files()
            .filter(|file| self.languages.is_companion(&file.path))
        {
            headers.extend(self.source(&file.path)?.files);
        }
        let is_filled = |entry: &&Entry| {
            Listing::of(&entry.path).map_or(true, |inner| !inner.entries.is_empty())
        };
        Ok(self
            .candidates(&listing)
            .filter(is_filled)
            .map(|entry| self.jury(&entry.path, &headers))
            .collect())
    }

    /// `headers` lie beside it, and serve where it has none of their names.
    fn jury(&self, path: &Path, headers: &[SourceFile]) -> Result<Source> {
        let mut source = self.source(path)?;
        if path.is_dir()
            && source
                .files
                .iter()
                .any(|file| ["build", "run"].map(Path::new).contains(&&*file.name))
        {
            return Ok(Source {
                language: Some("script".into()),
                entry: None,
                ..source
            });
        }
        settle_language(&mut source, self.languages, false)?;
        if source
            .files
            .iter()
            .any(|file| self.languages.of_file(&file.name).is_some())
        {
            let is_new =
                |header: &&SourceFile| source.files.iter().all(|own| own.name != header.name);
            source
                .files
                .extend(headers.iter().filter(is_new).cloned().collect::<Vec<_>>());
        }
        Ok(source)
    }
}

fn is_litter(entry: &Entry) -> bool {
    let (stem, extension) = entry.stem_and_extension();
    let is_note = ["readme", "license", "makefile"]
        .iter()
        .any(|name| stem.eq_ignore_ascii_case(name));
    is_note
        || LITTER.contains(&extension.as_str())
        || entry.name.starts_with('-')
        || entry.name.ends_with('~')
}
