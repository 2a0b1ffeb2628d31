//! Copies what grading needs of a workspace, and nothing of its students.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

use crate::class::Class;
use crate::course::{Course, fingerprint};
use crate::problem::Problem;
use crate::text::read_text;

/// Makes a workspace at `into`. `unwanted` is a file to leave out, should it lie in a problem's folder.
pub fn copy(course: &Course, into: &Path, unwanted: &Path) -> Result<()> {
    if let Some(broken) = course.catalog.broken.first() {
        bail!(
            "{} cannot be judged: {}; mend it, or choose the others with -p",
            broken.name,
            broken.reason
        );
    }
    fs::create_dir_all(into)?;
    fs::write(into.join("grader.toml"), settings(&course.workspace.root)?)?;
    let settings_file = course.workspace.root.join("grader.toml");
    for problem in &course.catalog.problems {
        let students = course
            .workspace
            .root
            .join("submissions")
            .canonicalize()
            .ok();
        let left_out = students
            .filter(|folder| !has_solutions_in(problem, folder))
            .into_iter();
        let left_out: Vec<_> = left_out
            .chain(unwanted.canonicalize().ok())
            .chain(settings_file.canonicalize().ok())
            .collect();
        copy_folder(
            &problem.package.folder,
            &into.join("problems").join(&problem.name),
            &left_out,
        )
        .with_context(|| format!("cannot pack the problem {}", problem.name))?;
    }
    let [ours, copies] = [course, &Course::open(Some(into), None, &[])?]
        .map(|it| fingerprint(it, &Class::default(), false));
    let (ours, copies) = (ours?, copies?);
    match ours
        .problems
        .iter()
        .find(|&(name, hash)| copies.problems.get(name) != Some(hash))
    {
        Some((name, _)) => {
            bail!("the problem {name} needs files outside its own folder; move them into it")
        }
        None => Ok(()),
    }
}

/// Without `[classroom]`, which names students. Gradescope has deadlines of its own.
fn settings(root: &Path) -> Result<String> {
    let is_settings = |entry: &fs::DirEntry| entry.file_name().eq_ignore_ascii_case("grader.toml");
    let Some(file) = fs::read_dir(root)?
        .flatten()
        .filter(is_settings)
        .map(|entry| entry.path())
        .max()
    else {
        return Ok(String::new());
    };
    let mut table: toml::Table = toml::from_str(&read_text(&file)?)?;
    table.remove("classroom");
    Ok(toml::to_string(&table)?)
}

/// A Kattis package that is itself the workspace keeps the setter's solutions in `submissions`.
fn has_solutions_in(problem: &Problem, folder: &Path) -> bool {
    let files = problem
        .authoring
        .solutions
        .iter()
        .flat_map(|solution| &solution.source.files);
    files
        .filter_map(|file| file.data.path()?.canonicalize().ok())
        .any(|path| path.starts_with(folder))
}

/// Links are followed, since what they lead to will not be there.
fn copy_folder(from: &Path, to: &Path, left_out: &[PathBuf]) -> Result<()> {
    let is_wanted = |entry: &DirEntry| {
        let is_hidden_folder =
            entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0
            || !is_hidden_folder
                && !entry
                    .path()
                    .canonicalize()
                    .is_ok_and(|it| left_out.contains(&it))
    };
    for entry in WalkDir::new(from)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)
                .with_context(|| format!("cannot copy {}", entry.path().display()))?;
        }
    }
    Ok(())
}
