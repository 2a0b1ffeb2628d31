//! Lets flags stand before the command, and the command be left out.

use std::ffi::OsString;

/// Moves the command to the front, or puts `run` there.
pub fn with_command_first(grader: &clap::Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let flags = || {
        grader
            .get_subcommands()
            .flat_map(clap::Command::get_arguments)
    };
    let takes_next = |word: &str| {
        flags()
            .filter(|flag| flag.get_action().takes_values())
            .any(|flag| {
                flag.get_long()
                    .is_some_and(|long| word.strip_prefix("--") == Some(long))
                    || flag
                        .get_short()
                        .is_some_and(|short| word == format!("-{short}"))
            })
    };
    let mut at = 1;
    while let Some(word) = words.get(at).map(|word| word.to_string_lossy()) {
        match &*word {
            "-h" | "--help" | "-V" | "--version" if at == 1 => return words,
            "--" => break,
            flag if flag.starts_with('-') => at += if takes_next(flag) { 2 } else { 1 },
            // A path is what to grade. Any other word goes to clap, which suggests the command that was meant.
            other if grader.find_subcommand(other).is_none() && other.contains(['/', '.']) => break,
            _ => {
                words[1..=at].rotate_right(1);
                return words;
            }
        }
    }
    words.insert(words.len().min(1), "run".into());
    words
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_command_is_found_among_flags_and_their_values() {
        let arranged = |line: &str| {
            let words = super::with_command_first(
                &crate::cli::Command::command(),
                line.split(' ').map(Into::into).collect(),
            );
            words.join(" ".as_ref())
        };
        assert_eq!(
            arranged("grader -C list --no-cache show a b"),
            "grader show -C list --no-cache a b"
        );
        assert_eq!(arranged("grader -p list"), "grader run -p list");
        assert_eq!(arranged("grader week1.zip"), "grader run week1.zip");
        assert_eq!(arranged("grader --help"), "grader --help");
    }
}
