//! Builds the scoring tree from `points`, `[groups]` and `[tests]`. A group is a folder under `tests/`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::test_files::Links;
use crate::config::{
    Argument, GroupSettings, ProblemSettings, Scoring, Settings, SettingsError, closest_match,
};
use crate::model::Data;
use crate::problem::reader::name_pattern::ancestors;
use crate::problem::reader::{ReadContext, test_tables, testlib};
use crate::problem::scoring::round_score;
use crate::problem::{Group, Member, Problem, Test};
use crate::text::name_key;

/// One `[groups.NAME]` table.
#[derive(Clone, Copy)]
struct GroupTable<'a> {
    name: &'a str,
    settings: &'a GroupSettings,
}

/// Tables by the name keys of their folders.
type GroupTables<'a> = BTreeMap<String, GroupTable<'a>>;

/// The tests of one group, or consecutive tests that are in no group.
struct Section<'a> {
    table: Option<GroupTable<'a>>,
    tests: Vec<Test>,
}

impl Section<'_> {
    fn stated_points(&self) -> Option<f64> {
        Some(self.table?.settings.points?.0)
    }

    /// What each test earns by itself. `default` is for one that has no points from any table.
    fn shares(&self, default: f64) -> Vec<f64> {
        let of_group = self
            .stated_points()
            .map(|all| all / self.tests.len() as f64);
        let share = |test: &Test| of_group.or(test.points).unwrap_or(default);
        self.tests.iter().map(share).collect()
    }

    fn points(&self, default: f64) -> f64 {
        let sum = || self.shares(default).iter().sum();
        self.stated_points().unwrap_or_else(sum)
    }
}

/// Sets the problem's scoring and maximum score, and lists each group's tests together.
pub fn build_scoring(
    context: &ReadContext,
    settings: &Settings,
    file: &ProblemSettings,
    links: Links,
    problem: &mut Problem,
) -> Result<()> {
    let mut tables = GroupTables::new();
    for (name, settings) in settings.groups.iter().flatten() {
        tables.insert(name_key(name), GroupTable { name, settings });
    }
    if !tables.is_empty() {
        apply_to_tests(&tables, &mut problem.tests);
        let unscored = take_unscored(&mut tables);
        check_groups_have_tests(&problem.tests, &tables, &unscored, file)?;
    }
    if testlib::checkers_take_group(&problem.rules.task) {
        for test in &mut problem.tests {
            let group = table_of(test, &tables).map(|table| table.name);
            test.checker_args = testlib::group_args("tests", group);
        }
    }
    test_tables::apply_to_tests(settings, &mut problem.tests);
    let has_own_points = problem.tests.iter().any(|test| test.points.is_some());
    let sections = split_into_sections(std::mem::take(&mut problem.tests), &tables);
    let default_points = if has_own_points {
        add_up_points(context, &sections, file, &mut problem.max_score)?
    } else {
        distribute_points(context, &sections, file, &mut problem.max_score)
    };
    let present = sections.iter().filter_map(|section| section.table);
    let present: HashSet<_> = present.map(|table| table.name).collect();
    let mut list = TestList::default();
    for section in sections {
        let (points, shares) = (
            section.points(default_points),
            section.shares(default_points),
        );
        let member = |(index, points)| Member::Test { index, points };
        let tests = section.tests.into_iter();
        let Some(GroupTable { name, settings }) = section.table else {
            let indices = tests.map(|test| list.add(test));
            problem
                .scoring
                .members
                .extend(indices.zip(shares).map(member));
            continue;
        };
        let indices = tests.map(|test| match links {
            Links::Absent => list.add(test),
            Links::Present => list.add_or_share(test, name),
        });
        let mut group = match settings.scoring {
            None | Some(Scoring::All) => Group::all(name, indices, points),
            Some(Scoring::Each) => Group::sum(name, indices.zip(shares).map(member)),
        };
        let needs = settings.needs.iter();
        let needs = needs.filter_map(|need| present.get(tables.get(&name_key(need))?.name));
        group.needs = needs.map(ToString::to_string).collect();
        problem.scoring.members.push(group.into());
    }
    problem.tests = list.tests;
    problem.scoring.order_by_needs()
}

/// The nearest folder that sets a key decides. Its `hidden` overrides the problem's list too.
fn apply_to_tests(tables: &GroupTables, tests: &mut [Test]) {
    for test in tests {
        let key = name_key(&test.name);
        let hidden = folders_of(&key).find_map(|folder| tables.get(folder)?.settings.hidden);
        test.hidden = hidden.unwrap_or(test.hidden);
        let args_of = |folder| tables.get(folder)?.settings.validator_args.as_deref();
        test.validator_args =
            Argument::words(folders_of(&key).find_map(args_of).unwrap_or_default());
    }
}

/// Takes out the tables that only hide or validate their tests, since those leave the scoring alone.
fn take_unscored<'a>(tables: &mut GroupTables<'a>) -> GroupTables<'a> {
    let needs = tables.values().flat_map(|table| &table.settings.needs);
    let needed: HashSet<_> = needs.map(|need| name_key(need)).collect();
    let is_unscored = |key: &String, table: &mut GroupTable| {
        let group = table.settings;
        let scores = group.points.is_some() || group.scoring.is_some() || !group.needs.is_empty();
        (group.hidden.is_some() || group.validator_args.is_some())
            && !scores
            && !needed.contains(key)
    };
    tables.extract_if(.., is_unscored).collect()
}

/// The folders above a test, nearest first.
fn folders_of(test_name: &str) -> impl Iterator<Item = &str> {
    ancestors(test_name).skip(1)
}

fn table_of<'a>(test: &Test, tables: &GroupTables<'a>) -> Option<GroupTable<'a>> {
    if tables.is_empty() {
        return None;
    }
    folders_of(&name_key(&test.name)).find_map(|folder| tables.get(folder).copied())
}

/// A group from `[defaults]` applies only to the problems that have it, but each of a problem's own
/// groups must have tests.
fn check_groups_have_tests(
    tests: &[Test],
    tables: &GroupTables,
    unscored: &GroupTables,
    file: &ProblemSettings,
) -> Result<(), SettingsError> {
    let folders = tests.iter().flat_map(|test| folders_of(&test.name));
    let mut folders = Vec::from_iter(HashSet::<&str>::from_iter(folders));
    let scoring = tests.iter().filter_map(|test| table_of(test, tables));
    let others = folders
        .iter()
        .filter_map(|folder| unscored.get(&name_key(folder)));
    let used: HashSet<_> = scoring
        .chain(others.copied())
        .map(|table| table.name)
        .collect();
    let mut own_names = file.own.groups.iter().flatten().map(|(name, _)| name);
    let Some(name) = own_names.find(|name| !used.contains(name.as_str())) else {
        return Ok(());
    };
    let mut cause = format!("the group has no tests; put some in tests/{name}/");
    folders.retain(|folder| !tables.contains_key(&name_key(folder)));
    folders.sort_unstable();
    if let Some(suggestion) = closest_match(name, folders) {
        cause += &format!(", or did you mean `{suggestion}`?");
    }
    Err(file.error_at(&["groups", name], &cause))
}

/// The sections are in the order of their first tests.
fn split_into_sections<'a>(tests: Vec<Test>, tables: &GroupTables<'a>) -> Vec<Section<'a>> {
    let mut sections: Vec<Section> = Vec::new();
    let mut index_by_group = HashMap::new();
    for test in tests {
        let table = table_of(&test, tables);
        let index = match (table, sections.last()) {
            (Some(table), _) => *index_by_group.entry(table.name).or_insert(sections.len()),
            (None, Some(Section { table: None, .. })) => sections.len() - 1,
            (None, _) => sections.len(),
        };
        if index == sections.len() {
            let tests = Vec::new();
            sections.push(Section { table, tests });
        }
        sections[index].tests.push(test);
    }
    sections
}

/// Returns the points of each test whose group states none. If the groups state points, their sum
/// replaces `max_score`.
fn distribute_points(
    context: &ReadContext,
    sections: &[Section],
    file: &ProblemSettings,
    max_score: &mut f64,
) -> f64 {
    let total: f64 = sections.iter().filter_map(Section::stated_points).sum();
    let unstated = sections
        .iter()
        .filter(|section| section.stated_points().is_none());
    let others: Vec<_> = unstated.flat_map(|section| &section.tests).collect();
    if total == 0.0 && !others.is_empty() {
        return *max_score / others.len() as f64;
    }
    let mut names = others.iter().map(|test| &test.name);
    if let Some(name) = names.find(|name| !name_key(name).starts_with("sample")) {
        let message =
            format!("test {name} is run but earns nothing, since it is in no group with points");
        context.warn_in(context.folder(), &message);
    }
    replace_max_score(context, file, "groups", total, max_score);
    0.0
}

/// Where some tests state their points, makes `max_score` the sum. Returns the points of the others.
fn add_up_points(
    context: &ReadContext,
    sections: &[Section],
    file: &ProblemSettings,
    max_score: &mut f64,
) -> Result<f64, SettingsError> {
    for section in sections {
        if let (Some(group), Some(_)) = (section.table, section.stated_points())
            && let Some(test) = section.tests.iter().find(|test| test.points.is_some())
        {
            let cause = format!(
                "its test {} has points of its own in [tests]; give points to the group or to its \
                 tests, not to both",
                test.name
            );
            return Err(file.error_at(&["groups", group.name, "points"], &cause));
        }
    }
    let points = sections.iter().map(|section| section.points(1.0));
    replace_max_score(context, file, "tests", round_score(points.sum()), max_score);
    Ok(1.0)
}

/// Warns if the problem's own `points` say otherwise. `owners` are those whose points are added up.
fn replace_max_score(
    context: &ReadContext,
    file: &ProblemSettings,
    owners: &str,
    total: f64,
    max_score: &mut f64,
) {
    if file.own.points.is_some() && (*max_score - total).abs() > 1e-6 {
        let message =
            format!("`points` is not used, since the {owners} have their own, {total} in all");
        context.warn_in(context.folder(), &message);
    }
    *max_score = total;
}

/// The problem's tests, in which a test that is linked into several groups is listed once.
#[derive(Default)]
struct TestList<'a> {
    tests: Vec<Test>,
    /// By the canonical paths of an input and its answer, the first test's index and group.
    first_use: HashMap<(PathBuf, Option<PathBuf>), (usize, &'a str)>,
}

impl<'a> TestList<'a> {
    /// Returns the test's index.
    fn add(&mut self, test: Test) -> usize {
        self.tests.push(test);
        self.tests.len() - 1
    }

    /// Returns the index of the same test in another group, or else adds the test.
    fn add_or_share(&mut self, test: Test, group: &'a str) -> usize {
        let canonical = |data: &Option<Data>| data.as_ref()?.path()?.canonicalize().ok();
        let (None, Some(input)) = (&test.generator, canonical(&test.input)) else {
            return self.add(test);
        };
        let entry = self.first_use.entry((input, canonical(&test.answer)));
        let (index, first_group) = *entry.or_insert((self.tests.len(), group));
        let is_same = |first: &Test| {
            let settings = |test: &Test| (test.hidden, test.time_limit, test.memory_limit);
            first.runs_like(&test)
                && first.effects == test.effects
                && first.checker_args == test.checker_args
                && settings(first) == settings(&test)
        };
        if first_group != group && is_same(&self.tests[index]) {
            // It must be valid in each group.
            let shared = &mut self.tests[index];
            let both = [shared.validator_args.clone(), test.validator_args];
            shared.validations.extend(both.map(|args| (0, args)));
            return index;
        }
        self.add(test)
    }
}
