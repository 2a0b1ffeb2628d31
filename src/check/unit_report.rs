//! Reads what a framework for unit tests has reported, in each of the forms that one can use.

use std::collections::HashMap;

use regex_lite::{Captures, Regex};

use crate::config::ResultForm;
use crate::language::{CodePattern, Framework};

/// How much of the start of an output, and again of its end, is searched for results.
const MAX_SEARCHED_BYTES: usize = 256 << 10;
const MAX_TAP_LINES: usize = 10_000;
const MAX_TAP_LINE_BYTES: usize = 1000;

/// Where several are reported for one test, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Listed,
    Passed,
    Skipped,
    Failed,
    Error,
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Empty if the run was of one test.
    pub id: String,
    pub name: String,
    pub status: Status,
    pub message: String,
    pub trace: String,
    pub points: Option<f64>,
    pub hidden: bool,
}

#[derive(Default)]
pub struct UnitReport {
    pub entries: Vec<Entry>,
    /// The share of its points that the test has given itself.
    pub share: Option<f64>,
    /// The run was not ended early, as far as that can be known.
    pub is_complete: bool,
    /// The start and the end of the output, without the adapter's own lines.
    pub printed: String,
}

impl UnitReport {
    /// `token` marks an adapter's lines, and `file` is the text of `{results}`.
    pub fn read(
        framework: &Framework,
        token: &str,
        output: &[u8],
        errors: &str,
        file: &str,
    ) -> Self {
        let mut report = Self::default();
        let output = String::from_utf8_lossy(output);
        let mut pieces = output.split(token);
        let mut printed = pieces.next().unwrap_or_default().to_owned();
        let is_events = framework.results == ResultForm::Events;
        report.is_complete = !is_events && !framework.ends_with_token;
        for piece in pieces {
            let (line, rest) = piece.split_once('\n').unwrap_or((piece, ""));
            if is_events {
                // An event starts with a line break of its own.
                printed.pop();
                report.read_event(line);
            }
            report.is_complete |= !is_events;
            printed += rest;
        }
        if printed.len() > 2 * MAX_SEARCHED_BYTES {
            let ends = [MAX_SEARCHED_BYTES, printed.len() - MAX_SEARCHED_BYTES];
            let [start, end] = ends.map(|offset| printed.floor_char_boundary(offset));
            // TAP has one line for each test, wherever the tested code's own output ends.
            let is_result = |line: &&str| {
                framework.results == ResultForm::Tap
                    && (line.starts_with("ok ") || line.starts_with("not ok "))
            };
            let [start, end] = [start, end].map(|offset| {
                printed[..offset]
                    .rfind('\n')
                    .filter(|own| offset - own < MAX_TAP_LINE_BYTES)
                    .unwrap_or(offset)
            });
            let results = printed[start..end.max(start)]
                .lines()
                .filter(is_result)
                .take(MAX_TAP_LINES);
            let middle = format!("\n…\n{}", Vec::from_iter(results).join("\n"));
            printed.replace_range(start..end.max(start), &middle);
        }
        match framework.results {
            ResultForm::Events => {}
            ResultForm::Lines => report.entries = read_lines(framework, &printed, errors),
            ResultForm::Tap => report.entries = read_tap(&printed),
            ResultForm::JunitXml => report.entries = read_junit(file),
        }
        report.printed = printed;
        report
    }

    /// The worst, and of those the first, that was reported for a test.
    pub fn outcome_of(&self, id: &str) -> Option<&Entry> {
        let own = self
            .entries
            .iter()
            .filter(|entry| entry.id.is_empty() || entry.id == id);
        own.rev()
            .filter(|entry| entry.status != Status::Listed)
            .max_by_key(|entry| entry.status)
    }

    /// An event is a list of `key=value`, with each value in hexadecimal.
    fn read_event(&mut self, line: &str) {
        let pairs = line.split(' ').filter_map(|field| field.split_once('='));
        let fields: HashMap<&str, String> =
            pairs.map(|(key, value)| (key, from_hex(value))).collect();
        let field = |key: &str| fields.get(key).cloned().unwrap_or_default();
        let number = |key: &str| field(key).parse().ok().filter(|own: &f64| own.is_finite());
        let status = match &*field("status") {
            "listed" => Status::Listed,
            "passed" => Status::Passed,
            "skipped" => Status::Skipped,
            "failed" => Status::Failed,
            "error" => Status::Error,
            other => {
                self.is_complete |= other == "done";
                self.share = number("share").or(self.share);
                return;
            }
        };
        self.entries.push(Entry {
            id: field("id"),
            name: field("name"),
            status,
            message: field("message"),
            trace: field("trace"),
            points: number("points").map(|own| own.max(0.0)),
            hidden: field("hidden") == "true",
        });
    }
}

fn from_hex(text: &str) -> String {
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    let bytes = Vec::from_iter(text.as_bytes().chunks(2).filter_map(byte));
    String::from_utf8_lossy(&bytes).into()
}

fn read_lines(framework: &Framework, printed: &str, errors: &str) -> Vec<Entry> {
    let all = format!("{printed}\n{errors}");
    let is_error = framework
        .error
        .as_ref()
        .is_some_and(|own| own.0.is_match(&all));
    let first_group = |found: Captures| {
        found
            .iter()
            .skip(1)
            .flatten()
            .next()
            .map(|own| own.as_str().to_owned())
    };
    let message = framework
        .message
        .as_ref()
        .and_then(|own| first_group(own.0.captures(&all)?));
    let mut entries = Vec::new();
    for (pattern, status) in [
        (&framework.listed, Status::Listed),
        (&framework.passed, Status::Passed),
        (&framework.skipped, Status::Skipped),
        (
            &framework.failed,
            if is_error {
                Status::Error
            } else {
                Status::Failed
            },
        ),
    ] {
        for found in pattern
            .iter()
            .flat_map(|CodePattern(own)| own.captures_iter(printed))
        {
            let group = |name| found.name(name).map(|own| own.as_str().trim().to_owned());
            let id = group("name").unwrap_or_default();
            let own_message = group("message")
                .or(message.clone())
                .filter(|_| status >= Status::Failed);
            let name = framework
                .separator
                .as_ref()
                .map_or(id.clone(), |own| id.replace(own, "/"));
            entries.push(Entry {
                id,
                name,
                status,
                message: own_message.unwrap_or_default(),
                ..Entry::default()
            });
        }
    }
    entries
}

/// Reads the tests at the top level. Those that are indented are their subtests.
fn read_tap(printed: &str) -> Vec<Entry> {
    let pattern = r"(?m)^(not )?ok\b *\d* *-? *((?:\\.|[^#\n])*)(#.*)?((?:\n[ #].*)*)";
    let pattern = Regex::new(pattern).expect("the pattern is valid");
    let entry = |(index, found): (usize, Captures)| {
        let directive = found.get(3).map_or("", |own| own.as_str()).to_lowercase();
        let status = match found.get(1) {
            _ if directive.contains("skip") || directive.contains("todo") => Status::Skipped,
            Some(_) => Status::Failed,
            None => Status::Passed,
        };
        let name = found[2].trim().replace("\\#", "#");
        let name = if name.is_empty() {
            (index + 1).to_string()
        } else {
            name
        };
        let message = found[4].trim().trim_start_matches(['#', ' ']).into();
        Entry {
            id: name.clone(),
            name,
            status,
            message,
            ..Entry::default()
        }
    };
    pattern
        .captures_iter(printed)
        .enumerate()
        .map(entry)
        .collect()
}

fn read_junit(text: &str) -> Vec<Entry> {
    let Ok(document) = roxmltree::Document::parse(text) else {
        return Vec::new();
    };
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    let entry = |case: roxmltree::Node| {
        let kinds = [
            ("error", Status::Error),
            ("failure", Status::Failed),
            ("skipped", Status::Skipped),
        ];
        let child =
            |(tag, status)| Some((case.children().find(|own| own.has_tag_name(tag))?, status));
        let found = kinds.into_iter().find_map(child);
        let is_disabled = case.attribute("status") == Some("notrun");
        let id = case.attribute("name").unwrap_or_default();
        let body = found
            .and_then(|(node, _)| node.text())
            .unwrap_or_default()
            .trim();
        Entry {
            id: id.into(),
            name: id.trim().trim_end_matches("()").into(),
            status: found.map_or(
                if is_disabled {
                    Status::Skipped
                } else {
                    Status::Passed
                },
                |own| own.1,
            ),
            message: found
                .and_then(|(node, _)| node.attribute("message"))
                .unwrap_or(body)
                .into(),
            ..Entry::default()
        }
    };
    cases.map(entry).collect()
}
