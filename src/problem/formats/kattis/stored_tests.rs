//! Tells whether `data/secret` holds every test that a `generators.yaml` names. It needs only the
//! file's outline and ignores the numbers in names, so it suits every version of BAPCtools.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::data_folder::DataFolder;
use super::generators::{Node, children, count_values, is_case};
use crate::problem::reader::yaml;

/// False if the file at `path` is no YAML, since it may then name any test.
pub fn are_all_stored(path: &Path, data: &DataFolder) -> bool {
    let (Ok(root @ Node::Map(_)), Some(secret)) =
        (yaml::read_untyped(path), data.folders.get("secret"))
    else {
        return false;
    };
    let mut described = children(&root).filter(|(key, _)| key.text() == Some("secret"));
    secret.has_inputs() && described.all(|(_, group)| holds_group(secret, group, data))
}

fn holds_group(folder: &DataFolder, group: &Node, data: &DataFolder) -> bool {
    let mut settings = ["test_group.yaml", "testdata.yaml"].iter();
    let has_settings =
        settings.any(|key| group.get(key).is_some_and(|own| !own.entries().is_empty()));
    (!has_settings || folder.settings_file.is_some())
        && holds_cases(folder, group)
        && holds_included(folder, group, data)
        && holds_subgroups(folder, group, data)
}

fn holds_cases(folder: &DataFolder, group: &Node) -> bool {
    let mut needed = HashMap::<String, usize>::new();
    for (key, case) in children(group).filter(|(_, child)| is_case(child)) {
        let count = match (case.value("count"), count_values(case)) {
            (Some(&Node::Integer(count)), _) => u32::try_from(count).unwrap_or(u32::MAX) as usize,
            (_, Ok(values)) => values.map_or(1, |values| values.len()),
            (_, Err(_)) => return false,
        };
        *needed.entry(text_of(key)).or_default() += count;
    }
    let mut stored = HashMap::<&str, usize>::new();
    for key in inputs(folder).flat_map(possible_keys) {
        *stored.entry(key).or_default() += 1;
    }
    inputs(folder).count() >= needed.values().sum()
        && needed
            .iter()
            .all(|(key, count)| stored.get(&**key) >= Some(count))
}

/// Groups with equal keys have the folders with that key, in order.
fn holds_subgroups(folder: &DataFolder, group: &Node, data: &DataFolder) -> bool {
    let mut unused = BTreeMap::from_iter(&folder.folders);
    let absent = DataFolder::default();
    let mut subgroups = children(group).filter(|(_, child)| !is_case(child));
    subgroups.all(|(key, subgroup)| {
        let key = text_of(key);
        let mut names = unused.keys().copied();
        let name = names.find(|name| **name == key || without_number(name) == key);
        let stored = name.and_then(|name| unused.remove(name));
        holds_group(stored.unwrap_or(&absent), subgroup, data)
    })
}

fn holds_included(folder: &DataFolder, group: &Node, data: &DataFolder) -> bool {
    let stored = HashSet::<_>::from_iter(inputs(folder));
    let keys = group.value("include").map_or(&[][..], Node::items);
    keys.iter().map(text_of).all(|key| {
        // Older versions give a path.
        let included = inputs_with_key(data, key.rsplit('/').next().unwrap_or_default(), false);
        !included.is_empty() && included.iter().all(|name| stored.contains(name))
    })
}

/// The inputs below `folder` that have this key, or that lie in a group that has it.
fn inputs_with_key<'a>(folder: &'a DataFolder, key: &str, is_in_group: bool) -> Vec<&'a str> {
    let has_key = |name: &str| is_in_group || possible_keys(name).contains(key);
    let mut names = Vec::from_iter(inputs(folder).filter(|name| has_key(name)));
    for (name, inner) in &folder.folders {
        names.extend(inputs_with_key(inner, key, has_key(name)));
    }
    names
}

fn inputs(folder: &DataFolder) -> impl Iterator<Item = &str> {
    let tests = folder
        .files
        .iter()
        .filter(|(_, files)| files.contains_key("in"));
    tests.map(|(name, _)| name.as_str())
}

/// A name is a key, perhaps with the case's number before it and a value of `count` after it.
fn possible_keys(name: &str) -> HashSet<&str> {
    let without_count = name.rsplit_once('-').filter(|(_, last)| is_number(last));
    let names = [name, without_count.map_or(name, |(rest, _)| rest)];
    names
        .into_iter()
        .flat_map(|own| [own, without_number(own)])
        .collect()
}

fn without_number(name: &str) -> &str {
    let (first, rest) = name.split_once('-').unwrap_or((name, ""));
    if is_number(first) { rest } else { name }
}

fn is_number(text: &str) -> bool {
    text.parse::<u64>().is_ok()
}

fn text_of(key: &Node) -> String {
    match key {
        Node::Integer(number) => number.to_string(),
        // The oldest versions name a case by its input file.
        _ => key
            .text()
            .unwrap_or_default()
            .trim_end_matches(".in")
            .into(),
    }
}
