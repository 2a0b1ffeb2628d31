//! Walks the groups of `generators.yaml`, and names and numbers their cases as BAPCtools does.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::case::{CaseRule, Inherited, count_values, is_case, read_case};
use super::node::Node;
use crate::problem::formats::kattis::constants::Constants;
use crate::problem::formats::kattis::names::is_valid_name;

/// The groups that may lie directly in `data/`, in the order in which they are numbered.
const ROOT_GROUPS: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];
/// How many cases a file may describe, the included ones too.
const MAX_CASES: usize = 100_000;

#[derive(Default)]
pub struct Rules {
    pub cases: Vec<CaseRule>,
    /// The path below `data/` of each group that has a `test_group.yaml`, and that file's text.
    pub group_settings: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

struct Walk<'a> {
    constants: &'a Constants,
    rules: Rules,
    /// The paths of the cases and groups that have each key.
    paths_by_key: HashMap<String, Vec<String>>,
    /// For the name of each case, that of the case which it is or includes.
    originals: HashMap<String, String>,
    /// All numbered cases of the file share one counter.
    case_numbers: Counter,
}

/// Numbers that are padded to the width of the last one.
struct Counter {
    last: usize,
    total: usize,
}

pub fn read_rules(root: &Node, constants: &Constants) -> Result<Rules> {
    ensure!(
        matches!(root, Node::Null) || (!is_case(root) && !is_numbered(root)),
        "it must be a map, in which `data` is a map with keys such as `sample` and `secret`"
    );
    let mut walk = Walk {
        constants,
        rules: Rules::default(),
        paths_by_key: HashMap::new(),
        originals: HashMap::new(),
        case_numbers: Counter::up_to(numbered_cases(root)?),
    };
    walk.group("", root, &Inherited::default())?;
    Ok(walk.rules)
}

impl Walk<'_> {
    fn group(&mut self, path: &str, node: &Node, inherited: &Inherited) -> Result<()> {
        let here = || format!("data/{path}");
        let inherited = inherited.updated_by(node).with_context(here)?;
        if let Some(settings) = node
            .value("test_group.yaml")
            .filter(|own| !own.entries().is_empty())
        {
            let text = serde_saphyr::to_string(settings)?;
            self.rules.group_settings.push((path.into(), text));
        }
        let included = self.included_cases(node).with_context(here)?;
        let groups = children(node).filter(|(_, child)| !is_case(child));
        let mut group_numbers = Counter::up_to(groups.count());
        for (key, child) in self.usable_children(path, node) {
            if is_case(child) {
                self.cases(path, key, child, is_numbered(node), &inherited)?;
                continue;
            }
            let name = if is_numbered(node) {
                group_numbers.name(key)
            } else {
                key.into()
            };
            let inner = self.register(path, key, &name)?;
            self.group(&inner, child, &inherited)?;
        }
        for case in included {
            self.include(path, case).with_context(here)?;
        }
        Ok(())
    }

    /// The children in the order in which BAPCtools takes them. It skips the others too.
    fn usable_children<'n>(&mut self, path: &str, node: &'n Node) -> Vec<(&'n str, &'n Node)> {
        let rank = |key: &str| ROOT_GROUPS.iter().position(|own| *own == key);
        let mut usable = Vec::new();
        for item in node.value("data").map_or(&[][..], Node::items) {
            let start = usable.len();
            for (key, child) in item.entries() {
                let key = if matches!(key, Node::Null) {
                    Some("")
                } else {
                    key.text()
                };
                match key {
                    Some(key) if !path.is_empty() || rank(key).is_some() => {
                        usable.push((key, child))
                    }
                    Some(key) => {
                        self.warn(format!("`{key}` is no group of data/, and is left out"))
                    }
                    None => self.warn(format!(
                        "a key in data/{path} is no text, and is left out; put it in quotes"
                    )),
                }
            }
            usable[start..].sort_by_key(|(key, _)| (rank(key).filter(|_| path.is_empty()), *key));
        }
        usable
    }

    /// Adds a case, or one for each value of its `count`.
    fn cases(
        &mut self,
        folder: &str,
        key: &str,
        node: &Node,
        is_numbered: bool,
        inherited: &Inherited,
    ) -> Result<()> {
        let counts = count_values(node).with_context(|| format!("`{key}` in data/{folder}"))?;
        let width = counts.as_deref().map_or(0, count_width);
        for count in counts.map_or(vec![None], |all| all.into_iter().map(Some).collect()) {
            let mut name = if is_numbered {
                self.case_numbers.name(key)
            } else {
                key.into()
            };
            name.extend(count.map(|count| format!("-{count:0width$}")));
            let path = self.register(folder, key, &name)?;
            let rule = read_case(path.clone(), node, count, inherited, self.constants);
            self.add(rule.with_context(|| format!("data/{path}"))?)?;
        }
        Ok(())
    }

    /// Returns the path of the case or group.
    fn register(&mut self, folder: &str, key: &str, name: &str) -> Result<String> {
        ensure!(
            is_valid_name(name) && name != "test_group",
            "`{name}` in data/{folder} cannot name a case or a group; use letters, digits, `_` and `-`"
        );
        let path = format!("{folder}/{name}")
            .trim_start_matches('/')
            .to_owned();
        self.paths_by_key
            .entry(key.into())
            .or_default()
            .push(path.clone());
        Ok(path)
    }

    fn add(&mut self, rule: CaseRule) -> Result<()> {
        ensure!(
            self.rules.cases.len() < MAX_CASES,
            "it describes over {MAX_CASES} cases; use fewer"
        );
        let original = rule.original.as_ref().unwrap_or(&rule.name);
        match self.originals.insert(rule.name.clone(), original.clone()) {
            None => self.rules.cases.push(rule),
            Some(earlier) if earlier == *original => {}
            Some(_) => bail!("two cases are both data/{}; rename one", rule.name),
        }
        Ok(())
    }

    fn included_cases(&self, group: &Node) -> Result<Vec<CaseRule>> {
        let mut cases = Vec::new();
        for key in group.value("include").map_or(&[][..], Node::items) {
            let key = key
                .text()
                .context("`include` must list keys as text; put them in quotes")?;
            let path = match self.paths_by_key.get(key).map(Vec::as_slice) {
                Some([only]) => only,
                Some(_) => bail!("it includes `{key}`, but several cases or groups have that key"),
                None => bail!("it includes `{key}`, but no earlier case or group has that key"),
            };
            let is_inside = |case: &&CaseRule| {
                let rest = case.name.strip_prefix(path.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            cases.extend(self.rules.cases.iter().filter(is_inside).cloned());
            ensure!(
                cases.len() <= MAX_CASES,
                "it includes over {MAX_CASES} cases; use fewer"
            );
        }
        Ok(cases)
    }

    fn include(&mut self, folder: &str, mut case: CaseRule) -> Result<()> {
        let original = case.original.get_or_insert(case.name);
        case.name = format!(
            "{folder}/{}",
            original.rsplit('/').next().unwrap_or_default()
        );
        self.add(case)
    }

    fn warn(&mut self, warning: String) {
        self.rules.warnings.push(warning);
    }
}

impl Counter {
    fn up_to(total: usize) -> Self {
        Self { last: 0, total }
    }

    /// The next number, followed by `key` unless that is empty.
    fn name(&mut self, key: &str) -> String {
        self.last += 1;
        let (number, width) = (self.last, self.total.to_string().len());
        let separator = if key.is_empty() { "" } else { "-" };
        format!("{number:0width$}{separator}{key}")
    }
}

fn is_numbered(group: &Node) -> bool {
    matches!(group.get("data"), Some(Node::List(_)))
}

/// The keys and values of a group's cases and inner groups.
pub fn children(group: &Node) -> impl Iterator<Item = &(Node, Node)> {
    let items = group.value("data").map_or(&[][..], Node::items);
    items.iter().flat_map(Node::entries)
}

fn numbered_cases(group: &Node) -> Result<usize> {
    let mut total = 0;
    for (_, child) in children(group) {
        if !is_case(child) {
            total += numbered_cases(child)?;
        } else if is_numbered(group) {
            total += count_values(child)?.map_or(1, |values| values.len());
        }
    }
    Ok(total)
}

/// Only consecutive values are padded with zeros.
fn count_width(values: &[i128]) -> usize {
    let (min, max) = (values.iter().min(), values.iter().max());
    let is_consecutive = min
        .zip(max)
        .is_some_and(|(min, max)| max - min + 1 == values.len() as i128);
    let widths = values.iter().map(|value| value.to_string().len());
    widths.max().filter(|_| is_consecutive).unwrap_or(0)
}
