//! Finds a problem's tests: those on disk, with their arguments and data files, and those still to be generated.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::config::{Argument, Settings};
use crate::model::{Data, Source, SourceFile};
use crate::problem::listing::{Entry, Listing, walk};
use crate::problem::pairing::{Pair, Pairing, has_in_extension, pair};
use crate::problem::{GeneratorCall, Problem, Test};
use crate::text::{natural_order, read_text};

/// The folders of a problem that hold no tests.
pub const PROGRAM_FOLDERS: [&str; 14] = [
    "solutions",
    "submissions",
    "reference",
    "checker",
    "interactor",
    "validator",
    "generator",
    "include",
    "files",
    "statement",
    "src",
    "target",
    "node_modules",
    "venv",
];
const MAX_NAMED_IN_A_WARNING: usize = 5;

/// Adds the tests in natural order, the group `sample` first. Returns the names of those reached by a link.
pub fn add(
    problem: &mut Problem,
    listing: &Listing,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<HashSet<Arc<str>>> {
    let generates = settings
        .generate
        .as_ref()
        .is_some_and(|entries| !entries.is_empty());
    let is_data = |folder: &Entry| folder.stem_and_extension().1 == "files";
    let home = listing.folder("tests");
    let entries = match home {
        Some(tests) => walk(tests, &|folder| !is_data(folder))?,
        None if generates => Vec::new(),
        None => below_common_folder(walk(&problem.package.folder, &|it| {
            !is_data(it) && !it.is_among(&PROGRAM_FOLDERS)
        })?),
    };
    let mut pairing = pair(&entries);
    let is_native = |pair: &Pair| {
        has_in_extension(&pair.input.name) && pair.input.name.len() == pair.name.len() + 3
    };
    // `regen` and `--save` write to `tests/`, in this letter case.
    let has_own_home = home.map_or(pairing.pairs.is_empty(), |home| home.ends_with("tests"));
    problem.package.writable = has_own_home && pairing.pairs.iter().all(is_native);
    if !problem.package.writable {
        problem.package.format = "loose";
    }

    let mut links = HashSet::new();
    for Pair {
        name,
        input,
        answer,
    } in &pairing.pairs
    {
        let name: Arc<str> = name.as_str().into();
        links.extend(input.is_linked.then(|| Arc::clone(&name)));
        let file = |entry: &Entry| Data::File(entry.path.clone());
        problem.tests.push(Test {
            name,
            input: Some(file(input)),
            answer: answer.map(file),
            ..Test::default()
        });
    }
    add_recipes(problem, settings, &mut pairing, warnings)?;
    problem
        .tests
        .sort_unstable_by(|a, b| running_order(&a.name, &b.name));
    if let Some(twins) = problem
        .tests
        .windows(2)
        .find(|tests| tests[0].name == tests[1].name)
    {
        bail!(
            "two inputs in {} are both test {}; rename one",
            problem.package.folder.display(),
            twins[0].name
        );
    }
    if let Some(folder) = listing.folder("files") {
        problem.authoring.test_defaults.files = Source::trusted(folder)?.files;
    }
    add_extras(
        &mut problem.tests,
        &problem.authoring.test_defaults.files,
        &mut pairing.others,
    )?;

    warn_of(
        &pairing.answers_left,
        "belongs to no input, or is a second answer to one",
        warnings,
    );
    warn_of(
        &pairing.inputs_left,
        "is named like an input, but has no answer and is not used",
        warnings,
    );
    let others = pairing.others.iter().filter(|_| home.is_some());
    problem.authoring.stray_files = sorted_paths(
        pairing
            .answers_left
            .iter()
            .chain(&pairing.inputs_left)
            .chain(others),
    );
    Ok(links)
}

/// Takes a folder such as `test/` off the names, if all the tests lie in it.
fn below_common_folder(mut entries: Vec<Entry>) -> Vec<Entry> {
    if entries.iter().all(|entry| !entry.name.contains('/')) {
        return entries;
    }
    let top = |pair: &Pair| Some(format!("{}/", pair.name.split_once('/')?.0));
    let tops: HashSet<_> = pair(&entries).pairs.iter().map(top).collect();
    if let [Some(prefix)] = &Vec::from_iter(tops)[..]
        && entries.iter().any(|entry| entry.name.starts_with(prefix))
    {
        entries.retain(|entry| entry.name.starts_with(prefix));
        entries
            .iter_mut()
            .for_each(|entry| drop(entry.name.drain(..prefix.len())));
    }
    entries
}

fn add_recipes(
    problem: &mut Problem,
    settings: &Settings,
    pairing: &mut Pairing,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let Some(entries) = &settings.generate else {
        return Ok(());
    };
    let on_disk: HashMap<_, _> = problem
        .tests
        .iter()
        .zip(0..)
        .map(|(test, at)| (test.name.clone(), at))
        .collect();
    let folder = problem.package.folder.display();
    for entry in entries {
        let name = entry.name.0.as_str();
        let args = Argument::words(&entry.args);
        let recipe = problem
            .authoring
            .generator
            .clone()
            .map(|generator| GeneratorCall::new(generator, args));
        if let Some(&at) = on_disk.get(name) {
            problem.tests[at as usize].generator = recipe;
            continue;
        }
        if recipe.is_none() {
            bail!("test {name} is to be generated, but {folder} has no generator.<ext>; add one");
        }
        let stored = pairing
            .answers_left
            .iter()
            .position(|answer| answer.stem_and_extension().0 == name);
        let answer = stored.map(|at| Data::File(pairing.answers_left.remove(at).path.clone()));
        problem.tests.push(Test {
            name: name.into(),
            generator: recipe,
            answer,
            ..Test::default()
        });
    }
    if problem.authoring.generator.is_none() && !entries.is_empty() {
        warnings.push(format!(
            "{folder} has [[generate]] entries but no generator.<ext>; the stored inputs are used"
        ));
    }
    Ok(())
}

/// Gives each test `files/`, its `<test>.files/` and its `<test>.args`, and takes those out of `others`.
fn add_extras(tests: &mut [Test], for_all: &[SourceFile], others: &mut Vec<&Entry>) -> Result<()> {
    tests
        .iter_mut()
        .for_each(|test| test.files = for_all.to_vec());
    for entry in std::mem::take(others) {
        let (stem, extension) = entry.stem_and_extension();
        let find = || {
            let exact = tests
                .binary_search_by(|test| running_order(&test.name, stem))
                .ok();
            exact.or_else(|| {
                tests
                    .iter()
                    .position(|test| test.name.eq_ignore_ascii_case(stem))
            })
        };
        let is_extra = extension == if entry.is_folder { "files" } else { "args" };
        let Some(test) = is_extra.then(find).flatten().map(|at| &mut tests[at]) else {
            others.push(entry);
            continue;
        };
        if entry.is_folder {
            let mut all = Source::new("", std::mem::take(&mut test.files));
            all.overlay(&Source::trusted(&entry.path)?.files);
            test.files = all.files;
        } else {
            let words = shlex::split(&read_text(&entry.path)?);
            test.args = words
                .with_context(|| format!("{}: a quote is not closed", entry.path.display()))?;
        }
    }
    Ok(())
}

fn running_order(a: &str, b: &str) -> Ordering {
    let is_later = |name: &str| {
        !name
            .get(..7)
            .is_some_and(|start| start.eq_ignore_ascii_case("sample/"))
    };
    // Folder by folder, so that the tests of one group stay together.
    let by_parts = || {
        let differing = a.split('/').zip(b.split('/')).find(|(a, b)| a != b);
        differing.map_or(a.len().cmp(&b.len()), |(a, b)| natural_order(a, b))
    };
    is_later(a).cmp(&is_later(b)).then_with(by_parts)
}

fn sorted_paths<'a>(entries: impl Iterator<Item = &'a &'a Entry>) -> Vec<PathBuf> {
    let mut paths: Vec<_> = entries.map(|entry| entry.path.clone()).collect();
    paths.sort();
    paths
}

fn warn_of(entries: &[&Entry], fault: &str, warnings: &mut Vec<String>) {
    let paths = sorted_paths(entries.iter());
    warnings.extend(
        paths
            .iter()
            .take(MAX_NAMED_IN_A_WARNING)
            .map(|path| format!("{} {fault}", path.display())),
    );
    if let (Some(last), more @ 1..) = (
        warnings.last_mut(),
        paths.len().saturating_sub(MAX_NAMED_IN_A_WARNING),
    ) {
        last.push_str(&format!(", like {more} more files"));
    }
}
