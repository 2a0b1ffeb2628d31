//! Finds a problem's tests: those on disk, with their arguments and data files, and those that are
//! still to be generated.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::companion_files::Companion;
use super::generators::Generators;
use crate::config::{ProblemSettings, Settings};
use crate::model::{Data, Source};
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::{FolderEntry, PROGRAM_FOLDERS, is_any_of, walk};
use crate::problem::reader::pairing::{Pairing, TestPair, pair_files};
use crate::problem::{GeneratorCall, Problem, Task, Test};
use crate::text::natural_order;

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
    file: &ProblemSettings,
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
    add_generated_tests(context, settings, file, &mut pairing, problem)?;
    sort_tests(context.folder(), &mut problem.tests)?;
    add_tests_without_input(context, &mut pairing, problem)?;
    if let Some(folder) = context.listing.folder("files") {
        let files = Source::read_following_links(folder)?.files;
        for test in &mut problem.tests {
            test.files = files.clone();
        }
        problem.authoring.test_defaults.files = files;
    }
    add_companions(&mut pairing, problem)?;
    record_stray_files(context, &pairing, problem);
    Ok(links)
}

fn data_of(file: &FolderEntry) -> Data {
    Data::file(&file.path)
}

/// Everything under `tests/`, or without that folder, whatever in the problem may be a test.
fn find_entries(context: &ReadContext, settings: &Settings) -> Result<Vec<FolderEntry>> {
    let may_hold_tests = |folder: &FolderEntry| Companion::of(folder).is_none();
    if let Some(tests) = context.listing.folder("tests") {
        return walk(tests, &may_hold_tests);
    }
    if settings.generate.iter().flatten().next().is_some()
        || context.listing.has_folder("unit_tests")
    {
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
    file: &ProblemSettings,
    pairing: &mut Pairing,
    problem: &mut Problem,
) -> Result<()> {
    let mut generators = Generators::new(context)?;
    problem.authoring.generator = generators.default_generator()?;
    let Some(entries @ [_, ..]) = settings.generate.as_deref() else {
        return Ok(());
    };
    let names = problem.tests.iter().map(|test| test.name.clone());
    let index_by_name: HashMap<_, usize> = names.zip(0..).collect();
    let mut lacks_generator = false;
    for (number, entry) in entries.iter().enumerate() {
        let generator = match &entry.generator {
            Some(name) => Some(generators.of_entry(&name.0, number, file)?),
            None => problem.authoring.generator.clone(),
        };
        lacks_generator |= generator.is_none();
        for (name, args) in entry.tests() {
            let call = generator.clone().map(|own| GeneratorCall::new(own, args));
            if let Some(&index) = index_by_name.get(&*name) {
                problem.tests[index].generator = call;
            } else {
                ensure!(
                    call.is_some(),
                    "test {name} is to be generated, but {} has no generator.<ext>; add one, or \
                     name one of generators/ with `generator`",
                    context.folder().display()
                );
                let mut test = Test::named(&*name);
                test.generator = call;
                test.answer = take_answer(pairing, &name);
                problem.tests.push(test);
            }
            problem.authoring.generated_tests.insert(name);
        }
    }
    if lacks_generator {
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

/// Adds a test for each name that has arguments, a command or files, but no input. Such a file with
/// nothing to expect of it is only a leftover, and must not make the problem ungradable.
fn add_tests_without_input(
    context: &ReadContext,
    pairing: &mut Pairing,
    problem: &mut Problem,
) -> Result<()> {
    let mut by_name: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for &entry in &pairing.unclassified {
        if let Some(kind) = Companion::of(entry)
            && owner_of(entry, &problem.tests).is_none()
        {
            let name = entry.stem().to_ascii_lowercase();
            by_name.entry(name).or_default().push((kind, entry));
        }
    }
    for companions in by_name.values() {
        let names = companions.iter().filter(|(kind, _)| kind.replaces_input());
        let Some(name) = names.map(|(_, entry)| entry.stem()).min() else {
            let (_, entry) = companions[0];
            context.warn_that(
                &entry.path,
                "belongs to no test; add its .in, .args or .cmd",
            );
            problem.authoring.reported_files.insert(entry.path.clone());
            continue;
        };
        let mut test = Test::named(name);
        test.input = Some(Vec::new().into());
        test.skips_validation = true;
        test.answer = take_answer(pairing, name);
        let mut kinds = companions.iter().map(|&(kind, _)| kind);
        let is_expected = test.answer.is_some() || kinds.clone().any(|kind| !kind.replaces_input());
        let is_meant = problem.reference.is_some() || kinds.any(|kind| kind == Companion::Command);
        if is_expected || (is_meant && context.listing.has_folder("tests")) {
            problem.tests.push(test);
        } else if context.listing.has_folder("tests") {
            let (_, entry) = companions[0];
            context.warn_that(&entry.path, "is no test; add its .out, or a reference");
            problem.authoring.reported_files.insert(entry.path.clone());
        }
    }
    if by_name.is_empty() {
        return Ok(());
    }
    sort_tests(context.folder(), &mut problem.tests)
}

/// Takes the answer of a test that has no input file out of the pairing.
fn take_answer(pairing: &mut Pairing, name: &str) -> Option<Data> {
    let answers = &mut pairing.unpaired_answers;
    let matching = (0..answers.len()).filter(|&index| answers[index].has_stem(&[name]));
    let index = matching.min_by_key(|&index| answers[index].stem() != name)?;
    Some(data_of(answers.remove(index)))
}

/// Gives each test its companion files, and takes those out of the pairing.
fn add_companions(pairing: &mut Pairing, problem: &mut Problem) -> Result<()> {
    for entry in std::mem::take(&mut pairing.unclassified) {
        let owner = |kind| Some((kind, owner_of(entry, &problem.tests)?));
        let Some((kind, index)) = Companion::of(entry).and_then(owner) else {
            pairing.unclassified.push(entry);
            continue;
        };
        ensure!(
            matches!(problem.rules.task, Task::Batch(_))
                || matches!(kind, Companion::Args | Companion::Files),
            "{} cannot be used with an interactor, which alone judges a run; remove it",
            entry.path.display()
        );
        kind.add_to(&mut problem.tests[index], entry)?;
    }
    Ok(())
}

/// The index of the test that has the name of this entry. `tests` must be in running order.
fn owner_of(entry: &FolderEntry, tests: &[Test]) -> Option<usize> {
    let exact = tests.binary_search_by(|test| running_order(&test.name, entry.stem()));
    let in_any_case = || tests.iter().position(|test| entry.has_stem(&[&test.name]));
    exact.ok().or_else(in_any_case)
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
