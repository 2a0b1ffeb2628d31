//! Fills in the placeholders of a command. A value never splits a word, and is never read again for placeholders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::MIB;

/// The virtual machine's own share of a memory limit.
const RUNTIME_MIB: u64 = 32;
/// The JVM refuses a larger stack.
const MAX_STACK_MIB: u64 = 1024;

/// Paths of files are relative to `folder`.
pub struct Placeholders<'a> {
    pub folder: &'a Path,
    pub main: &'a Path,
    pub sources: &'a [PathBuf],
    pub class: &'a str,
    pub memory: u64,
}

impl Placeholders<'_> {
    /// The file that `{executable}` names.
    pub const EXECUTABLE: &'static str = "program.out";

    pub fn fill(&self, words: &[String]) -> Vec<OsString> {
        let fill = |word: &String| match word.as_str() {
            "{sources}" => self
                .sources
                .iter()
                .map(|source| self.file(source))
                .collect(),
            word => vec![self.fill_word(word)],
        };
        words.iter().flat_map(fill).collect()
    }

    pub fn fill_word(&self, mut word: &str) -> OsString {
        let mut filled = OsString::new();
        while let Some((before, rest)) = word.split_once('{') {
            filled.push(before);
            let known = rest
                .split_once('}')
                .and_then(|(name, after)| Some((self.value(name)?, after)));
            let (value, after) = known.unwrap_or(("{".into(), rest));
            filled.push(value);
            word = after;
        }
        filled.push(word);
        filled
    }

    fn value(&self, name: &str) -> Option<OsString> {
        let mib = self.memory / MIB;
        let heap = mib.saturating_sub(RUNTIME_MIB).max(mib / 2).max(8);
        let number = |value: u64| value.to_string().into();
        Some(match name {
            "main" | "source" | "sources" => self.file(self.main),
            "executable" => self.file(Path::new(Self::EXECUTABLE)),
            "folder" => self.folder.into(),
            "class" => self.class.into(),
            "memory_mib" => number(mib),
            "heap_mib" => number(heap),
            "half_heap_mib" => number(heap / 2),
            "young_mib" => number((mib / 16).clamp(2, 64)),
            "stack_mib" => number(mib.clamp(1, MAX_STACK_MIB)),
            "stack_kib" => number(mib.clamp(1, MAX_STACK_MIB) * 1024),
            _ => return None,
        })
    }

    /// In `.` a plain name stays bare, for readable messages; any other could be taken for an option.
    fn file(&self, name: &Path) -> OsString {
        let is_plain = name
            .as_os_str()
            .as_encoded_bytes()
            .first()
            .is_some_and(u8::is_ascii_alphanumeric);
        if self.folder == Path::new(".") && is_plain {
            name.into()
        } else {
            self.folder.join(name).into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_file_names_stay_single_words_and_never_become_options() {
        let sources = ["a b;{class}.c", "-rf.c", "@list.c"].map(PathBuf::from);
        let values = Placeholders {
            folder: Path::new("."),
            main: &sources[0],
            sources: &sources,
            class: "X",
            memory: 64 * MIB,
        };
        let words = ["-m{memory_mib}m", "{sources}", "{unknown}"].map(String::from);
        assert_eq!(
            values.fill(&words),
            [
                "-m64m",
                "a b;{class}.c",
                "./-rf.c",
                "./@list.c",
                "{unknown}"
            ]
        );
    }
}
