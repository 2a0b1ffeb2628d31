//! Reads the solutions in a CMS task's `sol/`, and task-maker's `@check-…` comments in them.

use anyhow::{Result, bail};

use crate::model::Source;
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::name_pattern::NamePattern;
use crate::problem::reader::program_language::{ProgramKind, resolve_language};
use crate::problem::reader::programs::source_text;
use crate::problem::{Expectation, Group, Member, Problem, Scope, Solution};
use crate::results::Verdict::{self, *};
use crate::text::name_key;

/// Adds the official solution, and each solution that states what it must get.
pub fn add_solutions(
    context: &ReadContext,
    folder: &FolderListing,
    problem: &mut Problem,
) -> Result<()> {
    for file in folder.files() {
        let Some(language) = context.languages.of_file(&file.path) else {
            continue;
        };
        let allowed = &problem.supported_languages;
        let is_allowed = allowed.is_empty() || allowed.contains(&language.id);
        if !is_allowed || file.has_stem(&["grader", "stub"]) || file.name.starts_with("template") {
            continue;
        }
        let mut source = Source::read_following_links(&file.path)?;
        let stated = stated_expectation(&source_text(&source.files[0]), &problem.scoring);
        let resolved = resolve_language(&mut source, ProgramKind::Solution, context.languages);
        let is_official = file.has_stem(&["solution", "soluzione"]);
        let expectation = match (stated, resolved) {
            (Err(error), _) | (_, Err(error)) => {
                context.warn_that(&file.path, &format!("is not verified: {error}"));
                continue;
            }
            (Ok(stated), _) if !stated.rules.is_empty() => stated,
            _ if is_official => Expectation::accepted("accepted"),
            _ => continue,
        };
        if is_official && problem.reference.is_none() {
            problem.reference = Some(source.clone());
        }
        problem.authoring.solutions.push(Solution {
            name: format!("sol/{}", file.name),
            source,
            expectation,
        });
    }
    Ok(())
}

/// Reads comments such as `@check-wrong-answer: small large*`. Without any, there are no rules.
fn stated_expectation(text: &str, root: &Group) -> Result<Expectation> {
    let mut subtasks: Vec<_> = root.members.iter().filter_map(Member::as_group).collect();
    if subtasks.is_empty() {
        subtasks.push(root);
    }
    let mut expectation = Expectation::labelled("what its @check comments say");
    for line in text.lines() {
        let (_, comment) = line.split_once("@check-").unwrap_or_default();
        let Some((check, names)) = comment.split_once(':') else {
            continue;
        };
        let (permitted, required): (&[Verdict], &[Verdict]) = match check {
            "accepted" => (&[Ac], &[]),
            "partial-score" => (&[Ac, Partial], &[Partial]),
            "wrong-answer" => (&[], &[Wa]),
            "time-limit-exceeded" | "wall-time-limit-exceeded" => (&[], &[Tle]),
            "memory-limit-exceeded" => (&[], &[Mle]),
            "runtime-error" => (&[], &[Re]),
            "zero" => (&[], &[Wa, Tle, Mle, Ole, Re]),
            other => bail!("`@check-{other}` is not supported"),
        };
        let patterns: Vec<_> = names.split_whitespace().map(NamePattern::new).collect();
        for subtask in &subtasks {
            let key = name_key(&subtask.name);
            if patterns.iter().any(|pattern| pattern.matches(&key)) {
                let scope = Scope::part(&subtask.name, subtask.tests());
                expectation.require_verdicts(&scope, permitted, required);
            }
        }
    }
    Ok(expectation)
}
