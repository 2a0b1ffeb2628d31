//! Reads `unit_tests/`: tells the framework from the files, and gives each test file what it needs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::reference_layout::library_rules;
use crate::config::{ProblemSettings, Settings, closest_match};
use crate::language::{CodePattern, Framework, Languages};
use crate::model::{Source, SourceFile};
use crate::problem::reader::ReadContext;
use crate::problem::reader::programs::source_text;
use crate::problem::stored_listing::{LISTING_FILE, StoredListing};
use crate::problem::unit_tests::{ListedTest, TestFile, UnitTest, UnitTests};
use crate::problem::{Problem, Test};
use crate::submission::{Code, Reach, mark_needed};
use crate::syntax::{code_matches, file_words};
use crate::text::{natural_order, one_line, read_text, shorten};

const FOLDER: &str = "unit_tests";
const MAX_NAME_CHARS: usize = 200;

/// Call it once the problem has its other tests and its reference.
pub fn add_unit_tests(
    context: &ReadContext,
    file: &ProblemSettings,
    settings: &Settings,
    problem: &mut Problem,
) -> Result<()> {
    let Some(folder) = context.listing.folder(FOLDER) else {
        return Ok(());
    };
    let mut files = Source::read_following_links(folder)?.files;
    files.retain(|file| !file.name.iter().any(|part| part == "__pycache__"));
    files.sort_by(|a, b| natural_order(&a.name.to_string_lossy(), &b.name.to_string_lossy()));
    let frameworks = context.frameworks()?;
    let wanted = settings.framework.as_deref().map(str::to_lowercase);
    let is_wanted = |own: &&Framework| {
        wanted
            .as_ref()
            .is_none_or(|id| own.id == *id || own.family.as_ref() == Some(id))
    };
    let candidates = Vec::from_iter(frameworks.iter().filter(is_wanted));
    if let (Some(id), []) = (&wanted, &candidates[..]) {
        let ids = frameworks
            .iter()
            .map(|own| own.family.as_ref().unwrap_or(&own.id).as_str());
        let cause = format!(
            "`{id}` is no framework; did you mean `{}`?",
            closest_match(id, ids).unwrap_or_default()
        );
        return Err(file.error_at(&["framework"], &cause).into());
    }
    let framework = choose(&candidates, wanted.is_some(), &files, context.languages).with_context(|| {
        let folder = folder.display();
        format!("{folder} has no test file of a known framework; name one with `framework`, or add it to grader.toml")
    })?;
    let place = place_of(framework, &files, context.languages);
    let titles = Vec::from_iter(
        files
            .iter()
            .map(|own| own.name.with_extension("").display().to_string()),
    );
    for file in &mut files {
        file.name = place.join(&file.name);
    }
    let mut code = Vec::from_iter(
        files
            .iter()
            .filter_map(|own| Code::of(own, context.languages)),
    );
    let mut test_files = Vec::new();
    for (own, title) in files.iter().zip(titles) {
        if is_test_file(own, framework, context.languages) {
            let mut needed = files_for(&own.name, &files, &mut code, framework, context.languages);
            needed.extend_from_slice(&problem.authoring.test_defaults.files);
            test_files.push(TestFile {
                title,
                path: own.name.clone(),
                files: needed,
            });
        }
    }
    let is_jar_or_header = |own: &&SourceFile| is_jar_or_header(&own.name, context.languages);
    let jars_and_headers = Vec::from_iter(files.iter().filter(is_jar_or_header).cloned());
    let own_code = files
        .iter()
        .filter(|own| context.is_source(&own.name) && !is_jar_or_header(own));
    let stored = stored_listing(context)
        .transpose()?
        .filter(|_| problem.reference.is_none());
    let reference = problem.reference.as_ref().map(|own| own.files.clone());
    let reference = reference
        .or(stored.as_ref().map(StoredListing::layout))
        .unwrap_or_default();
    let stored = stored.map(|own| own.tests_in(&test_files));
    let listed = context.listed_tests.or(stored.as_deref());
    let mut library = library_rules(
        context,
        framework,
        own_code.cloned().collect(),
        &test_files[0].path,
        &reference,
        &problem.name,
    )?;
    // A copy of the solution among the tests would be tested in place of each student's.
    let layout = library.layout.clone();
    let is_solution = |file: &SourceFile| {
        let has_its_name = layout
            .iter()
            .any(|name| *name == file.name || place.join(name) == file.name);
        has_its_name && !context.languages.is_header(&file.name) && !framework.is_shared(&file.name)
    };
    library.test_sources.retain(|file| !is_solution(file));
    for test_file in &mut test_files {
        test_file.files.retain(|file| !is_solution(file));
    }
    framework
        .commands()
        .for_each(|command| problem.building.add_command(command));
    let mut unit_tests = UnitTests {
        library: Arc::new(library),
        framework_settings: format!("{framework:?}"),
        files: test_files,
        jars_and_headers,
        are_only_tests: problem.tests.is_empty(),
        is_listed: listed.is_some(),
        skipped: Vec::new(),
        exposed_data: BTreeSet::new(),
    };
    if let Some(listed) = listed {
        add_listed(listed, &mut unit_tests, problem);
        ensure!(
            !problem.tests.is_empty(),
            "{} holds no test that runs",
            folder.display()
        );
    }
    problem.unit_tests = Some(unit_tests);
    Ok(())
}

fn stored_listing(context: &ReadContext) -> Option<Result<StoredListing>> {
    let path = Some(context.folder().join(LISTING_FILE)).filter(|own| own.is_file())?;
    let read = || Ok(serde_json::from_str(&read_text(&path)?)?);
    Some(Result::<_>::with_context(read(), || {
        format!("{} is damaged; unpack the handout again", path.display())
    }))
}

/// The first candidate that the files show a sign of. If the teacher has named them, any will do.
fn choose<'a>(
    candidates: &[&'a Framework],
    is_named: bool,
    files: &[SourceFile],
    languages: &Languages,
) -> Option<&'a Framework> {
    let has_tests = |own: &&Framework| files.iter().any(|file| is_test_file(file, own, languages));
    let is_detected = |own: &&Framework| match &own.detect {
        Some(CodePattern(pattern)) => files
            .iter()
            .any(|file| pattern.is_match(&source_text(file))),
        None => true,
    };
    let mut usable = candidates.iter().copied().filter(has_tests);
    usable
        .clone()
        .find(is_detected)
        .or(usable.next_back().filter(|_| is_named))
}

fn is_test_file(file: &SourceFile, framework: &Framework, languages: &Languages) -> bool {
    let in_language = languages.of_file(&file.name).is_some_and(|own| {
        let ids = [Some(&own.id), own.fallback_language.as_ref()];
        ids.contains(&Some(&framework.language))
    });
    let language = languages.for_reading(&file.name);
    let holds_tests = |pattern| code_matches(&source_text(file), language, Some(pattern));
    let is_named = framework.is_named_as_test(&file.name);
    match &framework.holds_tests {
        _ if framework.is_shared(&file.name) || is_jar_or_header(&file.name, languages) => false,
        // Go has helpers that are named as tests are.
        Some(pattern) if language.finds_other_folders => is_named && holds_tests(pattern),
        pattern => is_named || (in_language && pattern.as_ref().is_some_and(holds_tests)),
    }
}

fn is_jar_or_header(name: &Path, languages: &Languages) -> bool {
    let is_jar = name.extension().is_some_and(|own| own == "jar");
    is_jar || languages.is_header(name) || name.ends_with("catch_amalgamated.cpp")
}

/// Where the tests go: beside the code, unless they are a package or look for the code above them.
fn place_of(framework: &Framework, files: &[SourceFile], languages: &Languages) -> PathBuf {
    let looks_above = |file: &SourceFile| {
        let is_at_top = file.name.iter().count() == 1 && languages.of_file(&file.name).is_some();
        is_at_top
            && (file.name.ends_with("__init__.py")
                || ["'../", "\"../"]
                    .iter()
                    .any(|own| source_text(file).contains(own)))
    };
    match &framework.folder {
        Some(folder) if files.iter().all(|file| file.name.starts_with(folder)) => PathBuf::new(),
        Some(folder) => folder.into(),
        None if files.iter().any(looks_above) => "tests".into(),
        None => PathBuf::new(),
    }
}

/// A test file with the sources that it needs, and all headers and data.
fn files_for(
    test: &Path,
    files: &[SourceFile],
    code: &mut [Code<'_>],
    framework: &Framework,
    languages: &Languages,
) -> Vec<SourceFile> {
    for own in code.iter_mut() {
        own.is_needed = own.name == test || framework.is_shared(&own.name);
        let is_test = files
            .iter()
            .any(|file| file.name == own.name && is_test_file(file, framework, languages));
        own.reach = if is_test { Reach::Name } else { Reach::Package };
    }
    mark_needed(code, &HashSet::new());
    let is_wanted = |file: &&SourceFile| match code.iter().find(|own| own.name == file.name) {
        Some(own) => {
            (own.is_needed || own.is_header) && !file.name.ends_with("catch_amalgamated.cpp")
        }
        None => true,
    };
    files.iter().filter(is_wanted).cloned().collect()
}

/// A file that uses a helper from another test file, or that is a suite, lists that file's tests too.
/// Returns each test once, in the file that defines it.
fn without_repeats<'a>(listed: &'a [ListedTest], files: &[TestFile]) -> Vec<&'a ListedTest> {
    let mut listers: HashMap<&str, Vec<usize>> = HashMap::new();
    for test in listed {
        listers.entry(&test.id).or_default().push(test.file);
    }
    let source_in = |user: usize, used: usize| {
        files[user]
            .files
            .iter()
            .find(|own| own.name == files[used].path)
    };
    // Where two files use each other, only the text tells.
    let rank = |file: usize, id: &str| {
        let has_id = source_in(file, file)
            .is_some_and(|own| file_words(&source_text(own)).any(|word| word == id));
        (files[file].files.len(), !has_id, file)
    };
    let is_repeat = |test: &ListedTest| {
        let mut others = listers[&*test.id]
            .iter()
            .filter(|&&other| other != test.file);
        others.any(|&other| {
            source_in(test.file, other).is_some()
                && rank(other, &test.id) < rank(test.file, &test.id)
        })
    };
    listed.iter().filter(|test| !is_repeat(test)).collect()
}

fn add_listed(listed: &[ListedTest], unit_tests: &mut UnitTests, problem: &mut Problem) {
    let listed = without_repeats(listed, &unit_tests.files);
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for test in &listed {
        *counts.entry(&test.name).or_default() += 1;
    }
    // On Gradescope, a test without a weight earns nothing.
    let has_weights = listed.iter().any(|test| test.points.is_some());
    let mut taken: HashSet<String> = problem.test_names().map(String::from).collect();
    for own in listed {
        let mut name = shorten(&one_line(&own.name), MAX_NAME_CHARS);
        if unit_tests.library.framework.names_file || counts[&*own.name] > 1 {
            name = format!("{}/{name}", unit_tests.files[own.file].title);
        }
        let numbered = (2..).map(|number| format!("{name}~{number}"));
        let name = [name.clone()]
            .into_iter()
            .chain(numbered)
            .find(|own| taken.insert(own.clone()))
            .unwrap_or_default();
        if own.is_skipped {
            unit_tests.skipped.push(name);
            continue;
        }
        problem.tests.push(Test {
            input: Some(Vec::new().into()),
            unit: Some(UnitTest {
                file: own.file,
                id: own.id.clone(),
                start_up: own.start_up,
            }),
            points: own.points.or(has_weights.then_some(0.0)),
            hidden: own.hidden,
            skips_validation: true,
            ..Test::named(name)
        });
    }
}
