//! Adds to clap's errors the remedies that it cannot know.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, Error};

use crate::text::{is_one_of, one_line};

/// `words` is the command line, with the command just after the program's name.
pub fn with_tip(mut error: Error, grader: &Command, words: &[OsString]) -> Error {
    let command = words.get(1).and_then(|name| grader.find_subcommand(name));
    if let Some(tip) = tip(&error, command) {
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![one_line(&tip).into()]),
        );
    }
    error
}

fn tip(error: &Error, command: Option<&Command>) -> Option<String> {
    if error.kind() == ErrorKind::InvalidSubcommand {
        let word = error.get(ContextKind::InvalidSubcommand)?.to_string();
        if is_one_of(&word, "grade test judge") {
            return Some("the command that grades is `grader run`".into());
        }
        return Path::new(&word)
            .exists()
            .then(|| format!("to grade it, write `grader run {word}`"));
    }
    let has = |long| {
        command.is_some_and(|own| {
            own.get_arguments()
                .any(|flag| flag.get_long() == Some(long))
        })
    };
    let word = error.get(ContextKind::InvalidArg)?.to_string();
    match error.kind() {
        ErrorKind::UnknownArgument if has("problem") && !word.starts_with('-') => {
            Some(format!("to choose a problem, write `-p {word}`"))
        }
        ErrorKind::InvalidValue if has("template") && word.starts_with("--language") => Some(
            "`--template makefile` starts a problem in C, and `--template junit` one in Java"
                .into(),
        ),
        _ => None,
    }
}
