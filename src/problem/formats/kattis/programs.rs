//! Reads a Kattis package's validators, custom grader and included files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::metadata::{Metadata, Version};
use super::names::{has_valid_name, is_valid_name, warn_of_ignored};
use super::python;
use crate::language::SCRIPT;
use crate::model::{Include, MIB, Source, SourceFile};
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::{FolderEntry, FolderListing};
use crate::problem::reader::program_language::{ProgramKind, language_id, resolve_language};
use crate::problem::reader::programs::{add_missing_files, contains_file};
use crate::problem::{MultiPass, Problem, Protocol, SetterProgram, Task};

/// The extensions of what lies among programs but is none: build artifacts, notes and backups.
const NON_PROGRAM_EXTENSIONS: [&str; 16] = [
    "exe", "bin", "out", "o", "class", "pyc", "dsym", "disabled", "bak", "orig", "template", "txt",
    "md", "json", "yaml", "pdf",
];
/// A folder with a script of one of these names is one program, which builds and runs itself.
const SCRIPTS: [&str; 2] = ["build", "run"];
/// A file of more bytes than this is data, and no constants are substituted in it.
const MAX_SOURCE_BYTES: u64 = 4 * MIB;

#[derive(Clone, Copy)]
pub struct ProgramReader<'a> {
    pub context: &'a ReadContext<'a>,
    pub metadata: &'a Metadata,
}

impl ProgramReader<'_> {
    pub fn add_input_validators(self, problem: &mut Problem) -> Result<()> {
        let authoring = &mut problem.authoring;
        for folder in ["input_validators", "input_format_validators"] {
            for program in self.tools_in(folder)? {
                match program {
                    Ok(source) => authoring.validators.push(kattis_program(source)),
                    Err(error) => authoring.skip("an input validator", &error),
                }
            }
        }
        Ok(())
    }

    /// The kind of task, with the output validators as its checkers or its interactor.
    pub fn task(self) -> Result<Task> {
        let path = self.metadata.path.display();
        let sources = self.output_validators()?.into_iter();
        let mut validators: Vec<_> = sources.map(kattis_program).collect();
        let pass = match (self.metadata.is_interactive, validators.len()) {
            (true, 1) => Task::new(Vec::new(), validators.pop()),
            (true, count) => bail!(
                "{path}: an interactive problem needs one output validator, and it has {count}"
            ),
            (false, _) => Task::new(validators, None),
        };
        let Some(max_passes) = self.metadata.max_passes else {
            return Ok(pass);
        };
        if pass.uses_comparison() {
            bail!("{path}: a multi-pass problem needs an output validator");
        }
        let pass = Box::new(pass);
        Ok(Task::MultiPass(MultiPass { pass, max_passes }))
    }

    fn output_validators(self) -> Result<Vec<Source>> {
        let metadata = self.metadata;
        let validators = self.find_output_validators()?;
        let warn = |message| self.context.warn_in(&metadata.path, message);
        if validators.is_empty() {
            if let Some(setting) = &metadata.server_program {
                bail!(
                    "domjudge-problem.ini: `{setting}` names a program on a DOMjudge server, which \
                     is not supported; put it in output_validators/"
                );
            }
            if metadata.validation_is("custom") {
                bail!(
                    "{}: validation is `custom`, but there is no output validator; add it to \
                     output_validators/, or set `validation: default`",
                    metadata.path.display()
                );
            }
            return Ok(Vec::new());
        }
        // A legacy package must ask for its validator. In a modern one, having it is enough.
        let is_requested = metadata.version == Version::Modern
            || metadata.validation_is("custom")
            || metadata.is_interactive_or_multi_pass()
            || self.context.listing.has_folder("output_validator");
        if !is_requested || metadata.validation_is("default") {
            warn("the output validator is not used; set `validation: custom` to use it");
            return Ok(Vec::new());
        }
        validators.into_iter().collect()
    }

    /// The modern `output_validator/` is one program. The legacy `output_validators/` may hold
    /// several.
    fn find_output_validators(self) -> Result<Vec<Result<Source>>> {
        let single = self.context.listing.subfolder("output_validator")?;
        if single.files().any(may_be_program) {
            return Ok(vec![self.tool(&single.path, &[])]);
        }
        let nested = self.tools_in("output_validator")?;
        if nested.is_empty() {
            return self.tools_in("output_validators");
        }
        Ok(nested)
    }

    pub fn grader(self) -> Result<Source> {
        let mut graders = self.tools_in("graders")?;
        let count = graders.len();
        if count != 1 {
            bail!("`grading: custom` needs one program in graders/, and there are {count}");
        }
        graders.remove(0)
    }

    pub fn includes(self) -> Result<Vec<Include>> {
        let mut includes = Vec::new();
        for folder in self.context.listing.subfolder("include")?.folders() {
            let mut include = Include {
                language: None,
                files: self.source(&folder.path)?.files,
                entry: None,
                submission_name: None,
            };
            if folder.name != "default" {
                include.language = Some(language_id(&folder.name));
                let find = |stem| self.source_with_stem(&include.files, stem);
                include.entry = find("__main__").or_else(|| find("main"));
            }
            if include.language.as_deref() == Some("python") {
                let mut for_pypy = include.clone();
                for_pypy.language = Some("pypy".into());
                includes.push(for_pypy);
            }
            includes.push(include);
        }
        Ok(includes)
    }

    /// Reads a file or folder, and substitutes the package's constants in it.
    pub fn source(self, path: &Path) -> Result<Source> {
        let constants = &self.metadata.constants;
        let mut source = Source::read_following_links(path)?;
        if path.is_dir() {
            source.files.retain(|file| {
                file.name
                    .iter()
                    .all(|part| is_valid_name(&part.to_string_lossy()))
            });
        }
        source.entry = self.source_with_stem(&source.files, "__main__");
        for file in &mut source.files {
            if !constants.is_empty() && file.data.size()? <= MAX_SOURCE_BYTES {
                let original = file.data.read()?;
                let text = constants.substitute(&original);
                let text = text.with_context(|| path.display().to_string())?;
                if text != original {
                    file.data = text.into();
                }
            }
        }
        Ok(source)
    }

    /// The files and folders in `folder` that are meant as programs.
    pub fn candidates(self, folder: &FolderListing) -> impl Iterator<Item = &FolderEntry> {
        folder.entries.iter().filter(move |entry| {
            let is_header = !entry.is_folder && self.context.languages.is_header(&entry.path);
            let is_candidate = may_be_program(entry) && !is_header;
            if is_candidate && !has_valid_name(entry) {
                warn_of_ignored(self.context, entry);
            }
            is_candidate && has_valid_name(entry)
        })
    }

    fn source_with_stem(self, files: &[SourceFile], stem: &str) -> Option<PathBuf> {
        let mut names = files.iter().map(|file| &file.name);
        let found = names.find(|name| has_file_stem(name, stem) && self.context.is_source(name));
        found.cloned()
    }

    /// Reads each program in the package's folder of this name, or says why it cannot be used.
    fn tools_in(self, name: &str) -> Result<Vec<Result<Source>>> {
        let folder = self.context.listing.subfolder(name)?;
        if folder.files().any(|file| file.is_named(&SCRIPTS)) {
            return Ok(vec![self.tool(&folder.path, &[])]);
        }
        let headers = self.headers_in(&folder)?;
        let mut tools = Vec::new();
        for entry in self.candidates(&folder) {
            let is_empty =
                FolderListing::of(&entry.path).is_ok_and(|inner| inner.entries.is_empty());
            if !is_empty {
                tools.push(self.tool(&entry.path, &headers));
            }
        }
        Ok(tools)
    }

    fn headers_in(self, folder: &FolderListing) -> Result<Vec<SourceFile>> {
        let mut headers = Vec::new();
        for file in folder.files() {
            if self.context.languages.is_header(&file.path) {
                headers.extend(self.source(&file.path)?.files);
            }
        }
        Ok(headers)
    }

    /// Reads a program that `generators.yaml` calls `name`. It is made of `paths`, of which the
    /// first has the entry point, and of the headers in `folder`.
    pub fn generator(
        self,
        name: &Path,
        paths: &[PathBuf],
        folder: &FolderListing,
    ) -> Result<Source> {
        let mut source = self.tool(&paths[0], &self.headers_in(folder)?)?;
        if paths.len() > 1 && paths[0].is_file() {
            source.entry = paths[0].file_name().map(Into::into);
        }
        for path in &paths[1..] {
            source.overlay(&self.source(path)?.files);
        }
        python::prefer_pypy(&mut source, self.context.languages);
        // A program can see the name of its folder, and may take its seed from that.
        if let (true, Some(own)) = (
            name.is_dir() && source.language.as_deref() == Some("pypy"),
            name.file_name(),
        ) {
            let names = source.files.iter_mut().map(|file| &mut file.name);
            for name in names.chain(&mut source.entry) {
                *name = Path::new(own).join(&name);
            }
        }
        Ok(source)
    }

    /// Reads a validator or grader. It also gets those of the `headers` beside it that it lacks.
    fn tool(self, path: &Path, headers: &[SourceFile]) -> Result<Source> {
        let mut source = self.source(path)?;
        let has_script = |name| contains_file(&source.files, name);
        if path.is_dir() && SCRIPTS.iter().any(has_script) {
            source.language = Some(SCRIPT.into());
            source.entry = None;
            return Ok(source);
        }
        resolve_language(&mut source, ProgramKind::Tool, self.context.languages)?;
        let is_source = |file: &SourceFile| self.context.is_source(&file.name);
        if source.files.iter().any(is_source) {
            add_missing_files(&mut source, headers);
        }
        Ok(source)
    }
}

/// Whether the file's name without its extension is `stem`, in any letter case.
pub fn has_file_stem(path: &Path, stem: &str) -> bool {
    let own = path.file_stem();
    own.is_some_and(|own| own.eq_ignore_ascii_case(stem))
}

fn kattis_program(source: Source) -> SetterProgram {
    SetterProgram::new(source, Protocol::Kattis)
}

fn may_be_program(entry: &FolderEntry) -> bool {
    !entry.has_stem(&["readme", "license", "makefile"])
        && !NON_PROGRAM_EXTENSIONS.contains(&entry.extension().as_str())
        && !entry.name.starts_with('-')
        && !entry.name.ends_with('~')
}
