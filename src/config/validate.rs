//! Checks a problem's settings after they are parsed, such as that groups do not need one another
//! in a cycle.

use std::collections::{BTreeMap, HashSet};

use super::authoring::{Generate, INDEX_PLACEHOLDER, MAX_GENERATED_TESTS};
use super::file::{SettingsError, SettingsFile};
use super::language::LanguageSettings;
use super::settings::{GroupSettings, Settings};
use super::suggestion::closest_match;
use super::values::Size;
use crate::model::MIB;
use crate::results::{ADJUST, OVERRIDE};
use crate::text::name_key;

/// Maximum number of test groups in one problem.
const MAX_GROUPS: usize = 1_000;

/// `table` is the path of the table in `file` that holds `settings`.
pub fn validate(
    settings: &Settings,
    file: &SettingsFile,
    table: &[&str],
) -> Result<(), SettingsError> {
    let error = |path: &[&str], cause: &str| file.error_at(&[table, path].concat(), cause);
    let check_memory = |limit: Option<Size>, path: &[&str]| match limit {
        Some(Size(..MIB)) => Err(error(
            path,
            "no program fits in less than 1 MiB; write MiB, such as 256",
        )),
        _ => Ok(()),
    };
    check_memory(settings.memory_limit, &["memory_limit"])?;
    for (pattern, test) in settings.tests.iter().flat_map(|tables| &tables.0) {
        check_memory(test.memory_limit, &["tests", pattern, "memory_limit"])?;
    }
    for (name, check) in settings.checks.iter().flatten() {
        if let Some(cause) = check.fault() {
            return Err(error(&["checks", name], cause));
        }
    }
    for (key, command) in [("build", &settings.build), ("run", &settings.run)] {
        if command.as_ref().is_some_and(|own| own.trim().is_empty()) {
            return Err(error(
                &[key],
                "the command is empty; write one, or remove the key",
            ));
        }
    }
    if settings
        .allowed_languages
        .as_ref()
        .is_some_and(Vec::is_empty)
    {
        let cause = "the list is empty; name a language, as in [\"c\"], or remove the key";
        return Err(error(&["allowed_languages"], cause));
    }
    if let Some(languages) = &settings.languages {
        validate_languages(languages, error)?;
    }
    let mut items = HashSet::from(["", ADJUST, OVERRIDE].map(String::from));
    for item in settings.rubric.iter().flat_map(BTreeMap::keys) {
        if !items.insert(name_key(item)) {
            return Err(error(
                &["rubric", item],
                "that name of an item is taken; choose another",
            ));
        }
    }
    validate_generated(settings.generate.as_deref().unwrap_or_default(), error)?;
    match &settings.groups {
        Some(groups) => validate_groups(groups, error),
        None => Ok(()),
    }
}

/// `error` makes an error from the path of a key and a cause.
pub fn validate_languages(
    languages: &BTreeMap<String, LanguageSettings>,
    error: impl Fn(&[&str], &str) -> SettingsError,
) -> Result<(), SettingsError> {
    for (id, language) in languages {
        let error = |key, cause| Err(error(&["languages", id, key], cause));
        if !(0.001..=1000.0).contains(&language.time_multiplier.unwrap_or(1.0)) {
            return error("time_multiplier", "it must be a number from 0.001 to 1000");
        }
        for (key, command) in [
            ("compile", &language.compile),
            ("flags", &language.flags),
            ("run", &language.run),
        ] {
            if command.as_ref().is_some_and(|line| line.words().is_none()) {
                return error(key, "a quote in the command is not closed");
            }
        }
    }
    Ok(())
}

fn validate_generated(
    entries: &[Generate],
    error: impl Fn(&[&str], &str) -> SettingsError,
) -> Result<(), SettingsError> {
    let (mut names, mut total) = (HashSet::new(), 0);
    for (index, entry) in entries.iter().enumerate() {
        let error = |key, cause: &str| Err(error(&["generate", &index.to_string(), key], cause));
        let count = entry.count.unwrap_or(1);
        total += u64::from(count);
        if count == 0 || total > MAX_GENERATED_TESTS {
            let cause = format!("write a count from 1, and at most {MAX_GENERATED_TESTS} in all");
            return error("count", &cause);
        }
        if count > 1 && !entry.name.0.contains(INDEX_PLACEHOLDER) {
            let cause = "all its tests would have this name; put {i} in it, as in \"random/{i}\"";
            return error("name", cause);
        }
        for (name, _) in entry.tests() {
            if !names.insert(name.to_lowercase()) {
                let cause =
                    format!("an earlier entry is named {name:?} too; give each its own name");
                return error("name", &cause);
            }
        }
    }
    Ok(())
}

fn validate_groups(
    groups: &BTreeMap<String, GroupSettings>,
    error: impl Fn(&[&str], &str) -> SettingsError,
) -> Result<(), SettingsError> {
    if groups.len() > MAX_GROUPS {
        let cause = format!("there are over {MAX_GROUPS} groups; use fewer");
        return Err(error(&["groups"], &cause));
    }
    let mut needs = BTreeMap::new();
    for (name, group) in groups {
        let needed = group.needs.iter().map(|need| name_key(need)).collect();
        if needs.insert(name_key(name), needed).is_some() {
            let cause = "another group has this name, letter case aside; keep one";
            return Err(error(&["groups", name], cause));
        }
    }
    let is_unknown = |need: &&String| !needs.contains_key(&name_key(need));
    for (name, group) in groups {
        if let Some(need) = group.needs.iter().find(is_unknown) {
            let mut cause = format!("`{need}` is no group; add [groups.{need}]");
            let others = groups.keys().filter(|other| *other != name);
            if let Some(closest) = closest_match(need, others.map(String::as_str)) {
                cause += &format!(", or did you mean `{closest}`?");
            }
            return Err(error(&["groups", name, "needs"], &cause));
        }
    }
    if let Some(cycle) = find_cycle(needs)
        && let Some(name) = groups.keys().find(|name| name_key(name) == cycle[0])
    {
        let cycle = cycle.join(" -> ");
        let cause = format!("the groups need one another in a cycle ({cycle}); drop a need");
        return Err(error(&["groups", name, "needs"], &cause));
    }
    Ok(())
}

/// Returns a chain of groups in which each needs the next, and the last is the first again.
fn find_cycle(mut needs: BTreeMap<String, Vec<String>>) -> Option<Vec<String>> {
    // Remove groups as a topological sort does. Each group that remains needs another that remains.
    while let Some((independent, _)) = needs
        .iter()
        .find(|(_, needed)| needed.iter().all(|need| !needs.contains_key(need)))
    {
        needs.remove(&independent.clone());
    }
    let mut chain = Vec::new();
    let mut name = needs.keys().next()?;
    while !chain.contains(name) {
        chain.push(name.clone());
        name = needs[name].iter().find(|need| needs.contains_key(*need))?;
    }
    chain.push(name.clone());
    let start = chain.iter().position(|earlier| earlier == name)?;
    Some(chain.split_off(start))
}
