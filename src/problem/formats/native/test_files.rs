//! Finds a problem's tests: those on disk, with their arguments and data files, and those that are
//! still to be generated.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::config::{Argument, Settings};
use crate::model::{Data, Source};
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::{FolderEntry, PROGRAM_FOLDERS, is_any_of, walk};
use crate::problem::reader::pairing::{Pairing, TestPair, pair_files};
use crate::problem::{GeneratorCall, Problem, Test};
use crate::text::{natural_order, read_text};

/// How many unpaired inputs, and how many unpaired answers, get a warning each.
const MAX_WARNINGS: usize = 5;

/// Whether any test's input is reached by a symbolic link. Only then can groups share tests.
#[derive(Clone, Copy)]
pub enum Links {
    Absent,
    Present,
}

/// Adds the tests in natural order, with the group `sample` first.
pub fn add_tests(
    context: &ReadContext,
    settings: &Settings,
    problem: &mut Problem,
) -> Result<Links> {
    let entries = find_entries(context, settings)?;
    let mut pairing = pair_files(&entries);
    problem.package.writable = has_native_layout(context, &pairing.pairs);
    if !problem.package.writable {
        problem.package.format = "loose";
    }
    let mut links = Links::Absent;
    for pair in &pairing.pairs {
        let mut test = Test::named(pair.name.as_str());
        test.input = Some(data_of(pair.input));
        test.answer = pair.answer.map(data_of);
        problem.tests.push(test);
        if pair.input.is_linked {
            links = Links::Present;
        }
    }
    add_generated_tests(context, settings, &mut pairing, problem)?;
    sort_tests(context.folder(), &mut problem.tests)?;
    if let Some(folder) = context.listing.folder("files") {
        let files = Source::read_following_links(folder)?.files;
        for test in &mut problem.tests {
            test.files = files.clone();
        }
        problem.authoring.test_defaults.files = files;
    }
    add_args_and_files(&mut pairing, &mut problem.tests)?;
    record_stray_files(context, &pairing, problem);
    Ok(links)
}

fn data_of(file: &FolderEntry) -> Data {
    Data::file(&file.path)
}

/// Everything under `tests/`, or without that folder, whatever in the problem may be a test.
fn find_entries(context: &ReadContext, settings: &Settings) -> Result<Vec<FolderEntry>> {
    let may_hold_tests = |folder: &FolderEntry| folder.extension() != "files";
    if let Some(tests) = context.listing.folder("tests") {
        return walk(tests, &may_hold_tests);
    }
    if settings.generate.iter().flatten().next().is_some() {
        return Ok(Vec::new());
    }
    let mut entries = walk(context.folder(), &|folder| {
        may_hold_tests(folder) && !folder.is_named(&PROGRAM_FOLDERS)
    })?;
    strip_common_folder(&mut entries);
    Ok(entries)
}

/// Takes a folder such as `test/` off the names, if all the tests lie in it.
fn strip_common_folder(entries: &mut Vec<FolderEntry>) {
    if entries.iter().all(|entry| !entry.name.contains('/')) {
        return;
    }
    let top_folder = |pair: &TestPair| Some(format!("{}/", pair.name.split_once('/')?.0));
    let folders: HashSet<_> = pair_files(&*entries).pairs.iter().map(top_folder).collect();
    if let [Some(prefix)] = &Vec::from_iter(folders)[..]
        && entries.iter().any(|entry| entry.name.starts_with(prefix))
    {
        entries.retain(|entry| entry.name.starts_with(prefix));
        for entry in entries {
            entry.name.drain(..prefix.len());
        }
    }
}

/// Whether every input is `tests/NAME.in`. `regen` and `--save` write to `tests/`, in lower case.
fn has_native_layout(context: &ReadContext, pairs: &[TestPair]) -> bool {
    let is_native = |pair: &TestPair| {
        pair.input.extension() == "in" && pair.input.stem().len() == pair.name.len()
    };
    match context.listing.folder("tests") {
        Some(folder) => folder.ends_with("tests") && pairs.iter().all(is_native),
        None => pairs.is_empty(),
    }
}

/// Gives each test in `[[generate]]` its generator call, and adds those that are not on disk.
fn add_generated_tests(
    context: &ReadContext,
    settings: &Settings,
    pairing: &mut Pairing,
    problem: &mut Problem,
) -> Result<()> {
    let Some(entries @ [_, ..]) = settings.generate.as_deref() else {
        return Ok(());
    };
    let generator = &problem.authoring.generator;
    let names = problem.tests.iter().map(|test| test.name.clone());
    let index_by_name: HashMap<_, usize> = names.zip(0..).collect();
    for entry in entries {
        let name = entry.name.0.as_str();
        let args = Argument::words(&entry.args);
        let call = generator
            .clone()
            .map(|source| GeneratorCall::new(source, args));
        if let Some(&index) = index_by_name.get(name) {
            problem.tests[index].generator = call;
            continue;
        }
        if call.is_none() {
            let folder = context.folder().display();
            bail!("test {name} is to be generated, but {folder} has no generator.<ext>; add one");
        }
        let mut test = Test::named(name);
        test.generator = call;
        let answers = &mut pairing.unpaired_answers;
        let stored = answers.iter().position(|answer| answer.stem() == name);
        test.answer = stored.map(|index| data_of(answers.remove(index)));
        problem.tests.push(test);
    }
    if generator.is_none() {
        let fault = "has [[generate]] entries but no generator.<ext>; the stored inputs are used";
        context.warn_that(context.folder(), fault);
    }
    Ok(())
}

fn sort_tests(folder: &Path, tests: &mut [Test]) -> Result<()> {
    tests.sort_unstable_by(|a, b| running_order(&a.name, &b.name));
    if let Some(same) = tests.windows(2).find(|two| two[0].name == two[1].name) {
        let folder = folder.display();
        let name = &same[0].name;
        bail!("two inputs in {folder} are both test {name}; rename one");
    }
    Ok(())
}

/// Compares names folder by folder, so that the tests of one group stay together.
fn running_order(a: &str, b: &str) -> Ordering {
    let is_sample = |name: &str| is_any_of(name.get(..7).unwrap_or(""), &["sample/"]);
    is_sample(b).cmp(&is_sample(a)).then_with(|| {
        let differing = a.split('/').zip(b.split('/')).find(|(a, b)| a != b);
        differing.map_or(a.len().cmp(&b.len()), |(a, b)| natural_order(a, b))
    })
}

/// Gives each test its `<test>.args` and `<test>.files/`, and takes those out of the pairing.
fn add_args_and_files(pairing: &mut Pairing, tests: &mut [Test]) -> Result<()> {
    for entry in std::mem::take(&mut pairing.unclassified) {
        let Some(test) = owner_of(entry, tests) else {
            pairing.unclassified.push(entry);
            continue;
        };
        if entry.is_folder {
            let mut combined = Source::new("", std::mem::take(&mut test.files));
            combined.overlay(&Source::read_following_links(&entry.path)?.files);
            test.files = combined.files;
        } else {
            test.args = shlex::split(&read_text(&entry.path)?)
                .with_context(|| format!("{}: a quote is not closed", entry.path.display()))?;
        }
    }
    Ok(())
}

/// The test whose `.args` or `.files/` this is. `tests` must be in running order.
fn owner_of<'a>(entry: &FolderEntry, tests: &'a mut [Test]) -> Option<&'a mut Test> {
    let extension = if entry.is_folder { "files" } else { "args" };
    if entry.extension() != extension {
        return None;
    }
    match tests.binary_search_by(|test| running_order(&test.name, entry.stem())) {
        Ok(index) => Some(&mut tests[index]),
        Err(_) => tests.iter_mut().find(|test| entry.has_stem(&[&test.name])),
    }
}

/// Records the files that belong to no test, and warns of those that are named like test files.
fn record_stray_files(context: &ReadContext, pairing: &Pairing, problem: &mut Problem) {
    let authoring = &mut problem.authoring;
    let answer_fault = "belongs to no input, or is a second answer to one";
    let input_fault = "is named like an input, but has no answer and is not used";
    for (files, fault) in [
        (&pairing.unpaired_answers, answer_fault),
        (&pairing.unpaired_inputs, input_fault),
    ] {
        let paths = sorted_paths(files);
        let more = paths.len().saturating_sub(MAX_WARNINGS);
        for (path, number) in paths.iter().zip(1..=MAX_WARNINGS) {
            if number == MAX_WARNINGS && more > 0 {
                context.warn_that(path, &format!("{fault}, like {more} more files"));
            } else {
                context.warn_that(path, fault);
            }
            authoring.reported_files.insert(path.clone());
        }
        authoring.stray_files.extend(paths);
    }
    if context.listing.has_folder("tests") {
        let others = sorted_paths(&pairing.unclassified);
        authoring.stray_files.extend(others);
    }
    authoring.stray_files.sort();
}

fn sorted_paths(entries: &[&FolderEntry]) -> Vec<PathBuf> {
    let mut paths: Vec<_> = entries.iter().map(|entry| entry.path.clone()).collect();
    paths.sort();
    paths
}
