//! Pairs inputs with their answers by name alone: `1.in` and `1.out`, and the ways of other judges.

use std::collections::{HashMap, HashSet};

use super::listing::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Answer,
}

/// Words that tell the role of a file or of a folder's files. Of two answers, that with the earlier word is used.
const ANSWER_WORDS: [&str; 12] = [
    "ans", "answer", "answers", "expected", "exp", "out", "output", "outputs", "sol", "ok", "res",
    "a",
];
const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];

pub struct Pair<'a> {
    /// The input's path without its extension and without a folder such as `input/`.
    pub name: String,
    pub input: &'a Entry,
    pub answer: Option<&'a Entry>,
}

#[derive(Default)]
pub struct Pairing<'a> {
    /// In no order.
    pub pairs: Vec<Pair<'a>>,
    /// Answers that no input took.
    pub answers_left: Vec<&'a Entry>,
    /// Named like an input, but with no answer and not surely a test.
    pub inputs_left: Vec<&'a Entry>,
    pub others: Vec<&'a Entry>,
}

/// A file that is named like an input or an answer.
struct TestFile<'a> {
    entry: &'a Entry,
    role: Role,
    rank: usize,
    /// The word that tells its role, as a range of its name. Empty where only its folder tells.
    word: std::ops::Range<usize>,
    in_role_folder: bool,
}

pub fn pair<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Pairing<'a> {
    let mut pairing = Pairing::default();
    let (mut inputs, mut answers) = (Vec::new(), Vec::new());
    for entry in entries {
        match TestFile::of(entry) {
            Some(file) if file.role == Role::Input => inputs.push(file),
            Some(file) => answers.push(file),
            None => pairing.others.push(entry),
        }
    }
    let has_in_files = inputs
        .iter()
        .any(|input| has_in_extension(&input.entry.name));
    answers.sort_by_key(|answer| answer.rank);
    for key_of in [
        TestFile::strict_key,
        TestFile::folder_key,
        TestFile::loose_key,
    ] {
        pairing.match_by(key_of, &mut inputs, &mut answers);
    }
    for input in inputs {
        let name = &input.entry.name;
        // A bare number may as well be a compiled solution.
        let is_numbered =
            name.contains(|letter: char| letter.is_ascii_digit()) && !input.word.is_empty();
        if has_in_extension(name) || !has_in_files && (input.in_role_folder || is_numbered) {
            pairing.pairs.push(Pair {
                name: input.test_name(None),
                input: input.entry,
                answer: None,
            });
        } else {
            pairing.inputs_left.push(input.entry);
        }
    }
    pairing.answers_left = answers.iter().map(|answer| answer.entry).collect();
    pairing
}

impl<'a> Pairing<'a> {
    /// Pairs the files that have one key, and leaves the rest. A key that two inputs share pairs nothing.
    fn match_by(
        &mut self,
        key_of: fn(&TestFile<'a>) -> Option<String>,
        inputs: &mut Vec<TestFile<'a>>,
        answers: &mut Vec<TestFile<'a>>,
    ) {
        let mut by_key = HashMap::with_capacity(inputs.len());
        for (index, input) in inputs.iter().enumerate() {
            if let Some(key) = key_of(input) {
                by_key
                    .entry(key)
                    .and_modify(|only| *only = None)
                    .or_insert(Some(index));
            }
        }
        let mut paired = HashSet::with_capacity(inputs.len());
        answers.retain(|answer| {
            let Some(index) = key_of(answer).and_then(|key| by_key.remove(&key)?) else {
                return true;
            };
            let input = &inputs[index];
            self.pairs.push(Pair {
                name: input.test_name(Some(answer.entry)),
                input: input.entry,
                answer: Some(answer.entry),
            });
            paired.insert(index);
            false
        });
        let mut index = 0..;
        inputs.retain(|_| index.next().is_some_and(|index| !paired.contains(&index)));
    }
}

impl<'a> TestFile<'a> {
    fn of(entry: &'a Entry) -> Option<Self> {
        let start = entry.name.rfind('/').map_or(0, |slash| slash + 1);
        let (folders, file) = entry.name.split_at(start);
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let folder_role = folders.split('/').rev().find_map(folder_role);
        let found = |(role, rank), from: usize, length: usize| {
            let word = start + from..start + from + length;
            Some(Self {
                entry,
                role,
                rank,
                word,
                in_role_folder: folder_role.is_some(),
            })
        };
        if entry.is_folder {
            return None;
        }
        if let Some(role) = word_role(extension) {
            return found(role, stem.len() + 1, extension.len());
        }
        let is_dat = extension.eq_ignore_ascii_case("dat");
        let is_number =
            extension.starts_with(|letter: char| letter.is_ascii_digit()) && extension != "7z";
        let is_data =
            extension.is_empty() || extension.eq_ignore_ascii_case("txt") || is_number || is_dat;
        if !is_data || file.ends_with('~') || stem.eq_ignore_ascii_case("readme") {
            return None;
        }
        let mut words = words(file).filter(|(_, word)| word.len() > 1);
        let named = match stem {
            "I" | "i" if is_number => Some(((Role::Input, 0), 0, 1)),
            "O" | "o" if is_number => Some(((Role::Answer, 0), 0, 1)),
            _ => words.find_map(|(at, word)| Some((word_role(word)?, at, word.len()))),
        };
        match (named, folder_role) {
            (Some((role, at, length)), None) => found(role, at, length),
            (Some((role, at, length)), Some(folder)) if role.0 == folder => found(role, at, length),
            (_, Some(role)) => found((role, ANSWER_WORDS.len()), 0, 0),
            (None, None) if is_dat => found((Role::Input, 0), stem.len() + 1, extension.len()),
            (None, None) if is_bare_number(file) => found((Role::Input, 0), file.len(), 0),
            (None, None) => None,
        }
    }

    /// The name without the word that tells the role, exactly as it is spelt.
    fn strict_key(&self) -> Option<String> {
        let name = &self.entry.name;
        (!self.word.is_empty())
            .then(|| [&name[..self.word.start], &name[self.word.end..]].join("\0"))
    }

    /// For `in/x.txt` and `out/x.txt`, whatever words are in `x`.
    fn folder_key(&self) -> Option<String> {
        self.in_role_folder
            .then(|| without_role_folders(&self.entry.name))
    }

    /// What is left without letter case, punctuation, `.txt` and every word that tells a role.
    fn loose_key(&self) -> Option<String> {
        let name = &self.entry.name;
        let rest =
            without_role_folders(&[&name[..self.word.start], &name[self.word.end..]].join("."))
                .to_lowercase();
        let is_filler = |word: &str| {
            ["txt", "dat"].contains(&word) || word.len() > 1 && word_role(word).is_some()
        };
        let (folders, file) = rest.rsplit_once('/').unwrap_or(("", &rest));
        let parts = file
            .split(['.', '_', '-', ' '])
            .filter(|part| !part.is_empty() && !is_filler(part));
        Some(format!("{folders}/{}", parts.collect::<Vec<_>>().join(".")))
    }

    fn test_name(&self, answer: Option<&Entry>) -> String {
        let name = self.entry.name.as_str();
        let is_extension = |last: &str| {
            word_role(last).is_some() || ["txt", "dat"].contains(&&*last.to_lowercase())
        };
        let stem = name
            .rsplit_once('.')
            .filter(|(_, last)| is_extension(last))
            .map_or(name, |(stem, _)| stem);
        // A folder that holds the answer too is a group, whatever it is called.
        let is_group =
            || answer.is_some_and(|answer| answer.path.parent() == self.entry.path.parent());
        if self.in_role_folder && !is_group() {
            without_role_folders(stem)
        } else {
            stem.into()
        }
    }
}

pub fn has_in_extension(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("in"))
}

/// Polygon's `01`, whose answer is `01.a`.
fn is_bare_number(file: &str) -> bool {
    file.bytes().all(|byte| byte.is_ascii_digit())
}

/// The role that a folder such as `input/` gives to its files.
pub fn folder_role(name: &str) -> Option<Role> {
    let is_something_else = ["a", "sol", "ok", "res", "exp"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(name));
    word_role(name)
        .filter(|_| !is_something_else)
        .map(|(role, _)| role)
}

fn word_role(word: &str) -> Option<(Role, usize)> {
    let rank = |words: &[&str]| {
        words
            .iter()
            .position(|known| known.eq_ignore_ascii_case(word))
    };
    rank(&INPUT_WORDS)
        .map(|rank| (Role::Input, rank))
        .or_else(|| Some((Role::Answer, rank(&ANSWER_WORDS)?)))
}

/// The runs of letters, last first, each with its offset.
fn words(name: &str) -> impl Iterator<Item = (usize, &str)> {
    let offset = |word: &str| word.as_ptr().addr() - name.as_ptr().addr();
    name.rsplit(|letter: char| !letter.is_alphabetic())
        .map(move |word| (offset(word), word))
}

fn without_role_folders(path: &str) -> String {
    let Some((folders, file)) = path.rsplit_once('/') else {
        return path.into();
    };
    folders
        .split('/')
        .filter(|folder| folder_role(folder).is_none())
        .chain([file])
        .collect::<Vec<_>>()
        .join("/")
}
