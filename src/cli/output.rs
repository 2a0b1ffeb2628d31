//! The flags that choose the reports of `run`, `verify` and `report`. The reports are checked
//! before anything is graded, and written afterwards.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use rustix::fs::Access;

use super::console;
use super::feedback::{MOODLE_ZIP, write_feedback};
use super::report_name::warn_if_misleading;
use crate::class::Class;
use crate::course::{Inputs, is_same_file};
use crate::files::write_atomically;
use crate::report::{
    self, FORMATS, ROSTER_FITS_NO_ONE, RenderOptions, ReportFormat, format_of_path,
};
use crate::results::{Document, Gradebook};

const SINCE_NEEDS_OTHER_FORMAT: &str =
    "--since can be shown as a table, json, csv or markdown; choose one of them with --format";

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Reports")]
pub struct OutputFlags {
    /// The format of the report [default: by the file's extension, else table]
    #[arg(long, value_name = "FORMAT")]
    pub format: Option<ReportFormat>,
    /// Write the report to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write this report as well, such as class.html or canvas=grades.csv; may be repeated
    #[arg(long = "report", value_name = "[FORMAT=]FILE", value_parser = parse_report)]
    extra_reports: Vec<RequestedReport>,
    /// Write each student's feedback, as text and as a page, into this folder, and for Moodle a zip
    /// to upload
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The column of a Canvas or Moodle gradebook that takes the total
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
}

#[derive(Clone, Debug)]
struct RequestedReport {
    format: ReportFormat,
    /// The file to write, or `None` for standard output.
    file: Option<PathBuf>,
}

impl RequestedReport {
    /// The regular file that the report would replace, if there is one.
    fn existing_file(&self) -> Option<&Path> {
        self.file.as_deref().filter(|file| file.is_file())
    }
}

impl OutputFlags {
    /// Refuses, before anything is graded, what could not be written afterwards.
    pub fn check(&self, roster: Option<&Gradebook>, problems: &[String]) -> Result<()> {
        ensure!(
            self.column.is_none() || self.any_format(|format| format.platform.is_some()),
            "--column needs the format canvas or moodle"
        );
        let problems: Vec<&str> = problems.iter().map(String::as_str).collect();
        let mut files = HashSet::new();
        for RequestedReport { format, file } in self.reports() {
            if let Some(platform) = format.platform {
                platform.target_columns(roster, &problems, self.column.as_deref())?;
            }
            let Some(file) = file else { continue };
            let name = file.display();
            ensure!(
                !file.is_dir(),
                "{name} is a folder; name a file for the report"
            );
            let target = resolve_links(&path::absolute(&file)?);
            ensure!(
                files.insert(target.clone()) || (file.exists() && !file.is_file()),
                "{name} is named for two reports"
            );
            // A device or FIFO is written to directly. A file is replaced, in a writable folder.
            if !file.exists() || file.is_file() {
                check_writable(target.parent().unwrap_or(&target), &file)?;
            }
        }
        if let Some(folder) = &self.feedback {
            check_writable(&path::absolute(folder)?, folder)?;
        }
        Ok(())
    }

    /// Refuses a gradebook that would get only zeros.
    pub fn check_class(&self, class: &Class) -> Result<()> {
        let fills_gradebook = self.any_format(|format| format.platform.is_some());
        ensure!(
            !(fills_gradebook && class.roster_matches_no_one),
            ROSTER_FITS_NO_ONE
        );
        Ok(())
    }

    /// Refuses a report or a file of feedback that would replace an input. A report may replace the
    /// roster if it is that same gradebook, filled in.
    pub fn check_inputs<'a>(
        &self,
        inputs: &Inputs,
        roster: Option<&Path>,
        gradebook: Option<&Gradebook>,
        students: impl Iterator<Item = &'a String>,
    ) -> Result<()> {
        let roster = Inputs::default().with(roster);
        for RequestedReport { format, file } in self.reports() {
            let Some(file) = file else { continue };
            inputs.ensure_spared(&file)?;
            let sheet = format.platform.zip(gradebook);
            if sheet.is_none_or(|(platform, gradebook)| platform.own_sheet(gradebook).is_none()) {
                roster.ensure_spared(&file)?;
            }
        }
        if let Some(folder) = &self.feedback {
            let names = report::feedback_file_names(students.map(String::as_str));
            let pages = names.values().map(|name| report::feedback_page_name(name));
            let files = names.values().cloned().chain(pages);
            let files = Vec::from_iter(files.map(|name| folder.join(name)));
            roster.ensure_all_spared(files.iter())?;
            inputs.ensure_all_spared(files.iter())?;
            // The zip from an earlier run would be taken for an archive of submissions.
            roster.ensure_spared(&folder.join(MOODLE_ZIP))?;
        }
        Ok(())
    }

    /// Whether `file` is written by a JSON report, and by no other.
    pub fn writes_json_to(&self, file: &Path) -> bool {
        let mut reports = self.reports();
        reports.retain(|own| own.file.as_ref().is_some_and(|own| is_same_file(own, file)));
        matches!(&reports[..], [only] if only.format.keeps_everything)
    }

    /// Whether a report must hold what was finished even if the grader is killed.
    pub fn needs_interim_reports(&self) -> bool {
        self.any_format(|format| format.is_written_early)
    }

    /// Writes those reports. A failure shows when the final ones are written.
    pub fn deliver_interim(&self, document: &Document) {
        let mut reports = self.reports();
        reports.retain(|report| {
            // A pipe would get one report after another.
            let is_replaceable = |file: &PathBuf| file.is_file() || !file.exists();
            report.format.is_written_early && report.file.as_ref().is_some_and(is_replaceable)
        });
        self.write_reports(reports, |format, options, out| {
            (format.write)(document, options, out)
        });
    }

    /// Whether a report must be written even if the upload holds nothing that can be graded.
    pub fn allows_empty_class(&self) -> bool {
        self.any_format(|format| format.allows_empty_class)
    }

    /// Whether a report gives a course platform each student's total.
    pub fn needs_all_results(&self) -> bool {
        self.any_format(|format| format.needs_all_results)
    }

    /// Prints the warnings, and writes the reports and the feedback. One that fails does not stop
    /// the others.
    pub fn deliver(&self, document: &Document) -> Result<()> {
        let mut reports = self.reports();
        let mut format_warnings = BTreeSet::new();
        for report in &reports {
            format_warnings.extend(report.format.warnings(document, &self.file_options()));
        }
        for warning in document.warnings.iter().chain(&format_warnings) {
            console::warn(warning);
        }
        self.warn_of_names();
        print_annotations(document);

        if document.incomplete {
            reports.retain(may_write_incomplete);
        }
        let mut outcomes = self.write_reports(reports, |format, options, out| {
            (format.write)(document, options, out)
        });
        if let Some(folder) = &self.feedback
            && !document.incomplete
        {
            outcomes.push(write_feedback(document, folder));
        }
        last_error(outcomes)
    }

    /// Writes each report as a comparison of two runs.
    pub fn deliver_changes(&self, old: &Document, new: &Document) -> Result<()> {
        self.warn_of_names();
        let changes = report::score_changes(old, new);
        last_error(self.write_reports(self.reports(), |format, options, out| {
            let write = format.write_changes.context(SINCE_NEEDS_OTHER_FORMAT)?;
            write(&changes, options, out)
        }))
    }

    fn warn_of_names(&self) {
        for file in self.reports().into_iter().filter_map(|report| report.file) {
            warn_if_misleading(&file);
        }
    }

    /// Calls `write` for each report, and returns how each call ended.
    fn write_reports(
        &self,
        mut reports: Vec<RequestedReport>,
        write: impl Fn(ReportFormat, &RenderOptions, &mut dyn Write) -> Result<()>,
    ) -> Vec<Result<()>> {
        // Files go first, since a pager can hold up standard output indefinitely.
        reports.sort_by_key(|report| report.file.is_none());
        let mut screen_options = console::screen();
        screen_options.column = self.column.clone();
        let write_one = |RequestedReport { format, file }| match file {
            Some(path) => write_atomically(&path, |out| {
                write(format, &self.file_options(), out).map_err(io::Error::other)
            }),
            None => console::print(|out| write(format, &screen_options, out)),
        };
        reports.into_iter().map(write_one).collect()
    }

    /// The main report, and then those of `--report`.
    fn reports(&self) -> Vec<RequestedReport> {
        let file = self.output.clone().filter(|path| path != Path::new("-"));
        let by_extension = file.as_deref().and_then(format_of_path);
        let format = self.format.or(by_extension).unwrap_or_default();
        let mut reports = vec![RequestedReport { format, file }];
        reports.extend_from_slice(&self.extra_reports);
        reports
    }

    fn any_format(&self, condition: impl Fn(ReportFormat) -> bool) -> bool {
        self.reports().iter().any(|report| condition(report.format))
    }

    fn file_options(&self) -> RenderOptions {
        RenderOptions {
            column: self.column.clone(),
            ..RenderOptions::default()
        }
    }
}

/// Parses the value of `--fail-under`.
pub fn parse_percent(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(percent @ 0.0..=100.0) => Ok(percent),
        _ => Err("give a number from 0 to 100"),
    }
}

/// Parses the value of `--report`, which is `FORMAT=FILE` or a file with a known extension.
fn parse_report(text: &str) -> Result<RequestedReport, String> {
    let is_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic());
    let (format, file) = match text.split_once('=') {
        Some((name, file)) if is_word(name) => (ReportFormat::from_str(name, true).ok(), file),
        _ => (format_of_path(Path::new(text)), text),
    };
    if matches!(file, "" | "-") {
        return Err("name a file; --format chooses what goes to standard output".into());
    }
    let Some(format) = format else {
        let names = Vec::from_iter(FORMATS.iter().map(|format| format.name)).join(", ");
        return Err(format!("write FORMAT=FILE, where FORMAT is one of {names}"));
    };
    let file = Some(file.into());
    Ok(RequestedReport { format, file })
}

/// Resolves the links in as much of an absolute path as exists.
fn resolve_links(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.iter().chain(rest).collect())
    });
    resolved.unwrap_or(path.into())
}

/// Checks that `folder` can be written to, or be created. The error names `requested`.
fn check_writable(folder: &Path, requested: &Path) -> Result<()> {
    let requested = requested.display();
    let existing = folder.ancestors().find(|ancestor| ancestor.exists());
    let existing = existing.unwrap_or(folder);
    ensure!(
        existing.is_dir(),
        "cannot write {requested}: {} is not a folder",
        existing.display()
    );
    rustix::fs::access(existing, Access::WRITE_OK)
        .with_context(|| format!("cannot write {requested}"))
}

/// A report that cannot say that it is incomplete never replaces an earlier, complete one.
fn may_write_incomplete(report: &RequestedReport) -> bool {
    if report.format.cannot_show_warnings
        && let Some(file) = report.existing_file()
    {
        let name = file.display();
        console::warn(&format!("interrupted, so {name} is left as it was"));
        return false;
    }
    true
}

/// Returns the last error, and prints any earlier ones.
fn last_error(outcomes: Vec<Result<()>>) -> Result<()> {
    let mut errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    let last = errors.pop();
    for error in errors {
        console::error(&format!("{error:#}"));
    }
    last.map_or(Ok(()), Err)
}

/// In GitHub Actions, prints the commands that mark failures. They go to standard error, which the
/// runner reads too, so that standard output holds only the report.
fn print_annotations(document: &Document) {
    if env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return;
    }
    let repository = env::var_os("GITHUB_WORKSPACE").and_then(|path| fs::canonicalize(path).ok());
    let inside_repository = |path: &Path| {
        let path = path.canonicalize().ok()?;
        Some(path.strip_prefix(repository.as_ref()?).ok()?.to_path_buf())
    };
    let to_repository_path = |path: &Path| inside_repository(path).unwrap_or(path.into());
    let commands = report::annotations(document, &to_repository_path);
    let _ = io::stderr().write_all(commands.as_bytes());
}
