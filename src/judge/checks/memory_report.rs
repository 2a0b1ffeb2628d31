//! Reads the reports that valgrind and AddressSanitizer leave in a working folder. A program could
//! have written them, so only a known kind of error and the name of a source are taken from them.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;

use super::subject::{Subject, file_called};
use crate::build::BuildPlan;
use crate::model::MIB;
use crate::sandbox::open_untrusted;

pub const REPORT_PREFIX: &str = ".grader-memory-";
const MAX_REPORTS: usize = 1000;

/// The kinds of error, as valgrind's XML or AddressSanitizer names them. An uninitialised byte that
/// is passed to the kernel is left out, since the padding of any struct is one.
const KINDS: [(&str, &str); 16] = [
    ("Leak_DefinitelyLost", "a leak of memory that was allocated"),
    ("InvalidRead", "an invalid read"),
    ("InvalidWrite", "an invalid write"),
    ("InvalidJump", "a jump to an invalid address"),
    ("InvalidFree", "an invalid free"),
    ("MismatchedFree", "a mismatched free or delete"),
    ("Overlap", "a copy between overlapping blocks"),
    ("UninitCondition", "a use of an uninitialised value"),
    ("UninitValue", "a use of an uninitialised value"),
    (
        "stack-buffer-overflow",
        "an invalid access past a local array",
    ),
    (
        "stack-buffer-underflow",
        "an invalid access before a local array",
    ),
    (
        "dynamic-stack-buffer-overflow",
        "an invalid access past a local array",
    ),
    (
        "global-buffer-overflow",
        "an invalid access past a global array",
    ),
    (
        "heap-buffer-overflow",
        "an invalid access past an allocated block",
    ),
    (
        "stack-use-after-scope",
        "an invalid access to a variable whose block has ended",
    ),
    (
        "stack-use-after-return",
        "an invalid access to a variable whose function has returned",
    ),
];

#[derive(Default)]
pub struct Reports {
    pub error: Option<MemoryError>,
    /// Valgrind has started the program, and has seen it end.
    pub has_started: bool,
    pub has_finished: bool,
}

pub struct MemoryError {
    description: &'static str,
    /// The file and the line of each call that led to it, the innermost first.
    frames: Vec<(String, u32)>,
}

impl MemoryError {
    /// The kind of error, with the innermost place in the student's own files.
    pub fn describe(&self, subject: &Subject<'_>, plan: &BuildPlan) -> String {
        let files = subject.own_files(plan);
        let place = self.frames.iter().find_map(|(path, line)| {
            let file = file_called(&plan.with_original_names(path), &files)?;
            Some(format!("at {} line {line}", file.display()))
        });
        format!(
            "{} {}",
            self.description,
            place.as_deref().unwrap_or("at an unknown line")
        )
    }
}

pub fn read_reports(folder: &Path) -> Result<Reports> {
    let entries = fs::read_dir(folder)?.flatten();
    let is_report = |entry: &fs::DirEntry| {
        entry
            .file_name()
            .to_string_lossy()
            .starts_with(REPORT_PREFIX)
    };
    let mut paths = Vec::from_iter(
        entries
            .filter(is_report)
            .take(MAX_REPORTS)
            .map(|own| own.path()),
    );
    paths.sort();
    let mut reports = Reports::default();
    for path in paths {
        let mut bytes = Vec::new();
        if let Some(file) = open_untrusted(&path)? {
            file.take(4 * MIB).read_to_end(&mut bytes)?;
        }
        let text = String::from_utf8_lossy(&bytes);
        reports.has_started |= text.contains("<state>RUNNING");
        reports.has_finished |= text.contains("<state>FINISHED");
        reports.error = reports.error.or_else(|| first_error(&text));
    }
    Ok(reports)
}

/// Patterns are used for the XML too, since it is cut short if the program is killed or calls `exec`.
fn first_error(report: &str) -> Option<MemoryError> {
    let pattern = |text| Regex::new(text).expect("the pattern is valid");
    let errors = pattern(r"(?s)(?:<kind>|ERROR: AddressSanitizer: )([\w-]+)(.*?)(?:</stack>|\n\n)");
    let frames = pattern(r"(?m)<file>(.*)</file>\s*<line>(\d+)|^ *#\d+ .* (\S+?):(\d+)(?::\d+)?$");
    errors.captures_iter(report).find_map(|error| {
        let (_, description) = KINDS.iter().find(|(kind, _)| *kind == &error[1])?;
        let frames = frames.captures_iter(&error[2]).filter_map(|frame| {
            let mut parts = frame.iter().skip(1).flatten().map(|part| part.as_str());
            Some((parts.next()?.into(), parts.next()?.parse().ok()?))
        });
        let frames = frames.collect();
        Some(MemoryError {
            description,
            frames,
        })
    })
}
