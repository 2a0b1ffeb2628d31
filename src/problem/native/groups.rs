//! Builds the scoring tree from `points` and `[groups]`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::config::{
    BadSettings, GroupSettings, Points, ProblemSettings, Scoring, Settings, nearest,
};
use crate::model::Data;
use crate::problem::overrides::with_folders;
use crate::problem::{Group, Member, Problem, Test};
use crate::text::name_key;

/// A group's rules and its tests, or one test that lies in no group.
struct Part<'a> {
    group: Option<(&'a str, &'a GroupSettings)>,
    tests: Vec<Test>,
}

type Rules<'a> = BTreeMap<String, (&'a str, &'a GroupSettings)>;

pub fn arrange(
    problem: &mut Problem,
    links: &HashSet<Arc<str>>,
    settings: &Settings,
    file: &ProblemSettings,
    warnings: &mut Vec<String>,
) -> anyhow::Result<()> {
    let all = settings.groups.iter().flatten();
    let mut rules: Rules = all
        .map(|(name, group)| (name_key(name), (name.as_str(), group)))
        .collect();
    if !rules.is_empty() {
        hide(&mut problem.tests, &rules);
        // A table that only hides its tests leaves their scoring alone.
        let needed: HashSet<_> = rules
            .values()
            .flat_map(|(_, group)| &group.needs)
            .map(|it| name_key(it))
            .collect();
        let idle: Vec<_> = rules
            .extract_if(.., |key, (_, group)| {
                only_hides(group) && !needed.contains(key)
            })
            .collect();
        check_filled(problem, &rules, &idle, file)?;
    }
    let parts = split(std::mem::take(&mut problem.tests), &rules);
    let worth = test_worth(problem, &parts, file, warnings);
    let present: HashSet<_> = parts
        .iter()
        .filter_map(|part| Some(part.group?.0))
        .collect();
    let mut placer = Placer {
        tests: Vec::new(),
        same: HashMap::new(),
        shares: !links.is_empty(),
    };
    for Part { group, tests } in parts {
        let Some((name, group)) = group else {
            let members = tests.into_iter().map(|test| Member::Test {
                index: placer.place(test, None),
                points: worth,
            });
            problem.scoring.members.extend(members);
            continue;
        };
        let points = group
            .points
            .map_or(worth * tests.len() as f64, |Points(points)| points);
        let tests = tests.into_iter().map(|test| placer.place(test, Some(name)));
        let scored = match group.scoring {
            None | Some(Scoring::All) => Group::all(name, tests, points),
            Some(Scoring::Each) => Group::each(name, tests, points),
        };
        let needs = group
            .needs
            .iter()
            .filter_map(|need| Some(rules.get(&name_key(need))?.0));
        let needs = needs
            .filter(|need| present.contains(need))
            .map(String::from);
        problem
            .scoring
            .members
            .push(scored.needing(needs.collect()).into());
    }
    problem.tests = placer.tests;
    problem.scoring.order_by_needs()
}

fn only_hides(group: &GroupSettings) -> bool {
    group.hidden.is_some()
        && group.points.is_none()
        && group.scoring.is_none()
        && group.needs.is_empty()
}

/// The nearest folder decides, over the `hidden` list too.
fn hide(tests: &mut [Test], rules: &Rules) {
    for test in tests {
        let said = with_folders(&name_key(&test.name))
            .skip(1)
            .find_map(|folder| rules.get(folder)?.1.hidden);
        test.hidden = said.unwrap_or(test.hidden);
    }
}

fn group_of<'a>(test: &Test, rules: &Rules<'a>) -> Option<(&'a str, &'a GroupSettings)> {
    if rules.is_empty() {
        return None;
    }
    with_folders(&name_key(&test.name))
        .skip(1)
        .find_map(|folder| rules.get(folder))
        .copied()
}

/// Groups from `[defaults]` hold only for the problems that have them, but a problem's own must all have tests.
fn check_filled(
    problem: &Problem,
    rules: &Rules,
    idle: &[(String, (&str, &GroupSettings))],
    file: &ProblemSettings,
) -> Result<(), BadSettings> {
    let folders: HashSet<_> = problem
        .tests
        .iter()
        .flat_map(|test| with_folders(&test.name).skip(1))
        .collect();
    let mut filled: HashSet<_> = problem
        .tests
        .iter()
        .filter_map(|test| Some(group_of(test, rules)?.0))
        .collect();
    let keys: HashSet<_> = folders.iter().map(|folder| name_key(folder)).collect();
    filled.extend(
        idle.iter()
            .filter(|(key, _)| keys.contains(key))
            .map(|(_, (name, _))| name),
    );
    let Some((name, _)) = file
        .own
        .groups
        .iter()
        .flatten()
        .find(|(name, _)| !filled.contains(name.as_str()))
    else {
        return Ok(());
    };
    let mut others: Vec<_> = folders
        .into_iter()
        .filter(|folder| !rules.contains_key(&name_key(folder)))
        .collect();
    others.sort_unstable();
    let guess = nearest(name, others)
        .map(|other| format!(", or did you mean `{other}`?"))
        .unwrap_or_default();
    Err(file.error_at(
        &["groups", name],
        &format!("the group has no tests; put some in tests/{name}/{guess}"),
    ))
}

fn split<'a>(tests: Vec<Test>, rules: &Rules<'a>) -> Vec<Part<'a>> {
    let mut parts: Vec<Part> = Vec::new();
    let mut places = HashMap::new();
    for test in tests {
        let group = group_of(&test, rules);
        let at = match group {
            Some((name, _)) => *places.entry(name).or_insert(parts.len()),
            None => {
                parts.len() - usize::from(parts.last().is_some_and(|last| last.group.is_none()))
            }
        };
        if at == parts.len() {
            parts.push(Part {
                group,
                tests: Vec::new(),
            });
        }
        parts[at].tests.push(test);
    }
    parts
}

/// Settles the maximum score, and returns the worth of a test whose group states no points.
fn test_worth(
    problem: &mut Problem,
    parts: &[Part],
    file: &ProblemSettings,
    warnings: &mut Vec<String>,
) -> f64 {
    let stated = |part: &Part| {
        part.group
            .and_then(|(_, group)| group.points)
            .map(|Points(points)| points)
    };
    let total: f64 = parts.iter().filter_map(stated).sum();
    let mut others = parts
        .iter()
        .filter(|part| stated(part).is_none())
        .flat_map(|part| &part.tests)
        .peekable();
    if total == 0.0 && others.peek().is_some() {
        return problem.max_score / others.count() as f64;
    }
    let folder = problem.package.folder.display();
    if let Some(test) = others.find(|test| !name_key(&test.name).starts_with("sample")) {
        let name = &test.name;
        warnings.push(format!(
            "{folder}: test {name} is run but earns nothing, since it is in no group with points"
        ));
    }
    if file.own.points.is_some() && (problem.max_score - total).abs() > 1e-6 {
        warnings.push(format!(
            "{folder}: `points` is not used, since the groups have their own, {total} in all"
        ));
    }
    problem.max_score = total;
    0.0
}

/// Numbers the tests, and gives a test that is linked into a second group the number that it has in the first.
struct Placer<'a> {
    tests: Vec<Test>,
    same: HashMap<Vec<Option<std::path::PathBuf>>, (usize, &'a str)>,
    shares: bool,
}

impl<'a> Placer<'a> {
    fn place(&mut self, test: Test, group: Option<&'a str>) -> usize {
        let real = |data: &Option<Data>| data.as_ref()?.path()?.canonicalize().ok();
        if let Some(group) = group.filter(|_| self.shares && test.generator.is_none())
            && let Some(input) = real(&test.input)
        {
            let key = vec![Some(input), real(&test.answer)];
            let (index, first_group) = *self.same.entry(key).or_insert((self.tests.len(), group));
            let is_alike = |first: &Test| {
                (first.hidden, &first.args, &first.files) == (test.hidden, &test.args, &test.files)
            };
            if first_group != group && is_alike(&self.tests[index]) {
                return index;
            }
        }
        self.tests.push(test);
        self.tests.len() - 1
    }
}
