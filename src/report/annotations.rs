//! Writes the workflow commands by which GitHub Actions marks failures on the submitted files.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::redact;
use super::terminal::escape_ci_commands;
use super::wording::{failure_reason, non_blank, verdict_name};
use crate::results::{Document, SubmissionResult, Verdict};
use crate::text::{printable, shorten};

/// The most annotations of one kind that GitHub shows for a step.
const MAX_ANNOTATIONS: usize = 10;
/// The most characters in the message of an annotation.
const MAX_MESSAGE_CHARS: usize = 2_000;
/// Matches a file and a line as `a.c:7` (gcc, javac, rustc and Go), as `"a.py", line 7` (Python)
/// and as `a.cs(7` (C#).
const LOCATION_PATTERN: &str = r#"([^\s:"(]+\.\w+)(?::|", line |\()(\d+)"#;

/// Turns a result's path into the path from the top of the repository.
type ToRepositoryPath<'a> = &'a dyn Fn(&Path) -> PathBuf;

#[derive(Debug, PartialEq)]
struct ErrorLocation {
    file: PathBuf,
    line: String,
}

/// The commands, with one line for each failure. If there are too many, the last counts the rest.
pub fn annotations(document: &Document, to_repository_path: ToRepositoryPath) -> String {
    let results = document.results.iter();
    let failures: Vec<_> = results.filter(|result| result.needs_attention()).collect();
    let total = failures.len() + document.findings().count();
    let shown = MAX_ANNOTATIONS - usize::from(total > MAX_ANNOTATIONS);
    let mut commands = String::new();
    for result in failures.iter().take(shown) {
        commands += &annotation(&redact::for_ci(result, document), to_repository_path);
    }
    let remaining = shown.saturating_sub(failures.len());
    for finding in document.findings().take(remaining) {
        commands += &format!("::error::{}\n", escape_message(&finding.to_string()));
    }
    if total > shown {
        let more = total - shown;
        commands += &format!("::error::{more} more failures are in the report\n");
    }
    commands
}

fn annotation(result: &SubmissionResult, to_repository_path: ToRepositoryPath) -> String {
    let is_compile_error = result.verdict == Verdict::Ce;
    let message = match non_blank(&result.message) {
        Some(message) if is_compile_error || result.is_solution() => message.into(),
        _ => failure_reason(result),
    };
    let mut properties = Vec::new();
    if let Some(path) = &result.path {
        let mut file = PathBuf::from(path);
        let mut line = None;
        if is_compile_error && let Some(location) = error_location(&message) {
            // A folder's files keep their names; a single file may be renamed for the compiler.
            if file.extension().is_none() {
                file.push(location.file);
            }
            line = Some(property("line", &location.line));
        }
        let file = to_repository_path(&file);
        properties.push(property("file", &file.to_string_lossy()));
        properties.extend(line);
    }
    let verdict = verdict_name(result.verdict);
    let title = format!("{}, {}: {verdict}", result.student, result.problem);
    properties.push(property("title", &title));
    let message = escape_message(&message);
    format!("::error {}::{message}\n", properties.join(","))
}

/// The location of a compiler's first error, or else the first location in its message. Absolute
/// paths are system headers, and are skipped.
fn error_location(message: &str) -> Option<ErrorLocation> {
    let pattern = Regex::new(LOCATION_PATTERN).ok()?;
    let from_first_error = message.lines().skip_while(|line| !line.contains("error"));
    let captures = from_first_error
        .chain(message.lines())
        .filter_map(|line| pattern.captures(line))
        .find(|captures| !captures[1].starts_with('/'))?;
    Some(ErrorLocation {
        file: captures[1].trim_start_matches("./").into(),
        line: captures[2].into(),
    })
}

fn property(name: &str, value: &str) -> String {
    let value = escape(value).replace(':', "%3A").replace(',', "%2C");
    format!("{name}={value}")
}

fn escape_message(message: &str) -> String {
    escape(&shorten(message, MAX_MESSAGE_CHARS))
}

/// The runner echoes a message with its line breaks, so no line of it may be a command either.
fn escape(text: &str) -> String {
    let escape_line = |line| escape_ci_commands(line).replace('%', "%25");
    let text = printable(text);
    let lines: Vec<String> = text.split('\n').map(escape_line).collect();
    lines.join("%0A")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{class, class_with_special_characters, document, graded};

    #[test]
    fn a_compile_error_is_marked_on_its_line() {
        let mut class = class();
        class.results[2].path = Some("submissions/bo/maze".into());
        let commands = annotations(&class, &|path| Path::new("course").join(path));
        let expected = "::error file=course/submissions/bo/maze/maze.c,line=3,\
                        title=bo%2C maze%3A compile error\
                        ::maze.c: In function 'main':%0Amaze.c:3:5: error: expected ';'";
        assert_eq!(commands.lines().nth(1), Some(expected));
    }

    #[test]
    fn the_tenth_annotation_counts_the_failures_that_github_would_hide() {
        let lines = |count: usize| {
            let failure = |number| graded(&format!("s{number}"), "sum", &[Verdict::Wa]);
            let text = annotations(&document((0..count).map(failure)), &Path::to_path_buf);
            Vec::from_iter(text.lines().map(String::from))
        };
        assert!(lines(10).len() == 10 && lines(10)[9].contains("s9"));
        assert_eq!(
            lines(11)[9..],
            ["::error::2 more failures are in the report"]
        );
    }

    #[test]
    fn the_location_is_found_in_each_compilers_message() {
        let messages = [
            "a.c:1:1: warning: unused\na.c:7:1: error: no",
            "error[E0425]: no\n --> a.c:7:5",
            "  File \"a.c\", line 7\nSyntaxError: no",
            "a.c(7,2): error CS1002",
            "# main\n./a.c:7:2: undefined: x",
        ];
        for message in messages {
            let expected = ErrorLocation {
                file: "a.c".into(),
                line: "7".into(),
            };
            assert_eq!(error_location(message), Some(expected));
        }
    }

    #[test]
    fn there_is_one_command_for_each_failure_whatever_is_printed() {
        let text = annotations(&class_with_special_characters(), &Path::to_path_buf);
        let lines: Vec<&str> = text.split_terminator(['\r', '\n']).collect();
        assert_eq!(lines.len(), 4, "{text}");
        assert!(lines.iter().all(|line| line.starts_with("::error title=")));
        assert!(!text.contains("##[") && !text.contains("%0A::"), "{text}");
    }
}
