//! Workflow commands by which GitHub Actions marks failures on the files.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::hidden;
use super::terminal::defuse;
use super::wording::{filled, meaning, reason};
use crate::results::{Document, SubmissionResult, Verdict};
use crate::text::{printable, shorten};

/// GitHub shows no more than this for a job.
const MOST: usize = 50;
const MAX_MESSAGE: usize = 2_000;
/// A file and a line, as gcc, javac, rustc and Go write them, as Python does, and as the C# compiler does.
const PLACE: &str = r#"([^\s:"(]+\.\w+)(?::|", line |\()(\d+)"#;

/// One line for each failure. `locate` gives a result's path as it is from the top of the repository.
pub fn annotations(document: &Document, locate: &dyn Fn(&Path) -> PathBuf) -> String {
    let failures: Vec<&SubmissionResult> = document
        .results
        .iter()
        .filter(|result| result.needs_attention())
        .collect();
    let results = failures
        .iter()
        .map(|result| annotation(&hidden::for_ci(result, document), locate));
    let findings = document
        .findings()
        .map(|finding| shorten(&finding.to_string(), MAX_MESSAGE));
    let mut lines: String = results
        .chain(findings.map(|text| format!("::error::{}\n", data(&text))))
        .take(MOST)
        .collect();
    if let more @ 1.. = (failures.len() + document.findings().count()).saturating_sub(MOST) {
        lines += &format!("::notice::{more} more failures are in the report\n");
    }
    lines
}

fn annotation(result: &SubmissionResult, locate: &dyn Fn(&Path) -> PathBuf) -> String {
    let whole_message = filled(&result.message)
        .filter(|_| result.verdict == Verdict::Ce || result.as_expected.is_some());
    let message = whole_message.map_or_else(|| reason(result), Into::into);
    let mut properties = Vec::new();
    if let Some(path) = &result.path {
        let place = (result.verdict == Verdict::Ce)
            .then(|| place(&message))
            .flatten();
        let file = place
            .as_ref()
            .map_or(path.into(), |(name, _)| file_named(path.as_ref(), name));
        properties.push(("file", locate(&file).display().to_string()));
        properties.extend(place.map(|(_, line)| ("line", line)));
    }
    properties.push((
        "title",
        format!(
            "{}, {}: {}",
            result.student,
            result.problem,
            meaning(result.verdict)
        ),
    ));
    let property = |(name, value): &(&str, String)| {
        format!(
            "{name}={}",
            data(value).replace(':', "%3A").replace(',', "%2C")
        )
    };
    let properties = properties
        .iter()
        .map(property)
        .collect::<Vec<_>>()
        .join(",");
    format!(
        "::error {properties}::{}\n",
        data(&shorten(&message, MAX_MESSAGE))
    )
}

/// Of the first error, or failing that the first place named at all. Warnings and system headers are passed over.
fn place(message: &str) -> Option<(PathBuf, String)> {
    let pattern = Regex::new(PLACE).ok()?;
    let from_error = message.lines().skip_while(|line| !line.contains("error"));
    let mut places = from_error
        .chain(message.lines())
        .filter_map(|line| pattern.captures(line));
    let found = places.find(|found| !found[1].starts_with('/'))?;
    Some((found[1].trim_start_matches("./").into(), found[2].into()))
}

/// A lone source may have been renamed for the compiler; a folder's files keep their names.
fn file_named(submission: &Path, name: &Path) -> PathBuf {
    if submission.extension().is_some() {
        submission.into()
    } else {
        submission.join(name)
    }
}

/// The runner echoes the message with its line breaks, so each line is defused too.
fn data(text: &str) -> String {
    printable(text)
        .split('\n')
        .map(|line| defuse(line).replace('%', "%25"))
        .collect::<Vec<_>>()
        .join("%0A")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{awkward_class, class};

    #[test]
    fn a_compile_error_is_marked_on_its_line() {
        let mut class = class();
        class.results[2].path = Some("submissions/bo/maze".into());
        let expected = "::error file=course/submissions/bo/maze/maze.c,line=3,title=bo%2C maze%3A compile error\
                        ::maze.c: In function 'main':%0Amaze.c:3:5: error: expected ';'";
        assert_eq!(
            annotations(&class, &|path| Path::new("course").join(path))
                .lines()
                .nth(1),
            Some(expected)
        );
    }

    #[test]
    fn each_compiler_names_its_place() {
        let messages = [
            "a.c:1:1: warning: unused\na.c:7:1: error: no",
            "error[E0425]: no\n --> a.c:7:5",
            "  File \"a.c\", line 7\nSyntaxError: no",
            "a.c(7,2): error CS1002",
            "# main\n./a.c:7:2: undefined: x",
        ];
        assert!(
            messages
                .iter()
                .all(|message| place(message) == Some(("a.c".into(), "7".into())))
        );
    }

    #[test]
    fn there_is_one_command_for_each_failure_whatever_is_printed() {
        let text = annotations(&awkward_class(), &Path::to_path_buf);
        let lines: Vec<&str> = text.split_terminator(['\r', '\n']).collect();
        assert!(
            lines.len() == 4 && lines.iter().all(|line| line.starts_with("::error title=")),
            "{text}"
        );
        assert!(!text.contains("##[") && !text.contains("%0A::"), "{text}");
    }
}
