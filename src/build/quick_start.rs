//! Decides whether a Python command can be forked from a waiting interpreter, and what that imports.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::language::{Language, QuickStartKind};
use crate::model::Data;
use crate::sandbox::QuickStart;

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
    let modules = leading_imports(&head)
        .into_iter()
        .filter(|name| !LOADED_MODULES.contains(name))
        .take_while(|name| allowed.contains(name));
    Some(Arc::new(QuickStart {
        script_position,
        // In one order, so that more programs share an interpreter.
        modules: BTreeSet::from_iter(modules)
            .into_iter()
            .map(Into::into)
            .collect(),
        files: Vec::new(),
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

/// The modules that a program imports before it does anything else. Once it has run a statement of
/// its own, it may have changed what an import does.
fn leading_imports(source: &str) -> Vec<&str> {
    let mut modules = Vec::new();
    let mut rest = source.trim_start_matches('\u{feff}');
    loop {
        rest = rest.trim_start();
        let line = rest.lines().next().unwrap_or_default();
        let statement = line.split(['#', ';']).next().unwrap_or_default();
        let after = |end: &str, from: usize| Some(from + rest[from..].find(end)? + end.len());
        let length = match statement.split_once([' ', '\t']) {
            _ if line.starts_with('#') => Some(line.len()),
            _ if line.starts_with("\"\"\"") || line.starts_with("'''") => after(&line[..3], 3),
            Some(("import", names)) => {
                modules.extend(
                    names
                        .split(',')
                        .filter_map(|own| own.split_whitespace().next()),
                );
                Some(statement.len())
            }
            Some(("from", names)) => {
                modules.extend(names.split_whitespace().next());
                match statement.contains('(') {
                    true => after(")", 0),
                    false => Some(statement.len()),
                }
            }
            _ => None,
        };
        let Some(length) = length else { return modules };
        rest = rest[length..].trim_start_matches(';');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_imports_before_any_other_statement_count() {
        for (source, expected) in [
            (
                "#!x\n\"\"\"import a\n\"\"\"\r\nimport b as c, d.e # f\nfrom g import h",
                "b d.e g",
            ),
            (
                "from a import (b,\n  c)\nimport d; import e; x = 1; import f",
                "a d e",
            ),
            ("import os\nos.environ['A'] = '1'\nimport numpy", "os"),
            ("try:\n  import a\nexcept: pass", ""),
            ("\"\"\"unclosed\nimport a", ""),
            ("", ""),
        ] {
            assert_eq!(leading_imports(source).join(" "), expected, "{source}");
        }
    }
}
