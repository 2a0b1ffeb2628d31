//! Reads a DMOJ problem's bridged checkers, interactors, generators and signature graders.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::files::PackageFiles;
use crate::language::Languages;
use crate::model::{Data, Include, Source, SourceFile};
use crate::problem::reader::program_language::{PYTHON_2, ProgramKind, resolve_language};
use crate::problem::reader::programs::{is_python, source_file};
use crate::problem::reader::yaml_table::YamlTable;
use crate::problem::{Problem, Protocol, SetterProgram};

/// Appended to an interactor in C or C++, this turns off the buffering of its output.
const UNBUFFERED_C: &str = "\n#include <stdio.h>\n\
    __attribute__((constructor)) static void grader_unbuffer(void) \
    { setvbuf(stdout, NULL, _IONBF, 0); }\n";
/// Runs an interactor in Python with the buffering of its output turned off.
const UNBUFFERED_PYTHON: &str = "import io, os, runpy, sys\n\
    sys.stdout = io.TextIOWrapper(open(1, 'wb', 0), write_through=True)\n\
    runpy.run_path(os.path.join(os.path.dirname(__file__), 'interactor.py'), \
    run_name='__main__')\n";
/// How the compiler flags start that can be dropped without changing what a program does.
const IGNORED_FLAGS: [&str; 5] = ["-O", "-W", "-std=", "-lm", "-g"];

#[derive(Clone, Copy)]
pub struct ProgramReader<'a> {
    pub files: &'a PackageFiles,
    pub languages: &'a Languages,
}

impl ProgramReader<'_> {
    pub fn checker(self, table: YamlTable) -> Result<SetterProgram> {
        let protocol = protocol(table)?;
        check_argument_format(table, "{input_file} {output_file} {answer_file}")?;
        let source = self.source(table, "files", "lang")?;
        Ok(SetterProgram { source, protocol })
    }

    pub fn interactor(self, table: YamlTable) -> Result<SetterProgram> {
        let protocol = protocol(table)?;
        let arguments = match protocol {
            Protocol::Testlib => "{input_file} {output_file} {answer_file}",
            _ => "{input_file} {answer_file}",
        };
        check_argument_format(table, arguments)?;
        let mut source = self.source(table, "files", "lang")?;
        // DMOJ never buffers an interactor's output, so many interactors never flush.
        if let Some(file) = source.files.iter_mut().find(|file| self.is_c_or_cpp(file)) {
            file.data = wrap_c_source("", &file.data, UNBUFFERED_C)?;
        } else if let ([file], None) = (&mut source.files[..], &source.language)
            && is_python(&file.name)
        {
            file.name = "interactor.py".into();
            let launcher = source_file("main.py", Vec::from(UNBUFFERED_PYTHON));
            source.entry = Some(launcher.name.clone());
            source.files.push(launcher);
        }
        Ok(SetterProgram { source, protocol })
    }

    pub fn generator(self, table: YamlTable) -> Result<Source> {
        self.source(table, "source", "language")
    }

    /// The submission is compiled inside a wrapper file, which includes the problem's header and
    /// renames the submission's own `main`.
    pub fn add_signature_grader(self, table: YamlTable, problem: &mut Problem) -> Result<()> {
        let file_name = |key| {
            let name = table.text(key)?;
            name.with_context(|| format!("`{key}` names no file"))
        };
        let header = SourceFile::at(self.files.path(&file_name("header")?)?);
        let define = "#define SIGNATURE_GRADER 1\n";
        let driver = wrap_c_source(define, &self.files.data(&file_name("entry")?)?, "")?;
        let mut wrapper = format!("{define}#include \"{}\"\n", header.name.display());
        if !table.flag("allow_main")? {
            wrapper += "#define main main_of_the_submission\n";
        }
        wrapper += "#include \"submission.inc\"\n";
        // DMOJ compiles the entry in the submission's language, whatever its extension.
        for language in ["c", "cpp"] {
            let named = |stem: &str| Path::new(stem).with_extension(language);
            problem.includes.push(Include {
                language: Some(language.into()),
                files: vec![
                    source_file(named("signature_grader"), driver.clone()),
                    source_file(named("signature_wrapper"), wrapper.clone().into_bytes()),
                    header.clone(),
                ],
                entry: Some(named("signature_grader")),
                submission_name: Some("submission.inc".into()),
            });
            problem.supported_languages.push(language.into());
        }
        Ok(())
    }

    /// The program whose files and language `table` gives under these keys.
    fn source(self, table: YamlTable, files_key: &str, language_key: &str) -> Result<Source> {
        let names = table.texts(files_key)?;
        let Some(first) = names.first() else {
            bail!("`{files_key}` names no file");
        };
        let mut source = Source::new(self.files.path(first)?.display().to_string(), Vec::new());
        for name in &names {
            source.files.push(SourceFile::at(self.files.path(name)?));
        }
        source.language = match table.text(language_key)?.as_deref() {
            Some("PY2" | "PYPY") => Some(PYTHON_2.into()),
            Some(name) if name.starts_with("CPP") || name.starts_with("CLPP") => Some("cpp".into()),
            _ => None,
        };
        resolve_language(&mut source, ProgramKind::Tool, self.languages)?;
        let defines = defines_for(&table.texts("flags")?)?;
        for file in &mut source.files {
            if !defines.is_empty() && self.is_c_or_cpp(file) {
                file.data = wrap_c_source(&defines, &file.data, "")?;
            }
        }
        Ok(source)
    }

    fn is_c_or_cpp(self, file: &SourceFile) -> bool {
        let language = self.languages.of_file(&file.name);
        language.is_some_and(|language| language.id == "c" || language.id == "cpp")
    }
}

fn protocol(table: YamlTable) -> Result<Protocol> {
    match table.text("type")?.as_deref() {
        None | Some("default" | "coci") => Ok(Protocol::Dmoj),
        Some("testlib") => Ok(Protocol::Testlib),
        Some(other) => bail!("`type: {other}` is not supported, only default, testlib and coci"),
    }
}

fn check_argument_format(table: YamlTable, supported: &str) -> Result<()> {
    let given = table.text("args_format_string")?;
    if given.is_some_and(|given| given.trim() != supported) {
        bail!("an `args_format_string` other than \"{supported}\" is not supported");
    }
    Ok(())
}

/// The `#define` lines that do what the `-D` flags would.
fn defines_for(flags: &[String]) -> Result<String> {
    let mut defines = String::new();
    for flag in flags {
        if let Some(definition) = flag.strip_prefix("-D") {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            defines += &format!("#define {name} {value}\n");
        } else if !IGNORED_FLAGS.iter().any(|prefix| flag.starts_with(prefix)) {
            bail!("the compiler flag {flag} is not supported");
        }
    }
    Ok(defines)
}

/// Puts lines before and after a C source. Its own lines keep their numbers in diagnostics.
fn wrap_c_source(before: &str, source: &Data, after: &str) -> Result<Data> {
    let bytes = source.read()?;
    let code = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let parts = [before.as_bytes(), b"#line 1\n", code, after.as_bytes()];
    Ok(parts.concat().into())
}
