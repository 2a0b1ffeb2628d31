//! Decides whether a Python command can be forked from a waiting interpreter, and what that imports.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::language::{Language, QuickStartKind};
use crate::model::Data;
use crate::sandbox::{Preparation, QuickStart};
use crate::syntax::leading_imports;

/// How much of a program is searched for the imports at its start.
const MAX_SCANNED_BYTES: u64 = 16 << 10;
/// The options of the interpreter that change nothing about how it finds and ends a program.
const SIMPLE_OPTIONS: &[&str] = &["-B", "-E", "-I", "-O", "-OO", "-S", "-s", "-u"];
/// Every interpreter has imported these before it runs a program.
const LOADED_MODULES: &[&str] = &["sys", "os", "os.path"];

/// `command` is one of the language's, with its placeholders. `source` is the script that it runs.
pub fn quick_start_of(
    language: &Language,
    command: &[String],
    source: Option<&Data>,
) -> Option<Arc<QuickStart>> {
    let script_position = script_position(language, command)?;
    let head = source
        .map(|own| own.head(MAX_SCANNED_BYTES))
        .transpose()
        .ok()?;
    let head = String::from_utf8_lossy(head.as_deref().unwrap_or_default());
    let allowed = Vec::from_iter(language.preloadable_modules.split_whitespace());
    let modules = leading_imports(&head, &language.lexical)
        .into_iter()
        .filter(|name| !LOADED_MODULES.contains(&name.as_str()))
        .take_while(|name| allowed.contains(&name.as_str()));
    // In one order, so that more programs share an interpreter.
    let modules = BTreeSet::from_iter(modules).into_iter().collect();
    Some(Arc::new(QuickStart {
        script_position,
        preparation: Preparation::Imports(modules),
    }))
}

/// Whether a waiting interpreter can stand in for this program of the language.
pub fn can_fork(language: &Language, program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program);
    language.quick_start == Some(QuickStartKind::ForkServer) && name.starts_with("python")
}

fn script_position(language: &Language, command: &[String]) -> Option<usize> {
    command.first().filter(|own| can_fork(language, own))?;
    let mut position = 1;
    loop {
        position += match command.get(position)?.as_str() {
            "{main}" | "-c" => return Some(position),
            "-X" if command
                .get(position + 1)?
                .starts_with("int_max_str_digits=") =>
            {
                2
            }
            option if SIMPLE_OPTIONS.contains(&option) => 1,
            _ => return None,
        };
    }
}
