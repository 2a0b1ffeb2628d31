//! Finds the programs that a `sh` command calls. It is no parser: where in doubt, it finds none.

use regex_lite::Regex;

/// The words that may stand before the name of a program.
const PREFIXES: &str = "! if then elif else while until do exec";
/// The words that the shell itself handles, and that no system has as a program.
const BUILTINS: &str = "alias break cd command continue done esac eval exit export fi for getopts \
    hash local read readonly return set shift times trap type ulimit umask unalias unset wait";
const BASH_ONLY: &str = "[[ declare mapfile popd pushd shopt source";
/// Escapes, quoted text, comments, arithmetic, and redirections that hold a separator.
const OPAQUE_TEXT: &str = r#"\\.|'[^']*'|"(\\.|[^"\\])*"|(^|\s)#.*|\$\(\([^)]*\)\)|[<>][&|]"#;

/// Every run of characters that could be the name or the pattern of a file. It serves for build
/// files too.
pub fn file_words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| !c.is_alphanumeric() && !"_-+./*%".contains(c);
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The names that `command` starts as programs, and that the shell must find in `PATH`.
pub fn called_programs(command: &str) -> Vec<String> {
    let mut names = command_words(command);
    names.retain(|name| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && !name.contains(|c: char| !c.is_ascii_alphanumeric() && !"_-+.".contains(c))
            && !is_in(name, BUILTINS)
    });
    names
}

/// The first command in `command` that bash has and `sh` lacks.
pub fn bash_only_command(command: &str) -> Option<String> {
    command_words(command)
        .into_iter()
        .find(|word| is_in(word, BASH_ONLY))
}

/// The first word of each simple command, unless it calls a function.
fn command_words(command: &str) -> Vec<String> {
    let opaque = Regex::new(OPAQUE_TEXT).expect("the pattern is valid");
    let joined = command.replace("\\\n", " ").replace("{ ", "; ");
    let code = opaque.replace_all(&joined, "?");
    // The lines of a here-document and the patterns of `case` would look like commands.
    let end = ["<<", "case "].iter().filter_map(|start| code.find(start));
    let code = &code[..end.min().unwrap_or(code.len())];
    let without_spaces = code.replace(' ', "");
    let first_words = code
        .split([';', '&', '|', '\n', '('])
        .filter_map(|simple_command| {
            let mut words = simple_command.split_whitespace();
            words.find(|word| !is_in(word, PREFIXES) && !word.contains('='))
        });
    let names = first_words.map(|word| word.trim_end_matches(')'));
    names
        .filter(|name| !without_spaces.contains(&format!("{name}()")))
        .map(Into::into)
        .collect()
}

fn is_in(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|own| own == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_shell_must_look_up_is_a_program() {
        for (command, expected) in [
            ("cd build && CC=clang cmake .. 2>&1 | tee log", "cmake tee"),
            ("echo 'a; b' \"c | d\" $(wc -l < t) # e; f", "echo wc"),
            ("for i in a b; do ./calc $((i | 1)); done; $X", ""),
            ("f() { sort; }\nif f; then exit; fi", "sort"),
            ("cat <<END\nadd 1\nEND", "cat"),
            ("make \\\n all", "make"),
        ] {
            assert_eq!(called_programs(command).join(" "), expected, "{command}");
        }
    }
}
