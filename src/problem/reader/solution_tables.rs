//! Applies the `[solutions."<pattern>"]` tables to the setter's solutions.

use super::context::ReadContext;
use super::name_pattern::NamePattern;
use crate::config::{ProblemSettings, Settings, SettingsError, closest_match};
use crate::problem::{Problem, Requirement, Scope};
use crate::text::name_key;

/// A pattern of the problem's own must match, since a misspelt one would leave a score unchecked.
pub fn apply(
    context: &ReadContext,
    settings: &Settings,
    file: &ProblemSettings,
    problem: &mut Problem,
) -> Result<(), SettingsError> {
    for (text, table) in settings.solutions.iter().flatten() {
        if let Some(id) = &table.language
            && context.languages.by_id(id).is_none()
        {
            let cause = format!("there is no language `{id}`; `grader doctor` lists them");
            return Err(file.error_at(&["solutions", text, "language"], &cause));
        }
        let pattern = NamePattern::new(text);
        let solutions = problem.authoring.solutions.iter_mut();
        let matching = Vec::from_iter(solutions.filter(|own| matches(&pattern, &own.name)));
        if matching.is_empty() && file.own.solutions.is_some() {
            let names = problem.authoring.solutions.iter().map(|own| &*own.name);
            let advice = match closest_match(text, names) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "write a path such as \"solutions/accepted/*\"".into(),
            };
            let cause = format!("the pattern matches no solution; {advice}");
            return Err(file.error_at(&["solutions", text], &cause));
        }
        for solution in matching {
            if let Some((min, max)) = table.score.map(|score| score.bounds()) {
                let requirement = Requirement::Score(min, max);
                let expectation = &mut solution.expectation;
                if !expectation.alternative.is_empty() {
                    expectation.alternative.push(requirement.clone());
                }
                expectation.require(&Scope::All, requirement);
            }
            if table.language.is_some() {
                let reference = problem.reference.iter_mut();
                let reference = reference.filter(|own| own.label == solution.source.label);
                for source in Vec::from_iter(reference)
                    .into_iter()
                    .chain([&mut solution.source])
                {
                    source.language.clone_from(&table.language);
                }
            }
        }
    }
    Ok(())
}

/// The pattern may leave out the folders at the start of the path.
fn matches(pattern: &NamePattern, path: &str) -> bool {
    let key = name_key(path);
    let mut tails = std::iter::successors(Some(&*key), |tail| Some(tail.split_once('/')?.1));
    tails.any(|tail| pattern.matches(tail))
}
