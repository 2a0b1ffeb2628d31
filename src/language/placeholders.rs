//! Fills in the placeholders of a command, such as `{main}`. A value never splits a word, and is
//! never searched for more placeholders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::MIB;

/// The MiB of a memory limit that are left to a virtual machine itself, outside its heap.
const RUNTIME_MIB: u64 = 32;
/// The largest stack, in MiB, that the JVM accepts.
const MAX_STACK_MIB: u64 = 1024;

/// The values of the placeholders. The paths of files are relative to `folder`.
pub struct Placeholders<'a> {
    pub folder: &'a Path,
    pub main: &'a Path,
    pub sources: &'a [PathBuf],
    pub class: &'a str,
    /// The memory limit in bytes.
    pub memory: u64,
}

impl Placeholders<'_> {
    /// The file that `{executable}` names.
    pub const EXECUTABLE: &'static str = "program.out";

    /// Fills in a command. A word that is exactly `{sources}` becomes one word for each source.
    pub fn fill(&self, words: &[String]) -> Vec<OsString> {
        let mut filled = Vec::new();
        for word in words {
            if word == "{sources}" {
                filled.extend(self.sources.iter().map(|source| self.path_of(source)));
            } else {
                filled.push(self.fill_word(word));
            }
        }
        filled
    }

    /// Fills in one word. Braces that enclose no known placeholder stay as they are.
    pub(super) fn fill_word(&self, word: &str) -> OsString {
        let mut pieces = word.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            if let Some((name, rest)) = piece.split_once('}')
                && let Some(value) = self.value(name)
            {
                filled.extend([value, rest.into()]);
            } else {
                filled.push(format!("{{{piece}"));
            }
        }
        filled
    }

    pub fn value(&self, name: &str) -> Option<OsString> {
        let mib = self.memory / MIB;
        let heap = mib.saturating_sub(RUNTIME_MIB).max(mib / 2).max(8);
        let number = |value: u64| value.to_string().into();
        Some(match name {
            "main" | "source" | "sources" => self.path_of(self.main),
            "executable" => self.path_of(Path::new(Self::EXECUTABLE)),
            "folder" => self.folder.into(),
            "class" => self.class.into(),
            "memory_mib" => number(mib),
            "heap_mib" => number(heap),
            "heap_bytes_hex" => format!("{:x}", heap * MIB).into(),
            "half_heap_mib" => number(heap / 2),
            "young_mib" => number((mib / 16).clamp(2, 64)),
            "stack_mib" => number(mib.clamp(1, MAX_STACK_MIB)),
            "stack_kib" => number(mib.clamp(1, MAX_STACK_MIB) * 1024),
            _ => return None,
        })
    }

    /// In the folder `.`, a name that starts with a letter or a digit stays as it is, for readable
    /// messages. Any other name gets the folder in front, so that it cannot be taken for an option.
    fn path_of(&self, name: &Path) -> OsString {
        let first_byte = name.as_os_str().as_encoded_bytes().first();
        if self.folder == Path::new(".") && first_byte.is_some_and(u8::is_ascii_alphanumeric) {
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
