//! The checks that a student's code uses none, or all, of some names.

use anyhow::{Context, Result};
use object::{Object, ObjectSymbol};

use super::own_code::{CodeFile, build_text, own_code};
use super::subject::{Subject, Violation};
use crate::build::executables;
use crate::judge::scheduler::Worker;
use crate::judge::test_data::TestData;
use crate::judge::unit::program_for;
use crate::syntax::Usage;

pub fn find_missing(
    names: &[String],
    subject: &Subject<'_>,
    worker: &mut Worker,
) -> Result<Option<Violation>> {
    let files = own_code(subject, subject.built_plan(worker)?)?;
    let usages = usages(&files)?;
    let is_used = |name: &&String| {
        usages
            .iter()
            .any(|(file, usage)| file.is_used && usage.first_line_of(name).is_some())
    };
    let missing = Vec::from_iter(
        names
            .iter()
            .filter(|name| !is_used(name))
            .map(|name| format!("`{name}`")),
    );
    let message = format!("the code does not use {}", missing.join(" or "));
    Ok((!missing.is_empty()).then(|| Violation::new(message)))
}

pub fn find_forbidden(
    names: &[String],
    subject: &Subject<'_>,
    worker: &mut Worker,
) -> Result<Option<Violation>> {
    let plan = subject.built_plan(worker)?;
    let files = own_code(subject, plan)?;
    let usages = usages(&files)?;
    for name in names {
        for (file, usage) in usages.iter().filter(|(file, _)| file.is_used) {
            if let Some(line) = usage.first_line_of(name) {
                let file = file.name.display();
                let message = format!("{file} line {line} uses `{name}`, which is forbidden");
                return Ok(Some(Violation::new(message)));
            }
        }
    }
    if plan.toolchain.language.header_extensions.is_empty() {
        return Ok(None);
    }
    // A symbol alone proves nothing: the compiler, a library's header or the teacher's driver may
    // have put it there. So symbols only confirm what the student's files give cause to suspect.
    let build_text = build_text(subject, plan)?;
    let is_suspected = |name: &&String| {
        let is_hidden = |(file, usage): &(&CodeFile, Usage)| {
            let has_assembly = ["asm", "__asm", "__asm__"]
                .iter()
                .any(|own| usage.first_line_of(own).is_some());
            usage.may_spell(name)
                || usage.first_line_of(name).is_some()
                || usage.first_line_of(&format!("__builtin_{name}")).is_some()
                || (has_assembly && file.text.contains(*name))
        };
        let is_macro_value = |word: &str| {
            let definition = word
                .split_once("-D")
                .and_then(|(_, own)| own.split_once('='));
            definition.is_some_and(|(_, value)| value.trim_matches(['"', '\'', ')']) == **name)
        };
        build_text.split_whitespace().any(is_macro_value) || usages.iter().any(is_hidden)
    };
    let suspects = Vec::from_iter(names.iter().filter(is_suspected));
    if suspects.is_empty() {
        return Ok(None);
    }
    let symbols = linked_symbols(subject, worker)?;
    let is_linked = |name: &&String| symbols.iter().any(|symbol| stands_for(symbol, name));
    let message = |name| format!("the built program calls `{name}`, which is forbidden");
    Ok(suspects
        .into_iter()
        .find(is_linked)
        .map(|name| Violation::new(message(name))))
}

fn usages<'a>(files: &'a [CodeFile<'a>]) -> Result<Vec<(&'a CodeFile<'a>, Usage<'a>)>> {
    files
        .first()
        .context("the submission has no source code in a known language to check")?;
    let usage = |file: &'a CodeFile| (file, Usage::new(&file.text, &file.language.lexical));
    Ok(files.iter().map(usage).collect())
}

/// The symbols of the program that the tests run, from a build that keeps every call.
fn linked_symbols(subject: &Subject<'_>, worker: &mut Worker) -> Result<Vec<String>> {
    let program = subject.rebuild(worker, |language| {
        language.debug_flags.clone().unwrap_or_default()
    })??;
    let TestData { judge, problem, .. } = subject.data;
    // Code that is no program is linked only with a test.
    let program = match problem
        .tests
        .first()
        .filter(|_| problem.solution_rules().library.is_some())
    {
        Some(test) => program_for(judge, worker, problem, &program, test)?.into_owned(),
        None => program,
    };
    let mut executables = executables(&program)?;
    let run = program.project.iter().flat_map(|project| &project.run);
    if let Some(started) = run.flat_map(|line| line.split_whitespace()).next()
        && let Some(own) = executables
            .iter()
            .find(|own| own.ends_with(started.trim_start_matches("./")))
    {
        executables = vec![own.clone()];
    }
    let mut names = Vec::new();
    for path in executables {
        let bytes = std::fs::read(path)?;
        let file = object::File::parse(&*bytes).context("cannot read the built program")?;
        let symbols = file.symbols().chain(file.dynamic_symbols());
        names.extend(symbols.filter_map(|symbol| symbol.name().ok().map(String::from)));
    }
    Ok(names)
}

/// The C library renames some functions, and C++ writes the length of a name before it.
fn stands_for(symbol: &str, name: &str) -> bool {
    let plain = symbol.split('@').next().unwrap_or_default();
    let plain = plain
        .trim_start_matches("__isoc99_")
        .trim_start_matches("__isoc23_");
    let mangled = format!("{}{name}", name.len());
    let starts_part = |(start, _)| !symbol[..start].ends_with(|c: char| c.is_ascii_digit());
    plain == name || (symbol.starts_with("_Z") && symbol.match_indices(&mangled).any(starts_part))
}
