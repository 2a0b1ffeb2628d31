//! Reads every wanted problem under a folder or in an archive.

mod search;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{BrokenProblem, Catalog, DiscoveryContext, Problem, formats};
use crate::archive::{Budget, unpack};
use crate::config::SettingsError;
use crate::text::{is_one_of, name_key, natural_order, shorten};
pub use search::is_problem_folder;
use search::{RootKind, is_package_archive, search};

/// How many archives a problem may lie in. A contest's archive may hold its problems' archives.
const MAX_ARCHIVE_DEPTH: usize = 2;

/// `root` is a folder of problems, one problem, or an archive of either. Only bad settings and
/// clashing names are errors: a problem that cannot be judged is listed as broken.
pub fn discover(root: &Path, context: &DiscoveryContext) -> Result<Catalog> {
    let shown = root.display();
    if !root.exists() {
        bail!("there is no {shown}; make it, or give a folder with --problems");
    }
    let mut discovery = Discovery::new(context);
    let location = Location::on_disk(root);
    if root.is_dir() {
        discovery.read_folder(&location, &folder_name(root))?;
    } else if is_package_archive(root) {
        discovery.pending_archives.push_back(location);
    } else {
        bail!("{shown} is neither a folder nor a zipped package");
    }
    let mut budget = Budget::package();
    let mut number = 0;
    while let Some(archive) = discovery.pending_archives.pop_front() {
        let destination = context.scratch.join(format!("package-{number}"));
        discovery.read_archive(&archive, destination, &mut budget)?;
        number += 1;
    }
    let Catalog {
        problems, broken, ..
    } = &mut discovery.catalog;
    problems.sort_by(|a, b| natural_order(&a.name, &b.name));
    broken.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(discovery.catalog)
}

/// Reads `folder` as one problem, whatever it holds.
pub fn discover_one(folder: &Path, context: &DiscoveryContext) -> Result<Catalog> {
    let mut discovery = Discovery::new(context);
    discovery.read_problem(folder_name(folder), &Location::on_disk(folder))?;
    Ok(discovery.catalog)
}

struct Discovery<'a> {
    context: &'a DiscoveryContext<'a>,
    /// The name keys of the wanted problems. If there are none, all are wanted.
    wanted: HashSet<String>,
    catalog: Catalog,
    /// Where the problem with each name key was found.
    claimed: HashMap<String, PathBuf>,
    pending_archives: VecDeque<Location>,
}

/// Where a folder or archive is.
struct Location {
    path: PathBuf,
    /// The path that the user knows. Inside an archive, `path` leads into the scratch folder.
    shown: PathBuf,
    /// How many archives it lies in.
    archive_depth: usize,
}

impl Location {
    fn on_disk(path: &Path) -> Self {
        Self {
            path: path.into(),
            shown: path.into(),
            archive_depth: 0,
        }
    }

    /// The location of `path`, which is this folder or lies below it.
    fn descendant(&self, path: PathBuf) -> Self {
        let relative = path.strip_prefix(&self.path).unwrap_or(&path);
        Self {
            shown: self.shown.iter().chain(relative).collect(),
            path,
            archive_depth: self.archive_depth,
        }
    }

    fn is_in_archive(&self) -> bool {
        self.archive_depth > 0
    }

    /// Replaces the scratch folder's path in a message by the path that the user knows.
    fn with_shown_paths(&self, message: &str) -> String {
        if !self.is_in_archive() {
            return message.into();
        }
        message.replace(&*self.path.to_string_lossy(), &self.shown.to_string_lossy())
    }
}

impl<'a> Discovery<'a> {
    fn new(context: &'a DiscoveryContext<'a>) -> Self {
        Self {
            context,
            wanted: context.wanted.iter().map(|name| name_key(name)).collect(),
            catalog: Catalog::default(),
            claimed: HashMap::new(),
            pending_archives: VecDeque::new(),
        }
    }

    /// `own_name` is the problem's name if the folder is itself a problem.
    fn read_folder(&mut self, folder: &Location, own_name: &str) -> Result<()> {
        let workspace_problems = self.context.workspace.root.join("problems");
        let kind = if folder.path.canonicalize().ok() == workspace_problems.canonicalize().ok() {
            RootKind::WorkspaceProblems
        } else {
            RootKind::Unknown
        };
        let mut found = search(&folder.path, kind)?;
        let shown = folder.shown.display();
        if kind == RootKind::WorkspaceProblems {
            found.problems.append(&mut found.unrecognised);
        } else if found.count() == 0 && folder.is_in_archive() {
            self.warn(format!("{shown} holds no problem"));
        } else if found.count() > 0 && !found.unrecognised.is_empty() && self.wanted.is_empty() {
            let names = found.unrecognised.iter().map(|path| folder_name(path));
            let names = shorten(&Vec::from_iter(names).join(", "), 300);
            self.warn(format!("{shown}: no problem was found in {names}"));
        }
        for path in found.problems {
            let name = if path == folder.path {
                own_name.into()
            } else {
                folder_name(&path)
            };
            self.read_problem(name, &folder.descendant(path))?;
        }
        let archives = found.archives.into_iter();
        let mut archives = archives.map(|path| folder.descendant(path));
        if folder.archive_depth < MAX_ARCHIVE_DEPTH {
            self.pending_archives.extend(archives);
        } else if let Some(archive) = archives.next() {
            let shown = archive.shown.display();
            self.warn(format!(
                "{shown} lies too deep in archives to be read; unpack it"
            ));
        }
        Ok(())
    }

    fn read_archive(
        &mut self,
        archive: &Location,
        into: PathBuf,
        budget: &mut Budget,
    ) -> Result<()> {
        let name = archive_name(&archive.path);
        // An archive may hold problems of any name, so it is skipped only once all that are wanted
        // have been found.
        let found_all = self.wanted.iter().all(|key| self.claimed.contains_key(key));
        if found_all && !self.is_wanted(&name) {
            self.catalog.other_names.push(name);
            return Ok(());
        }
        let mut warnings = Vec::new();
        let unpacked = unpack(&archive.path, &into, budget, &mut warnings);
        let shown = archive.shown.display();
        for warning in warnings {
            self.warn(format!("{shown}: {warning}"));
        }
        if let Err(error) = unpacked {
            if self.claim(&name, archive)? {
                self.add_broken(name, archive, format!("{shown}: {error}"), None);
            }
            return Ok(());
        }
        let contents = Location {
            path: into,
            shown: archive.shown.clone(),
            archive_depth: archive.archive_depth + 1,
        };
        self.read_folder(&contents, &name)
    }

    fn read_problem(&mut self, name: String, folder: &Location) -> Result<()> {
        if !self.claim(&name, folder)? {
            return Ok(());
        }
        let mut warnings = Vec::new();
        let result = formats::read(&name, &folder.path, self.context, &mut warnings);
        for warning in warnings {
            self.warn(folder.with_shown_paths(&warning));
        }
        match result {
            Ok(problem) => self.add_problem(problem, folder),
            Err(error) if error.is::<SettingsError>() => {
                bail!(folder.with_shown_paths(&error.to_string()))
            }
            Err(error) => {
                let reason = folder.with_shown_paths(&format!("{error:#}"));
                self.add_broken(name, folder, reason, None);
            }
        }
        Ok(())
    }

    fn add_problem(&mut self, mut problem: Problem, folder: &Location) {
        if folder.is_in_archive() {
            problem.package.writable = false;
            problem.authoring.generation = None;
        }
        if !problem.tests.is_empty() || problem.unit_tests.is_some() {
            return self.catalog.problems.push(problem);
        }
        let mut reason = format!("{} has no tests; add some", folder.shown.display());
        if let Some(file) = misplaced_unit_tests(&folder.path) {
            let shown = folder.shown.display();
            reason = format!(
                "{shown} has no tests; if {file} holds unit tests, move it into unit_tests/"
            );
        } else if problem.package.writable {
            reason += ", such as tests/1.in and tests/1.out";
        }
        self.add_broken(problem.name.clone(), folder, reason, Some(problem));
    }

    fn add_broken(&mut self, name: String, at: &Location, reason: String, read: Option<Problem>) {
        self.catalog.broken.push(BrokenProblem {
            name,
            folder: at.path.clone(),
            reason,
            without_tests: read.map(Box::new),
        });
    }

    /// Records that a problem of this name was found, and returns whether it is wanted.
    fn claim(&mut self, name: &str, location: &Location) -> Result<bool> {
        if !self.is_wanted(name) {
            self.catalog.other_names.push(name.into());
            return Ok(false);
        }
        if let Some(first) = self.claimed.insert(name_key(name), location.shown.clone()) {
            bail!(
                "the problems {} and {} have names that match alike; rename one, or give one with \
                 --problems",
                first.display(),
                location.shown.display()
            );
        }
        Ok(true)
    }

    fn is_wanted(&self, name: &str) -> bool {
        self.wanted.is_empty() || self.wanted.contains(&name_key(name))
    }

    fn warn(&mut self, warning: String) {
        self.catalog.warnings.push(warning);
    }
}

/// A file that is named as the frameworks name unit tests, in a place where other tools keep them.
fn misplaced_unit_tests(problem: &Path) -> Option<String> {
    let is_test = |name: &String| {
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        let stem = stem.to_lowercase();
        is_one_of(extension, "py java cpp cc rs go js")
            && (stem.starts_with("test") || stem.ends_with("test"))
    };
    ["tests/", "test/", ""].into_iter().find_map(|folder| {
        let entries = std::fs::read_dir(problem.join(folder)).ok()?.flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        Some(
            folder.to_owned()
                + &names
                    .filter(|name| is_test(name) && name != "conftest.py")
                    .min()?,
        )
    })
}

/// A path such as `.` has no last name of its own, so it is resolved first.
fn folder_name(folder: &Path) -> String {
    let last_name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    last_name(folder)
        .or_else(|| last_name(&folder.canonicalize().ok()?))
        .unwrap_or_else(|| "problem".into())
}

/// The file's name without its extension, and without the revision and system that Polygon adds,
/// as in `sum-7$linux.zip`.
fn archive_name(archive: &Path) -> String {
    let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
    match stem.rsplit_once('$') {
        Some((name, "linux" | "windows")) => name.rsplit_once('-').map_or(name, |(name, _)| name),
        _ => stem.trim_end_matches(".tar"),
    }
    .into()
}
