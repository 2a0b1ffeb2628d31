//! Reads one student's submission and fingerprints it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::dialect::Dialect;
use super::ngram_index::NgramIndex;
use crate::language::Languages;
use crate::model::{Source, SourceFile};
use crate::results::SourceText;
use crate::submission::without_notebooks;
use crate::text::decode;

/// The maximum size in KiB of all the sources of one submission.
const MAX_SOURCES_KIB: u64 = 512;

/// A submission that is ready to be compared.
pub struct StudentProgram<'a> {
    pub student: &'a str,
    pub dialect: Dialect<'a>,
    pub sources: Arc<[SourceText]>,
    pub ngram_index: NgramIndex,
}

impl<'a> StudentProgram<'a> {
    pub fn read(student: &'a str, source: &Source, languages: &'a Languages) -> Result<Self> {
        let source =
            without_notebooks(source, languages).map_err(|refusal| anyhow!(refusal.reason))?;
        let sources = match &source.files[..] {
            [only] => read_sources([only])?,
            files => read_sources(files.iter().filter(|file| is_code(file, languages)))?,
        };
        let language_of = |file: &SourceText| languages.of_file(Path::new(&file.name));
        let largest = sources
            .iter()
            .max_by_key(|file| (language_of(file).is_some(), file.text.len()))
            .context("it has no source text")?;
        let language_id = match language_of(largest) {
            Some(language) => Some(language.id.as_str()),
            None => language_of_shebang(&largest.text).or(source.language.as_deref()),
        };
        let dialect = Dialect::of(language_id.unwrap_or_default(), languages);
        Ok(Self {
            student,
            dialect,
            ngram_index: NgramIndex::new(&sources, dialect),
            sources: sources.into(),
        })
    }

    /// Whether the sources are the same, apart from their names, their order and their line ends.
    pub fn has_same_text_as(&self, other: &Self) -> bool {
        let is_covered_by = |left: &Self, right: &Self| {
            left.sources.iter().all(|source| {
                let is_same = |other: &SourceText| source.text.lines().eq(other.text.lines());
                right.sources.iter().any(is_same)
            })
        };
        self.sources.len() == other.sources.len()
            && is_covered_by(self, other)
            && is_covered_by(other, self)
    }
}

/// The id of the language that a script's `#!` line names.
fn language_of_shebang(text: &str) -> Option<&'static str> {
    let shebang = text.strip_prefix("#!")?.lines().next()?;
    if shebang.contains("python") || shebang.contains("pypy") {
        return Some("python");
    }
    shebang.contains("node").then_some("javascript")
}

/// Whether a file is a source or a header, by its extension.
pub fn is_code(file: &SourceFile, languages: &Languages) -> bool {
    languages.of_file(&file.name).is_some() || languages.is_header(&file.name)
}

/// Reads the text of each file. Binary files are left out.
pub fn read_sources<'a>(
    files: impl IntoIterator<Item = &'a SourceFile>,
) -> Result<Vec<SourceText>> {
    let mut sources = Vec::new();
    let mut bytes_left = MAX_SOURCES_KIB * 1024;
    for file in files {
        let bytes = file.data.head(bytes_left + 1)?;
        let text = decode(&bytes);
        // It takes several NULs, so that one in a comment cannot exempt a source from comparison.
        let is_binary = text.bytes().take(64).filter(|&byte| byte == 0).count() > 4;
        if is_binary {
            continue;
        }
        ensure!(
            bytes.len() as u64 <= bytes_left,
            "its sources are larger than {MAX_SOURCES_KIB} KiB"
        );
        bytes_left -= bytes.len() as u64;
        let name = file.name.display().to_string();
        sources.push(SourceText { name, text });
    }
    Ok(sources)
}
