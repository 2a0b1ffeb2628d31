//! `grader report`: renders, merges or compares saved results, without running anything.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::console;
use super::flags::ClassFlags;
use super::marks_flag::MarksFlag;
use super::output::{OutputFlags, parse_percent};
use super::status::Status;
use super::thresholds;
use crate::config::Workspace;
use crate::course::{Course, Inputs};
use crate::marks::{self, Replace, Scope, default_path};
use crate::results::Document;
use crate::saved::{self, SavedResults};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader report results.json -o class.html    another format, running nothing
  grader report shard-*.json -o all.json      merge the shards of one run
  grader report new.json --since old.json     see whose score a regrade changed")]
pub struct Arguments {
    /// Results that were saved with --format json, or - for standard input
    #[arg(value_name = "RESULTS.json", required = true)]
    files: Vec<PathBuf>,
    /// Show only the scores that differ from these earlier results
    #[arg(long, value_name = "OLD.json", conflicts_with = "feedback")]
    since: Option<PathBuf>,
    /// Exit with 1 if any result scores less than this. A missing submission scores 0
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_under: Option<f64>,
    /// Exit with 1 if any result is marked for review
    #[arg(long)]
    strict: bool,
    /// The workspace in which to look for a file that is not in the current folder
    #[arg(short = 'C', value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Use only this problem; may be repeated
    #[arg(short = 'p', long = "problem", value_name = "NAME")]
    problems: Vec<String>,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    marks: MarksFlag,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let parts = arguments.read(&arguments.files)?;
    let has_shards = parts.iter().any(|part| part.document.shard.is_some());
    let mut document = arguments.merge(parts)?;
    let marks_file = arguments.apply_marks(&mut document)?;
    let students = &arguments.class.students;
    saved::narrow(&mut document, &arguments.problems, students)?;
    arguments.check_inputs(&document, has_shards, marks_file)?;
    match &arguments.since {
        Some(old_file) => arguments.compare(old_file, &document)?,
        None => arguments.render(&document)?,
    }
    // An interrupted run leaves results out, and any of those may be too low.
    let may_be_too_low = arguments.fail_under.is_some() && document.incomplete;
    let checks_hold = thresholds::are_met(&document, arguments.fail_under, arguments.strict)
        && !may_be_too_low
        && document.passes_verification();
    Ok(Status::of(&document, checks_hold))
}

impl Arguments {
    fn read(&self, files: &[impl AsRef<Path>]) -> Result<Vec<SavedResults>> {
        let read = |file: &Path| saved::read(&self.locate(file));
        files.iter().map(AsRef::as_ref).map(read).collect()
    }

    /// Gives the results the marks in the file as it is now, and returns the file if it has any.
    fn apply_marks(&self, document: &mut Document) -> Result<Option<PathBuf>> {
        // Saved results must open even where the workspace's settings do not.
        let root = self.workspace.as_deref();
        let has_marks =
            self.marks.is_named() || default_path(root.unwrap_or(Path::new("."))).exists();
        let workspace = match Workspace::open(root) {
            Err(_) if !has_marks => return Ok(None),
            _ if document.is_verification() => return Ok(None),
            workspace => workspace?,
        };
        let problems = || {
            Course::open_workspace(root)
                .map(|course| course.problem_names())
                .unwrap_or_default()
        };
        let (marks, file) = self
            .marks
            .read(&workspace, || Scope::of_document(document, problems()))?;
        let kept = Vec::from_iter(marks::apply(document, &marks, Replace::WhereKnown)).join(", ");
        if let Some(file) = file.as_ref().filter(|_| !kept.is_empty()) {
            let file = file.display();
            console::warn(&format!(
                "the saved marks for {kept} are kept, since {file} has no row for them or for a teammate; to drop them, run `grader run` again"
            ));
        }
        Ok(file)
    }

    /// Saved results may be replaced only by JSON that holds all that they did. A shard's record is
    /// lost in a merge.
    fn check_inputs(
        &self,
        document: &Document,
        has_shards: bool,
        marks_file: Option<PathBuf>,
    ) -> Result<()> {
        let is_whole = self.problems.is_empty() && self.class.students.is_empty();
        let keeps_all = is_whole && !has_shards && self.since.is_none();
        let locate = |path: &PathBuf| match path == Path::new("-") {
            true => "/dev/stdin".into(),
            false => self.locate(path),
        };
        let mut files = Vec::from_iter(self.files.iter().chain(&self.since).map(locate));
        files.retain(|file| !(keeps_all && self.output.writes_json_to(file)));
        let teams = self.class.teams.iter().map(locate);
        self.output.check_inputs(
            &Inputs::default().with(files).with(teams).with(marks_file),
            self.class.roster.as_ref().map(locate).as_deref(),
            document.gradebook.as_ref(),
            document.results.iter().map(|result| &result.student),
        )
    }

    /// `--roster` replaces the rosters that the parts were graded with.
    fn merge(&self, mut parts: Vec<SavedResults>) -> Result<Document> {
        let Some(roster) = &self.class.roster else {
            ensure!(
                self.class.teams.is_none(),
                "--teams needs --roster here; give both, or grade again with --teams"
            );
            return saved::merge(parts);
        };
        for part in &mut parts {
            part.document.gradebook = None;
        }
        let mut document = saved::merge(parts)?;
        ensure!(
            !document.is_verification(),
            "--roster is for students, and these results are from `verify`"
        );
        ensure!(
            !document.incomplete,
            "the run was interrupted, so --roster would count work as missing; grade again"
        );
        let classroom = Workspace::open(self.workspace.as_deref())?.classroom;
        let teams = self.class.teams.as_ref().map(|path| self.locate(path));
        saved::enrol(
            &mut document,
            &self.locate(roster),
            teams.as_deref(),
            &classroom,
        )?;
        Ok(document)
    }

    fn render(&self, document: &Document) -> Result<()> {
        if document.incomplete {
            console::warn(
                "the run was interrupted, so some results are left out and no feedback is written",
            );
        }
        let problems = document.results.iter().map(|result| result.problem.clone());
        let problems = Vec::from_iter(BTreeSet::from_iter(problems));
        self.output.check(document.gradebook.as_ref(), &problems)?;
        self.output.deliver(document)
    }

    fn compare(&self, old_file: &Path, new: &Document) -> Result<()> {
        let mut old = self.merge(self.read(&[old_file])?)?;
        saved::rename_like(&mut old, new);
        // What --problem and --student removed from the new results must not count as a change.
        if !self.problems.is_empty() {
            let kept = BTreeSet::from_iter(new.results.iter().map(|result| &result.problem));
            old.results.retain(|result| kept.contains(&result.problem));
        }
        if !self.class.students.is_empty() {
            let kept = BTreeSet::from_iter(new.results.iter().map(|result| &result.student));
            old.results.retain(|result| kept.contains(&result.student));
        }
        for warning in &new.warnings {
            console::warn(warning);
        }
        if new.incomplete || old.incomplete {
            console::warn(
                "one of the runs was interrupted, and lacks the results that it did not finish",
            );
        }
        self.output.deliver_changes(&old, new)
    }

    /// A path that does not exist here is looked for in the folder given with `-C`.
    fn locate(&self, path: &Path) -> PathBuf {
        match &self.workspace {
            Some(root) if !path.exists() && root.join(path).exists() => root.join(path),
            _ => path.into(),
        }
    }
}
