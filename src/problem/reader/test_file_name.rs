//! Tells from a file's name whether it is a test's input or answer, and which test it belongs to.

use std::ops::Range;

use super::listing::{FolderEntry, is_any_of};

/// The words that mark an answer. If an input has two answers, the earlier word wins.
const ANSWER_WORDS: [&str; 12] = [
    "ans", "answer", "answers", "expected", "exp", "out", "output", "outputs", "sol", "ok", "res",
    "a",
];
const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];
/// The answer words that mean something else as the name of a folder.
const AMBIGUOUS_FOLDERS: [&str; 5] = ["a", "sol", "ok", "res", "exp"];
/// The extensions that say nothing about a file's role.
const NEUTRAL_EXTENSIONS: [&str; 2] = ["txt", "dat"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileRole {
    Input,
    /// Of two answers to one input, the one with the lower rank is used.
    Answer {
        rank: usize,
    },
}

/// A file that is named like an input or an answer.
pub struct TestFile<'a> {
    pub entry: &'a FolderEntry,
    pub role: FileRole,
    /// Where the word that tells the role is in the entry's name. It is empty if there is none.
    role_word: Range<usize>,
    /// The file lies below a folder such as `input/`.
    in_role_folder: bool,
}

impl<'a> TestFile<'a> {
    pub fn classify(entry: &'a FolderEntry) -> Option<Self> {
        if entry.is_folder {
            return None;
        }
        let file_start = entry.name.rfind('/').map_or(0, |slash| slash + 1);
        let (folders, file) = entry.name.split_at(file_start);
        let folder_role = folders.rsplit('/').find_map(folder_role);
        let (role, word) = file_role(file, folder_role)?;
        Some(Self {
            entry,
            role,
            role_word: file_start + word.start..file_start + word.end,
            in_role_folder: folder_role.is_some(),
        })
    }

    /// Whether an input without an answer is likely to be a test. A name that is only a number may
    /// as well be a compiled solution.
    pub fn is_likely_test(&self) -> bool {
        let has_digit = self.entry.name.contains(|c: char| c.is_ascii_digit());
        self.in_role_folder || (has_digit && !self.role_word.is_empty())
    }

    /// The name without the word that tells the role, exactly as it is spelt.
    pub fn strict_key(&self) -> Option<String> {
        (!self.role_word.is_empty()).then(|| self.with_role_word_replaced("\0"))
    }

    /// A key that pairs `in/x.txt` with `out/x.txt`, whatever words are in `x`.
    pub fn folder_key(&self) -> Option<String> {
        let name = &self.entry.name;
        self.in_role_folder.then(|| without_role_folders(name))
    }

    /// The name without letter case, punctuation, `.txt` and every word that tells a role.
    pub fn loose_key(&self) -> Option<String> {
        let name = without_role_folders(&self.with_role_word_replaced(".")).to_lowercase();
        let (folders, file) = name.rsplit_once('/').unwrap_or(("", &name));
        let mut parts: Vec<_> = file.split(['.', '_', '-', ' ']).collect();
        parts.retain(|part| !part.is_empty() && !NEUTRAL_EXTENSIONS.contains(part));
        parts.retain(|part| part.len() == 1 || word_role(part).is_none());
        Some(format!("{folders}/{}", parts.join(".")))
    }

    /// The name of the test that has this input: its path without the extension, and without a
    /// folder such as `input/`.
    pub fn test_name(&self, answer: Option<&FolderEntry>) -> String {
        let input = self.entry;
        let (_, extension) = input.name.rsplit_once('.').unwrap_or_default();
        let is_known = word_role(extension).is_some() || is_any_of(extension, &NEUTRAL_EXTENSIONS);
        let name = if is_known { input.stem() } else { &input.name };
        // A folder that holds the answer too is a group, whatever it is called.
        let is_beside = |answer: &FolderEntry| answer.path.parent() == input.path.parent();
        if self.in_role_folder && !answer.is_some_and(is_beside) {
            return without_role_folders(name);
        }
        name.into()
    }

    fn with_role_word_replaced(&self, replacement: &str) -> String {
        let mut name = self.entry.name.clone();
        name.replace_range(self.role_word.clone(), replacement);
        name
    }
}

/// The role of a file with this name, and where the word that tells the role is in the name.
fn file_role(file: &str, folder_role: Option<FileRole>) -> Option<(FileRole, Range<usize>)> {
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let extension_range = file.len() - extension.len()..file.len();
    if let Some(role) = word_role(extension) {
        return Some((role, extension_range));
    }
    let is_numbered = extension.starts_with(|c: char| c.is_ascii_digit()) && extension != "7z";
    let is_data = extension.is_empty() || is_numbered || is_any_of(extension, &NEUTRAL_EXTENSIONS);
    if !is_data || file.ends_with('~') || stem.eq_ignore_ascii_case("readme") {
        return None;
    }
    let by_word = match stem {
        "I" | "i" if is_numbered => Some((FileRole::Input, 0..1)),
        "O" | "o" if is_numbered => Some((FileRole::Answer { rank: 0 }, 0..1)),
        _ => last_role_word(file),
    };
    let is_input = |role| role == FileRole::Input;
    match (by_word, folder_role) {
        (Some((own, word)), Some(folder)) if is_input(own) == is_input(folder) => Some((own, word)),
        (_, Some(folder)) => Some((folder, 0..0)),
        (Some(by_word), None) => Some(by_word),
        _ if extension.eq_ignore_ascii_case("dat") => Some((FileRole::Input, extension_range)),
        // Polygon calls an input `01`, and its answer `01.a`.
        _ if file.bytes().all(|c| c.is_ascii_digit()) => Some((FileRole::Input, extension_range)),
        _ => None,
    }
}

/// Finds the last word of two or more letters that tells a role.
fn last_role_word(name: &str) -> Option<(FileRole, Range<usize>)> {
    let words = name.rsplit(|c: char| !c.is_alphabetic());
    words.filter(|word| word.len() > 1).find_map(|word| {
        let start = word.as_ptr().addr() - name.as_ptr().addr();
        Some((word_role(word)?, start..start + word.len()))
    })
}

/// The role that a folder such as `input/` gives to its files. It ranks after any word in a name.
pub fn folder_role(name: &str) -> Option<FileRole> {
    let rank = ANSWER_WORDS.len();
    match word_role(name)? {
        FileRole::Input => Some(FileRole::Input),
        FileRole::Answer { .. } if is_any_of(name, &AMBIGUOUS_FOLDERS) => None,
        FileRole::Answer { .. } => Some(FileRole::Answer { rank }),
    }
}

fn word_role(word: &str) -> Option<FileRole> {
    if is_any_of(word, &INPUT_WORDS) {
        return Some(FileRole::Input);
    }
    let is_word = |known: &&str| known.eq_ignore_ascii_case(word);
    let rank = ANSWER_WORDS.iter().position(is_word)?;
    Some(FileRole::Answer { rank })
}

fn without_role_folders(path: &str) -> String {
    let mut parts: Vec<_> = path.split('/').collect();
    let file = parts.pop();
    parts.retain(|folder| folder_role(folder).is_none());
    parts.extend(file);
    parts.join("/")
}
