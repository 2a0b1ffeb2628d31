//! One submission, read and fingerprinted.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::dialect::Dialects;
use super::fingerprint::Fingerprint;
use crate::language::Languages;
use crate::model::{Source, SourceFile};
use crate::results::SourceText;
use crate::text::decode;

/// Of all the sources of one submission.
const MAX_KIB: u64 = 512;

pub struct Entry<'a> {
    pub student: &'a str,
    pub dialect: &'a str,
    pub sources: Arc<[SourceText]>,
    pub print: Fingerprint,
}

impl<'a> Entry<'a> {
    pub fn read(
        student: &'a str,
        source: &Source,
        languages: &Languages,
        dialects: &'a Dialects,
    ) -> Result<Self> {
        let of_file = |name: &Path| languages.of_file(name).map(|language| language.id.as_str());
        let sources = match &source.files[..] {
            [only] => read_sources([only])?,
            files => read_sources(files.iter().filter(|file| is_code(file, languages)))?,
        };
        let Some(largest) = sources
            .iter()
            .max_by_key(|source| (of_file(source.name.as_ref()).is_some(), source.text.len()))
        else {
            bail!("it has no source text")
        };
        let shebang = largest
            .text
            .lines()
            .next()
            .filter(|line| line.starts_with("#!"))
            .unwrap_or_default();
        let interpreted = [
            ("python", "python"),
            ("pypy", "pypy"),
            ("node", "javascript"),
        ];
        let by_shebang = interpreted
            .into_iter()
            .find(|(program, _)| shebang.contains(program))
            .map(|(_, id)| id);
        let language = of_file(largest.name.as_ref())
            .or(by_shebang)
            .or(source.language.as_deref());
        let (name, dialect) = dialects.of(language.unwrap_or_default());
        Ok(Self {
            student,
            dialect: name,
            print: Fingerprint::new(&sources, dialect),
            sources: sources.into(),
        })
    }
}

pub fn is_code(file: &SourceFile, languages: &Languages) -> bool {
    languages.of_file(&file.name).is_some() || languages.is_companion(&file.name)
}

/// Binary files are left out.
pub fn read_sources<'a>(
    files: impl IntoIterator<Item = &'a SourceFile>,
) -> Result<Vec<SourceText>> {
    let (mut sources, mut room) = (Vec::new(), MAX_KIB * 1024);
    for file in files {
        let bytes = file.data.head(room + 1)?;
        let text = decode(&bytes);
        // A stray NUL in a comment must not excuse a source from comparison.
        if text.bytes().take(64).filter(|&byte| byte == 0).count() > 4 {
            continue;
        }
        ensure!(
            bytes.len() as u64 <= room,
            "its sources are larger than {MAX_KIB} KiB"
        );
        room -= bytes.len() as u64;
        sources.push(SourceText {
            name: file.name.display().to_string(),
            text,
        });
    }
    Ok(sources)
}
