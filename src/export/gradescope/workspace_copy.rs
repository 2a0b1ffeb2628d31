//! Copies the problems and settings of a workspace for an autograder, and leaves out everything
//! about its students.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::class::Class;
use crate::course::{Course, fingerprint};
use crate::export::settings_table::read_table;
use crate::problem::Problem;

/// Makes a workspace at `destination`. `zip` is the autograder's own file, which is left out if an
/// earlier one lies in a problem's folder.
pub fn copy_workspace(course: &Course, destination: &Path, zip: &Path) -> Result<()> {
    if let Some(broken) = course.catalog.broken.first() {
        bail!(
            "{} cannot be judged: {}; correct it, or leave it out by naming each problem that you want with -p",
            broken.name,
            broken.reason
        );
    }
    let root = &course.workspace.root;
    fs::create_dir_all(destination)?;
    fs::write(destination.join("grader.toml"), exported_settings(root)?)?;
    for problem in &course.catalog.problems {
        let mut excluded = Vec::new();
        excluded.extend(zip.canonicalize());
        excluded.extend(root.join("grader.toml").canonicalize());
        if let Ok(submissions) = root.join("submissions").canonicalize()
            && !has_solutions_in(problem, &submissions)
        {
            excluded.push(submissions);
        }
        let copy = destination.join("problems").join(&problem.name);
        copy_folder(&problem.package.folder, &copy, &excluded)
            .with_context(|| format!("cannot pack the problem {}", problem.name))?;
    }
    ensure_same_problems(course, &Course::open_workspace(Some(destination))?)
}

/// The text of `grader.toml` without `[classroom]`, which names students. Gradescope has deadlines
/// of its own.
fn exported_settings(root: &Path) -> Result<String> {
    let mut settings = read_table(root, "grader.toml")?;
    settings.remove("classroom");
    Ok(toml::to_string(&settings)?)
}

/// A Kattis package that is itself the workspace keeps the setter's solutions in `submissions`.
fn has_solutions_in(problem: &Problem, folder: &Path) -> bool {
    let solutions = problem.authoring.solutions.iter();
    solutions
        .flat_map(|solution| &solution.source.files)
        .filter_map(|file| file.data.path()?.canonicalize().ok())
        .any(|path| path.starts_with(folder))
}

/// Copies all but hidden folders and the `excluded` paths, which must be canonical. Links are
/// followed, since their targets will not exist on Gradescope.
fn copy_folder(from: &Path, to: &Path, excluded: &[PathBuf]) -> Result<()> {
    let is_wanted = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_hidden_folder = is_hidden && entry.file_type().is_dir();
        let real_path = entry.path().canonicalize();
        let is_excluded = real_path.is_ok_and(|path| excluded.contains(&path));
        entry.depth() == 0 || !(is_hidden_folder || is_excluded)
    };
    let walk = WalkDir::new(from).follow_links(true).into_iter();
    for entry in walk.filter_entry(is_wanted) {
        let entry = entry?;
        let path = entry.path();
        let copy = to.join(path.strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(path, copy).with_context(|| format!("cannot copy {}", path.display()))?;
        }
    }
    Ok(())
}

/// A problem's copy differs from the original if it uses files that were not copied with it.
fn ensure_same_problems(original: &Course, copy: &Course) -> Result<()> {
    let fingerprint_of = |course| fingerprint(course, &Class::default(), false);
    let originals = fingerprint_of(original)?.problems;
    let copies = fingerprint_of(copy)?.problems;
    for (name, hash) in &originals {
        ensure!(
            copies.get(name) == Some(hash),
            "the problem {name} needs files outside its own folder; move those files into the problem's folder"
        );
    }
    Ok(())
}
