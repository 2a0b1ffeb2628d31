//! Reads every wanted problem under a folder or in an archive.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::search::{is_packed, search};
use super::{BrokenProblem, Catalog, Context, formats};
use crate::archive::{Budget, unpack};
use crate::config::BadSettings;
use crate::text::{name_key, natural_order};

/// A contest's archive may hold its problems' archives, and no more.
const MAX_NESTED: usize = 2;

/// `folder` is a folder of problems, one problem, or an archive of either.
/// Only bad settings and clashing names are errors: a problem that cannot be judged is listed as broken.
pub fn discover(folder: &Path, context: &Context) -> Result<Catalog> {
    ensure!(
        folder.exists(),
        "there is no {}; make it, or give a folder with --problems",
        folder.display()
    );
    let mut discovery = Discovery {
        context,
        wanted: context.wanted.iter().map(|name| name_key(name)).collect(),
        catalog: Catalog::default(),
        taken: HashMap::new(),
        archives: VecDeque::new(),
    };
    let place = Place {
        path: folder.into(),
        shown: folder.into(),
        nesting: 0,
    };
    if folder.is_dir() {
        discovery.read_folder(&place, &folder_name(folder))?;
    } else {
        ensure!(
            is_packed(folder),
            "{} is neither a folder nor a zipped package",
            folder.display()
        );
        discovery.archives.push_back(place);
    }
    let mut budget = Budget::package();
    for number in 0.. {
        let Some(archive) = discovery.archives.pop_front() else {
            break;
        };
        discovery.read_archive(
            &archive,
            &context.scratch.join(format!("package-{number}")),
            &mut budget,
        )?;
    }
    let mut catalog = discovery.catalog;
    catalog
        .problems
        .sort_by(|a, b| natural_order(&a.name, &b.name));
    catalog
        .broken
        .sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(catalog)
}

struct Discovery<'a> {
    context: &'a Context<'a>,
    wanted: HashSet<String>,
    catalog: Catalog,
    /// Where each name was found.
    taken: HashMap<String, PathBuf>,
    archives: VecDeque<Place>,
}

/// A folder or archive, and what its owner calls it, which differs once it has been unpacked.
struct Place {
    path: PathBuf,
    shown: PathBuf,
    /// How many archives it lies in.
    nesting: usize,
}

impl Place {
    fn inner(&self, path: PathBuf) -> Self {
        let shown = self
            .shown
            .iter()
            .chain(path.strip_prefix(&self.path).unwrap_or(&path))
            .collect();
        Self {
            path,
            shown,
            nesting: self.nesting,
        }
    }

    fn as_known(&self, message: &str) -> String {
        match self.nesting {
            0 => message.into(),
            _ => message.replace(&*self.path.to_string_lossy(), &self.shown.to_string_lossy()),
        }
    }
}

impl Discovery<'_> {
    /// `own_name` is the problem's name if the folder is itself one.
    fn read_folder(&mut self, place: &Place, own_name: &str) -> Result<()> {
        let real = |path: &Path| path.canonicalize().ok();
        let is_workspaces_own =
            real(&place.path) == real(&self.context.workspace.root.join("problems"));
        let found = search(&place.path, is_workspaces_own)?;
        let is_empty = found.problems.is_empty() && found.archives.is_empty();
        let mut folders = found.problems;
        if is_workspaces_own {
            folders.extend(found.barren);
        } else if is_empty && place.nesting > 0 {
            self.catalog
                .warnings
                .push(format!("{} holds no problem", place.shown.display()));
        } else if !is_empty && !found.barren.is_empty() && self.wanted.is_empty() {
            let names: Vec<_> = found.barren.iter().map(|path| folder_name(path)).collect();
            let (shown, names) = (
                place.shown.display(),
                crate::text::shorten(&names.join(", "), 300),
            );
            self.catalog
                .warnings
                .push(format!("{shown}: no problem was found in {names}"));
        }
        for folder in folders {
            let name = if folder == place.path {
                own_name.into()
            } else {
                folder_name(&folder)
            };
            self.read_problem(name, &place.inner(folder))?;
        }
        if place.nesting < MAX_NESTED {
            self.archives
                .extend(found.archives.into_iter().map(|path| place.inner(path)));
        } else if let Some(archive) = found.archives.into_iter().next() {
            let shown = place.inner(archive).shown;
            self.catalog.warnings.push(format!(
                "{} lies too deep in archives to be read; unpack it",
                shown.display()
            ));
        }
        Ok(())
    }

    fn read_archive(&mut self, archive: &Place, into: &Path, budget: &mut Budget) -> Result<()> {
        let name = archive_name(&archive.path);
        // An archive may hold problems of any name, so it is passed over only when all that are wanted were found.
        let has_all =
            !self.wanted.is_empty() && self.wanted.iter().all(|key| self.taken.contains_key(key));
        if has_all && !self.wanted.contains(&name_key(&name)) {
            self.catalog.other_names.push(name);
            return Ok(());
        }
        let mut warnings = Vec::new();
        let unpacked = unpack(&archive.path, into, budget, &mut warnings);
        let shown = archive.shown.display();
        self.catalog
            .warnings
            .extend(warnings.iter().map(|warning| format!("{shown}: {warning}")));
        if let Err(error) = unpacked {
            if self.claim(&name, archive)? {
                let (folder, reason) = (archive.path.clone(), format!("{shown}: {error}"));
                self.catalog.broken.push(BrokenProblem {
                    name,
                    folder,
                    reason,
                    without_tests: None,
                });
            }
            return Ok(());
        }
        let place = Place {
            path: into.into(),
            shown: archive.shown.clone(),
            nesting: archive.nesting + 1,
        };
        self.read_folder(&place, &name)
    }

    /// Whether a problem of this name is wanted.
    fn claim(&mut self, name: &str, place: &Place) -> Result<bool> {
        let key = name_key(name);
        if !self.wanted.is_empty() && !self.wanted.contains(&key) {
            self.catalog.other_names.push(name.into());
            return Ok(false);
        }
        if let Some(first) = self.taken.insert(key, place.shown.clone()) {
            let (first, second) = (first.display(), place.shown.display());
            bail!(
                "the problems {first} and {second} have names that match alike; rename one, or give one with --problems"
            );
        }
        Ok(true)
    }

    fn read_problem(&mut self, name: String, place: &Place) -> Result<()> {
        if !self.claim(&name, place)? {
            return Ok(());
        }
        let mut warnings = Vec::new();
        let read = formats::read(&name, &place.path, self.context, &mut warnings);
        self.catalog
            .warnings
            .extend(warnings.iter().map(|warning| place.as_known(warning)));
        let (reason, without_tests) = match read {
            Ok(mut problem) => {
                problem.package.writable &= place.nesting == 0;
                if !problem.tests.is_empty() {
                    self.catalog.problems.push(problem);
                    return Ok(());
                }
                let example = if problem.package.writable {
                    ", such as tests/1.in and tests/1.out"
                } else {
                    ""
                };
                (
                    format!("{} has no tests; add some{example}", place.shown.display()),
                    Some(Box::new(problem)),
                )
            }
            Err(error) if error.is::<BadSettings>() => bail!(place.as_known(&error.to_string())),
            Err(error) => (place.as_known(&format!("{error:#}")), None),
        };
        self.catalog.broken.push(BrokenProblem {
            name,
            folder: place.path.clone(),
            reason,
            without_tests,
        });
        Ok(())
    }
}

fn folder_name(folder: &Path) -> String {
    let last = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    last(folder)
        .or_else(|| last(&folder.canonicalize().ok()?))
        .unwrap_or_else(|| "problem".into())
}

/// Without the extension, and without the revision and system of Polygon's `sum-7$linux.zip`.
fn archive_name(archive: &Path) -> String {
    let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
    let revised = stem
        .strip_suffix("$linux")
        .or_else(|| stem.strip_suffix("$windows"));
    let name = revised.map(|name| name.rsplit_once('-').map_or(name, |(name, _)| name));
    name.unwrap_or(stem.trim_end_matches(".tar")).into()
}
