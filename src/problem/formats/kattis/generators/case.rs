//! Reads one case of `generators.yaml`: its command with the seed filled in, and its literal files.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use sha2::{Digest, Sha512};

use super::node::Node;
use crate::problem::TEXT_EXTENSIONS;
use crate::problem::formats::kattis::constants::Constants;

const OTHER_CASE_KEYS: [&str; 4] = ["generate", "copy", "count", "match"];
const MAX_COUNT: i128 = 100;
const MAX_RETRIES: i128 = 10_000;
const SEED_MODULUS: u32 = 1 << 31;

/// The keys that a case takes from the groups around it.
#[derive(Clone, Default)]
pub struct Inherited {
    pub solution: SolutionRule,
    salt: String,
    retries: u32,
}

#[derive(Clone, Default)]
pub enum SolutionRule {
    /// Any accepted solution will do.
    #[default]
    Unstated,
    /// The key is null, so each case must have its own answer.
    Absent,
    /// A path from the package's root.
    Path(String),
}

#[derive(Clone, Default)]
pub struct CaseRule {
    /// Its path below `data/`, without an extension.
    pub name: String,
    pub command: Option<Command>,
    /// A path below `generators/`, without an extension.
    pub copy: Option<String>,
    /// The text of its files, by extension.
    pub literals: BTreeMap<String, String>,
    pub aliases: BTreeMap<String, String>,
    pub solution: SolutionRule,
    /// The name of the case that this one only includes.
    pub original: Option<String>,
}

#[derive(Clone)]
pub struct Command {
    pub program: String,
    /// The arguments of the first attempt, and then of each retry.
    pub attempts: Vec<Vec<String>>,
}

impl Inherited {
    pub fn updated_by(&self, node: &Node) -> Result<Self> {
        let mut own = self.clone();
        match node.get("solution") {
            Some(Node::Null) => own.solution = SolutionRule::Absent,
            Some(path) => own.solution = SolutionRule::Path(text(path, "solution")?.into()),
            None => {}
        }
        if let Some(salt) = node.value("random_salt") {
            own.salt = text(salt, "random_salt")?.into();
        }
        match node.value("retries") {
            Some(&Node::Integer(count @ 1..=MAX_RETRIES)) => own.retries = count as u32,
            Some(_) => bail!("`retries` must be a whole number from 1 to {MAX_RETRIES}"),
            None => {}
        }
        Ok(own)
    }
}

/// Anything else that is a map is a group.
pub fn is_case(node: &Node) -> bool {
    let mut keys = TEXT_EXTENSIONS.iter().chain(&OTHER_CASE_KEYS);
    !matches!(node, Node::Map(_)) || keys.any(|key| node.get(key).is_some())
}

/// The values of `{count}`, if the case has a `count`.
pub fn count_values(node: &Node) -> Result<Option<Vec<i128>>> {
    let range = |first: i128, last: i128| {
        let is_short = (0..MAX_COUNT).contains(&last.checked_sub(first)?);
        is_short.then(|| Vec::from_iter(first..=last))
    };
    let integer = |item: &Node| match item {
        Node::Integer(number) => Some(*number),
        _ => None,
    };
    let values = match node.value("count") {
        None => return Ok(None),
        Some(&Node::Integer(count)) => range(1, count),
        Some(Node::Text(text)) => text.split_once("..=").and_then(|(first, last)| {
            range(
                first.parse::<i64>().ok()?.into(),
                last.parse::<i64>().ok()?.into(),
            )
        }),
        Some(list) => list.items().iter().map(integer).collect(),
    };
    let is_valid = |values: &Vec<i128>| {
        (1..=MAX_COUNT as usize).contains(&values.len())
            && HashSet::<&i128>::from_iter(values).len() == values.len()
    };
    let cause = "`count` must be a number, a list or a range such as 2..=5, of 1 to 100 values";
    values.filter(is_valid).map(Some).context(cause)
}

/// `count` is the value of `{count}`, if the case has a `count`.
pub fn read_case(
    name: String,
    node: &Node,
    count: Option<i128>,
    inherited: &Inherited,
    constants: &Constants,
) -> Result<CaseRule> {
    let inherited = inherited.updated_by(node)?;
    let text_at = |key| node.value(key).map(|value| text(value, key)).transpose();
    let (command, copy) = match node.text() {
        Some(path) if path.ends_with(".in") => (None, path.strip_suffix(".in")),
        Some(command) => (Some(command), None),
        None => (text_at("generate")?, text_at("copy")?),
    };
    let mut rule = CaseRule {
        name,
        copy: copy.map(Into::into),
        solution: inherited.solution.clone(),
        ..CaseRule::default()
    };
    if let Some(command) = command {
        let mut command = String::from_utf8(constants.substitute(command.as_bytes())?)?;
        if let Some(count) = count {
            command = command.replace("{count}", &count.to_string());
        }
        rule.command = Some(read_command(&command, count.unwrap_or(1), &inherited)?);
    }
    for extension in TEXT_EXTENSIONS {
        let Some(value) = node.value(extension) else {
            continue;
        };
        if let Some(target) = value.get("link").filter(|_| extension.contains('.')) {
            let target = text(target, "link")?;
            ensure!(
                TEXT_EXTENSIONS.contains(&target),
                "`{target}` is no file of a case"
            );
            rule.aliases.insert(extension.into(), target.into());
            continue;
        }
        let mut contents = match value {
            Node::Map(_) if extension == "yaml" => serde_saphyr::to_string(value)?,
            _ => text(value, extension)?.into(),
        };
        if !contents.is_empty() && !contents.ends_with('\n') {
            contents.push('\n');
        }
        rule.literals.insert(extension.into(), contents);
    }
    let is_shown_only =
        |key: &&str| rule.literals.contains_key(*key) && rule.name.starts_with("sample/");
    ensure!(
        rule.command.is_some()
            || rule.copy.is_some()
            || rule.literals.contains_key("in")
            || ["in.statement", "in.download", "interaction"]
                .iter()
                .any(is_shown_only),
        "it has no input; give it `generate`, `copy` or `in`"
    );
    Ok(rule)
}

fn read_command(command: &str, count: i128, inherited: &Inherited) -> Result<Command> {
    let words = split_words(command).context("a quote in its command is not closed")?;
    let (program, args) = words.split_first().context("its command is empty")?;
    let placeholder = Regex::new(r"\{seed(:[0-9]+)?\}")?;
    let seed_count = placeholder.find_iter(&args.join(" ")).count();
    ensure!(seed_count <= 1, "its command has {{seed}} twice; keep one");
    let first_seed = seed(command, count, &inherited.salt);
    let attempt = |retry: u32| {
        let seed = ((first_seed + retry) % SEED_MODULUS).to_string();
        let fill = |arg: &String| {
            placeholder
                .replace(&arg.replace("{name}", "testcase"), &seed)
                .into()
        };
        args.iter().map(fill).collect()
    };
    // Without a seed, a retry would only repeat the failure.
    let attempts = if seed_count == 0 {
        1
    } else {
        inherited.retries.max(1)
    };
    Ok(Command {
        program: program.clone(),
        attempts: (0..attempts).map(attempt).collect(),
    })
}

/// BAPCtools' seed: the SHA-512 of the salt, the count and the command, modulo 2^31.
fn seed(command: &str, count: i128, salt: &str) -> u32 {
    let count = if count == 1 {
        String::new()
    } else {
        format!(":{}", count - 1)
    };
    let digest = Sha512::digest(format!("{salt}{count}{}", command.trim()));
    u32::from_be_bytes([digest[60], digest[61], digest[62], digest[63]]) % SEED_MODULUS
}

/// Splits as Python's `shlex.split` does, to which `#`, `$` and a backquote are ordinary characters.
fn split_words(command: &str) -> Option<Vec<String>> {
    const STAND_INS: [(&str, &str); 3] = [("#", "\u{e000}"), ("$", "\u{e001}"), ("`", "\u{e002}")];
    let hide = |text: String, (sign, stand_in): &(&str, &str)| text.replace(sign, stand_in);
    let restore = |text: String, (sign, stand_in): &(&str, &str)| text.replace(stand_in, sign);
    let words = shlex::split(&STAND_INS.iter().fold(command.into(), hide))?;
    let restored = words
        .into_iter()
        .map(|word| STAND_INS.iter().fold(word, restore));
    Some(restored.collect())
}

fn text<'a>(node: &'a Node, key: &str) -> Result<&'a str> {
    node.text()
        .with_context(|| format!("`{key}` must be a text; put it in quotes"))
}
