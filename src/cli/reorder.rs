//! Reorders the command line for clap, so that flags may come before the command and `run` may be
//! left out.

use std::ffi::OsString;

use clap::Command;

/// Moves the command to just after the program's name, or inserts `run` there.
pub fn with_command_first(grader: &Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let mut index = 1;
    while let Some(word) = words.get(index) {
        match &*word.to_string_lossy() {
            "-h" | "--help" | "-V" | "--version" if index == 1 => return words,
            "--" => break,
            flag if flag.starts_with('-') => index += if takes_value(grader, flag) { 2 } else { 1 },
            // A path is something to grade.
            path if grader.find_subcommand(path).is_none() && path.contains(['/', '.']) => break,
            // Any other word is taken for a command, so that clap can correct its spelling.
            _ => {
                words[1..=index].rotate_right(1);
                return words;
            }
        }
    }
    words.insert(words.len().min(1), "run".into());
    words
}

/// Whether, in any command, `word` is a flag whose value is the next word.
fn takes_value(grader: &Command, word: &str) -> bool {
    let mut flags = grader.get_subcommands().flat_map(Command::get_arguments);
    flags.any(|flag| {
        let long = flag.get_long().map(|name| format!("--{name}"));
        let short = flag.get_short().map(|name| format!("-{name}"));
        flag.get_action().takes_values() && [long, short].contains(&Some(word.into()))
    })
}
