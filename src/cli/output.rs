//! Where the reports go, and in which formats.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use rustix::fs::Access;

use super::console;
use crate::class::Class;
use crate::files::write_atomically;
use crate::model::Data;
use crate::report::{self, Format, Options};
use crate::results::{Document, Gradebook};

const MOODLE_ZIP: &str = "moodle-feedback.zip";

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Reports")]
pub struct OutputFlags {
    /// The format of the report [default: by the file's extension, else table]
    #[arg(long, value_name = "FORMAT")]
    pub format: Option<Format>,
    /// Write the report to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write this report as well, such as class.html or canvas=grades.csv; may be repeated
    #[arg(long = "report", value_name = "[FORMAT=]FILE", value_parser = further_report)]
    further: Vec<Report>,
    /// Write a file of feedback for each student into this folder, and for Moodle the zip that it takes back
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The column of a Canvas or Moodle gradebook that takes the total
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
}

#[derive(Clone, Debug)]
struct Report {
    format: Format,
    /// `None` is standard output.
    file: Option<PathBuf>,
}

impl OutputFlags {
    /// Refuses, before anything is graded, what could not be written afterwards.
    pub fn check(&self, gradebook: Option<&Gradebook>, problems: &[String]) -> Result<()> {
        let problems: Vec<_> = problems.iter().map(String::as_str).collect();
        let reports = self.reports();
        let has_gradebook = reports
            .iter()
            .any(|report| matches!(report.format, Format::Canvas | Format::Moodle));
        ensure!(
            has_gradebook || self.column.is_none(),
            "--column needs the format canvas or moodle"
        );
        let mut taken = HashSet::new();
        for Report { format, file } in reports {
            report::check(
                format,
                gradebook,
                &problems,
                &self.options(Options::default()),
            )?;
            let Some(file) = file else { continue };
            ensure!(
                !file.is_dir(),
                "{} is a folder; name a file for the report",
                file.display()
            );
            ensure!(
                taken.insert(std::path::absolute(&file)?),
                "{} is named for two reports",
                file.display()
            );
            // A device or FIFO is written to directly; a file is replaced, which takes a writable folder.
            if !file.exists() || file.is_file() {
                let target = file
                    .canonicalize()
                    .or_else(|_| std::path::absolute(&file))?;
                ensure_writable(target.parent().unwrap_or(&target), &file)?;
            }
        }
        self.feedback.as_ref().map_or(Ok(()), |folder| {
            ensure_writable(&std::path::absolute(folder)?, folder)
        })
    }

    /// Refuses a gradebook that would get only zeros, and a report that would destroy what the class was read from.
    pub fn check_class(
        &self,
        class: &Class,
        paths: &[PathBuf],
        roster: Option<&Path>,
    ) -> Result<()> {
        for Report { format, file } in self.reports() {
            let is_gradebook = matches!(format, Format::Canvas | Format::Moodle);
            ensure!(
                !(is_gradebook && class.roster_fits_no_one),
                report::ROSTER_FITS_NO_ONE
            );
            let Some(file) = file.filter(|file| file.is_file()) else {
                continue;
            };
            let target = file.canonicalize()?;
            let is_filled_in = class
                .gradebook
                .as_ref()
                .is_some_and(|roster| report::fills_in(format, roster));
            let submissions = class
                .students
                .values()
                .flat_map(|student| student.submissions.values());
            let sources =
                submissions
                    .flat_map(|it| &it.source.files)
                    .filter_map(|file| match &file.data {
                        Data::File(path) => Some(path),
                        _ => None,
                    });
            let mut inputs = paths
                .iter()
                .chain(sources)
                .map(PathBuf::as_path)
                .chain(roster.filter(|_| !is_filled_in));
            ensure!(
                !inputs.any(|input| input.canonicalize().is_ok_and(|input| input == target)),
                "{} is an input of this run, which the report would destroy; name another file",
                file.display()
            );
        }
        Ok(())
    }

    /// A student who uploads nothing that can be graded must still be told so.
    pub fn answers_an_upload(&self) -> bool {
        self.reports()
            .iter()
            .any(|report| report.format == Format::Gradescope)
    }

    /// Whether a report gives a platform each student's total.
    pub fn has_totals(&self) -> bool {
        self.reports().iter().any(|report| {
            matches!(
                report.format,
                Format::Canvas | Format::Moodle | Format::Gradescope
            )
        })
    }

    /// Prints the warnings, and writes the reports.
    pub fn deliver(&self, document: &Document) -> Result<()> {
        let reports = self.reports();
        let options = self.options(Options::default());
        let warnings = |format| {
            [
                report::omissions(format, document),
                report::replaced_grades(format, document, &options),
            ]
        };
        let omissions: BTreeSet<_> = reports
            .iter()
            .flat_map(|each| warnings(each.format))
            .flatten()
            .collect();
        document
            .warnings
            .iter()
            .chain(&omissions)
            .for_each(|warning| console::warn(warning));
        annotate(document);
        // These have no way to say that they are incomplete, so they never replace a whole one.
        let would_mislead = |report: &Report| {
            let is_unmarked =
                matches!(report.format, Format::Csv | Format::Canvas | Format::Moodle);
            let old = report
                .file
                .as_ref()
                .filter(|file| document.incomplete && is_unmarked && file.is_file());
            old.inspect(|file| {
                console::warn(&format!(
                    "interrupted, so {} is left as it was",
                    file.display()
                ))
            })
            .is_some()
        };
        let reports = reports
            .into_iter()
            .filter(|report| !would_mislead(report))
            .collect();
        let written = self.write(reports, |format, options, out| {
            report::write(format, document, options, out)
        });
        let folder = self.feedback.as_ref().filter(|_| !document.incomplete);
        all_of([
            written,
            folder.map_or(Ok(()), |folder| write_feedback(document, folder)),
        ])
    }

    /// Calls `write` for each report that was asked for. One that fails does not stop the others.
    pub fn each(
        &self,
        write: impl Fn(Format, &Options, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        self.write(self.reports(), write)
    }

    fn write(
        &self,
        mut reports: Vec<Report>,
        write: impl Fn(Format, &Options, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        // Files first, since a pager can hold up standard output for as long as it likes.
        reports.sort_by_key(|report| report.file.is_none());
        all_of(reports.iter().map(|Report { format, file }| match file {
            Some(path) => write_atomically(path, |out| {
                write(*format, &self.options(Options::default()), out).map_err(io::Error::other)
            }),
            None => console::print(|out| write(*format, &self.options(console::screen()), out)),
        }))
    }

    fn reports(&self) -> Vec<Report> {
        let file = self.output.clone().filter(|path| path != Path::new("-"));
        let format = self
            .format
            .or_else(|| Format::of_path(file.as_ref()?))
            .unwrap_or_default();
        [Report { format, file }]
            .into_iter()
            .chain(self.further.iter().cloned())
            .collect()
    }

    fn options(&self, base: Options) -> Options {
        Options {
            column: self.column.clone(),
            ..base
        }
    }
}

fn further_report(text: &str) -> Result<Report, String> {
    let names: Vec<_> = Format::value_variants()
        .iter()
        .filter_map(Format::to_possible_value)
        .collect();
    let names = names
        .iter()
        .map(|value| value.get_name())
        .collect::<Vec<_>>()
        .join(", ");
    let is_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic());
    let (format, file) = match text.split_once('=').filter(|(name, _)| is_word(name)) {
        Some((name, file)) => (Format::from_str(name, true).ok(), file),
        None => (Format::of_path(text.as_ref()), text),
    };
    match format {
        _ if matches!(file, "" | "-") => {
            Err("name a file; --format chooses what goes to standard output".into())
        }
        Some(format) => Ok(Report {
            format,
            file: Some(file.into()),
        }),
        None => Err(format!("write FORMAT=FILE, where FORMAT is one of {names}")),
    }
}

/// `folder` need not exist yet, so long as it can be made.
fn ensure_writable(folder: &Path, named: &Path) -> Result<()> {
    let nearest = folder
        .ancestors()
        .find(|folder| folder.exists())
        .unwrap_or(folder);
    ensure!(
        nearest.is_dir(),
        "cannot write {}: {} is not a folder",
        named.display(),
        nearest.display()
    );
    rustix::fs::access(nearest, Access::WRITE_OK)
        .with_context(|| format!("cannot write {}", named.display()))
}

/// Goes through all of them, and prints each error but the one that it returns.
fn all_of(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let mut errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    let last = errors.pop();
    errors
        .iter()
        .for_each(|error| console::error(&format!("{error:#}")));
    last.map_or(Ok(()), Err)
}

fn write_feedback(document: &Document, folder: &Path) -> Result<()> {
    let save =
        |name: &str, bytes: &[u8]| write_atomically(&folder.join(name), |out| out.write_all(bytes));
    report::feedback(document).try_for_each(|(name, text)| save(&name, text.as_bytes()))?;
    if let Some(zip) = report::moodle_feedback(document)? {
        save(MOODLE_ZIP, &zip)?;
        console::note(&format!(
            "Upload {} to Moodle as feedback files.",
            folder.join(MOODLE_ZIP).display()
        ));
    }
    Ok(())
}

/// The runner reads standard error too, so standard output stays the report alone.
fn annotate(document: &Document) {
    if std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return;
    }
    let repository =
        std::env::var_os("GITHUB_WORKSPACE").and_then(|path| std::fs::canonicalize(path).ok());
    let locate = |path: &Path| {
        let inside = || {
            Some(
                path.canonicalize()
                    .ok()?
                    .strip_prefix(repository.as_ref()?)
                    .ok()?
                    .to_path_buf(),
            )
        };
        inside().unwrap_or_else(|| path.into())
    };
    let _ = io::stderr().write_all(report::annotations(document, &locate).as_bytes());
}
