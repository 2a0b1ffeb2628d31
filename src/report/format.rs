//! What a report format declares about itself. The formats and their list are in `formats`.

use std::io::Write;

use anyhow::Result;

use super::changes::ScoreChange;
use super::gradebook::GradebookFormat;
use super::marks::unmarked_notice;
use super::options::RenderOptions;
use super::wording::{INCOMPLETE, failure_reason, not_graded};
use crate::results::{Document, Verdict};

/// Writes a document to a buffered writer. A failed write must stay an [`std::io::Error`], so that
/// the caller can recognise a closed pipe.
type WriteDocument = fn(&Document, &RenderOptions, &mut dyn Write) -> Result<()>;
type WriteChanges = fn(&[ScoreChange], &RenderOptions, &mut dyn Write) -> Result<()>;

#[derive(Clone, Copy, Debug)]
pub struct ReportFormat {
    /// The value of `--format` that selects this format.
    pub name: &'static str,
    /// The format's line in `--help`.
    pub help: &'static str,
    /// The file extensions that select this format, in lower case.
    pub extensions: &'static [&'static str],
    pub write: WriteDocument,
    /// Writes the comparison of two runs for `--since`, if the format can show one.
    pub write_changes: Option<WriteChanges>,
    /// The format has no place to say that a run was interrupted, that a judge error occurred or
    /// that a file was not graded. Warnings say so instead.
    pub cannot_show_warnings: bool,
    /// A course platform takes each student's total from the report, so it needs all the results.
    pub needs_all_results: bool,
    /// The report answers one student's upload, so it is written even if nothing can be graded.
    pub allows_empty_class: bool,
    /// The report is all that a platform gets if it kills the grader, so it is kept up to date
    /// during a run.
    pub is_written_early: bool,
    /// The whole document can be read back from the report.
    pub keeps_everything: bool,
    /// The course platform whose gradebook the format fills in.
    pub platform: Option<GradebookFormat>,
}

impl ReportFormat {
    /// A format with no extension and none of the optional properties.
    pub const fn new(name: &'static str, help: &'static str, write: WriteDocument) -> Self {
        Self {
            name,
            help,
            extensions: &[],
            write,
            write_changes: None,
            cannot_show_warnings: false,
            needs_all_results: false,
            allows_empty_class: false,
            is_written_early: false,
            keeps_everything: false,
            platform: None,
        }
    }

    /// What the teacher must not miss, and the report cannot say itself.
    pub fn warnings(&self, document: &Document, options: &RenderOptions) -> Vec<String> {
        let mut warnings = match self.platform {
            Some(platform) => platform.warnings(document, options),
            None => Vec::new(),
        };
        if self.cannot_show_warnings {
            warnings.extend(unmarked_notice(document).filter(|_| self.platform.is_none()));
            if document.incomplete {
                warnings.push(INCOMPLETE.into());
            }
            for result in document.with_verdict(Verdict::Je) {
                let reason = failure_reason(result);
                warnings.push(format!("JE in {}: {reason}", result.problem));
            }
            warnings.extend(document.unmatched.iter().map(not_graded));
        }
        warnings
    }
}
