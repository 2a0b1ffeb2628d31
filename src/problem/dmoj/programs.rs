//! A DMOJ problem's own programs: bridged checkers and interactors, generators and signature graders.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::store::Store;
use crate::language::Languages;
use crate::model::{Data, Source, SourceFile};
use crate::problem::foreign_code::settle_language;
use crate::problem::node::Node;
use crate::problem::{Include, Problem, Protocol, SetterProgram};

/// DMOJ never buffers an interactor's output, and so many never flush.
const UNBUFFERED_C: &str = "\n#include <stdio.h>\n\
    __attribute__((constructor)) static void grader_unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }\n";
const UNBUFFERED_PYTHON: &str = "import io, os, runpy, sys\n\
    sys.stdout = io.TextIOWrapper(open(1, 'wb', 0), write_through=True)\n\
    runpy.run_path(os.path.join(os.path.dirname(__file__), 'interactor.py'), run_name='__main__')\n";

pub fn checker(table: Node, store: &Store, languages: &Languages) -> Result<SetterProgram> {
    let protocol = protocol(table)?;
    check_arguments(table, "{input_file} {output_file} {answer_file}")?;
    Ok(SetterProgram {
        source: source(table, ["files", "lang"], store, languages)?,
        protocol,
    })
}

pub fn interactor(table: Node, store: &Store, languages: &Languages) -> Result<SetterProgram> {
    let protocol = protocol(table)?;
    let output = if protocol == Protocol::Testlib {
        " {output_file}"
    } else {
        ""
    };
    check_arguments(table, &format!("{{input_file}}{output} {{answer_file}}"))?;
    let mut source = source(table, ["files", "lang"], store, languages)?;
    if let Some(file) = source
        .files
        .iter_mut()
        .find(|file| is_c_family(&file.name, languages))
    {
        file.data = framed("", &file.data, UNBUFFERED_C)?;
    } else if let ([file], None) = (&mut source.files[..], &source.language)
        && file
            .name
            .extension()
            .is_some_and(|extension| extension == "py")
    {
        file.name = "interactor.py".into();
        source.files.push(SourceFile {
            name: "main.py".into(),
            data: Vec::from(UNBUFFERED_PYTHON).into(),
        });
        source.entry = Some("main.py".into());
    }
    Ok(SetterProgram { source, protocol })
}

fn protocol(table: Node) -> Result<Protocol> {
    match table.text("type")?.as_deref() {
        None | Some("default" | "coci") => Ok(Protocol::Dmoj),
        Some("testlib") => Ok(Protocol::Testlib),
        Some(other) => bail!("`type: {other}` is not supported, only default, testlib and coci"),
    }
}

fn check_arguments(table: Node, usual: &str) -> Result<()> {
    let is_usual = table
        .text("args_format_string")?
        .is_none_or(|given| given.trim() == usual);
    ensure!(
        is_usual,
        "an `args_format_string` other than \"{usual}\" is not supported"
    );
    Ok(())
}

/// The program that `table` describes under the keys for its files and its language.
pub fn source(
    table: Node,
    [files, language]: [&str; 2],
    store: &Store,
    languages: &Languages,
) -> Result<Source> {
    let names = table.texts(files)?;
    let first = names
        .first()
        .with_context(|| format!("`{files}` names no file"))?;
    let files = names
        .iter()
        .map(|name| Ok(SourceFile::at(store.path(name)?)))
        .collect::<Result<_>>()?;
    let mut source = Source::new(store.path(first)?.display().to_string(), files);
    source.language = match table.text(language)?.as_deref() {
        Some("PY2" | "PYPY") => Some("python2".into()),
        Some(name) if name.starts_with("CPP") || name.starts_with("CLPP") => Some("cpp".into()),
        _ => None,
    };
    settle_language(&mut source, languages, false)?;
    let mut defines = String::new();
    for flag in table.texts("flags")? {
        match flag
            .strip_prefix("-D")
            .map(|define| define.split_once('=').unwrap_or((define, "1")))
        {
            Some((name, value)) => defines += &format!("#define {name} {value}\n"),
            None if ["-O", "-W", "-std=", "-lm", "-g"]
                .iter()
                .any(|harmless| flag.starts_with(harmless)) => {}
            None => bail!("the compiler flag {flag} is not supported"),
        }
    }
    for file in source
        .files
        .iter_mut()
        .filter(|file| !defines.is_empty() && is_c_family(&file.name, languages))
    {
        file.data = framed(&defines, &file.data, "")?;
    }
    Ok(source)
}

/// The submission is compiled inside a file of ours, which gives it the header and sets its own `main` aside.
pub fn add_signature_grader(problem: &mut Problem, table: Node, store: &Store) -> Result<()> {
    let named = |key| {
        table
            .text(key)?
            .with_context(|| format!("`{key}` names no file"))
    };
    let header = SourceFile::at(store.path(&named("header")?)?);
    let define = "#define SIGNATURE_GRADER 1\n";
    let driver = framed(
        define,
        &Data::File(store.path(&named("entry")?)?.into()),
        "",
    )?;
    let rename = if table.flag("allow_main")? {
        ""
    } else {
        "#define main main_of_the_submission\n"
    };
    let prefix = format!("{define}#include \"{}\"\n{rename}", header.name.display());
    // DMOJ compiles the entry in the submission's language, whatever its extension.
    for language in ["c", "cpp"] {
        let named = |stem: &str| Path::new(stem).with_extension(language);
        let wrapper = format!("{prefix}#include \"submission.inc\"\n").into_bytes();
        let files = vec![
            SourceFile {
                name: named("signature_grader"),
                data: driver.clone(),
            },
            SourceFile {
                name: named("signature_wrapper"),
                data: wrapper.into(),
            },
            header.clone(),
        ];
        let (entry, submission_name) = (
            Some(named("signature_grader")),
            Some("submission.inc".into()),
        );
        problem.includes.push(Include {
            language: Some(language.into()),
            files,
            entry,
            submission_name,
        });
        problem.allowed_languages.push(language.into());
    }
    Ok(())
}

fn is_c_family(name: &Path, languages: &Languages) -> bool {
    languages
        .of_file(name)
        .is_some_and(|language| ["c", "cpp"].contains(&language.id.as_str()))
}

/// C source with lines before and after it, and its own lines numbered as they were.
fn framed(before: &str, source: &Data, after: &str) -> Result<Data> {
    let bytes = source.read()?;
    let own = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    Ok([before.as_bytes(), b"#line 1\n", own, after.as_bytes()]
        .concat()
        .into())
}
