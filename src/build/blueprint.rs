//! All that decides what a build gives, worked out without building.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex_lite::Regex;

use super::entry::{self, Text};
use super::{BuildError, Builder, jvm, shebang};
use crate::cache::Key;
use crate::language::{EXECUTABLE, Language, SCRIPT, Toolchain};
use crate::model::{Data, MIB, Source, SourceFile};
use crate::text::{NormalizedReader, decode};

const MAX_SOURCE: u64 = 16 * MIB;

pub struct BuildPlan {
    pub key: Key,
    pub toolchain: Arc<Toolchain>,
    /// For `.C`: the same as C.
    pub fallback: Option<Box<BuildPlan>>,
    /// How often it is likely to run. It decides how the program is linked, and nothing that the program does.
    pub runs: usize,
    /// It will not be asked for again, so the cache is spared it.
    pub skips_cache: bool,
    pub(super) files: Vec<SourceFile>,
    pub(super) main: PathBuf,
    /// What the compiler is given, `main` first.
    pub(super) sources: Vec<PathBuf>,
    pub(super) class: String,
    /// The names that we gave, with those that the owner knows.
    pub(super) renamed: Vec<(String, String)>,
}

impl Builder {
    pub fn language_of(&self, source: &Source) -> Result<&Language, BuildError> {
        let (id, languages) = (
            entry::language_of(source, self.toolchains.languages()),
            self.toolchains.languages(),
        );
        let unknown = || {
            BuildError::Fault(format!(
                "there is no language `{id}`; add [languages.{id}] to grader.toml"
            ))
        };
        languages.by_id(&id).ok_or_else(unknown)
    }

    /// The one of `files` that has an entry point in this language, if any has.
    pub fn driver_among<'a>(
        &self,
        files: &'a [SourceFile],
        language: &Language,
    ) -> Option<&'a Path> {
        let is_source = |file: &&SourceFile| {
            self.toolchains
                .languages()
                .of_file(&file.name)
                .is_some_and(|its| its.id == language.id)
        };
        let starts = |file: &&SourceFile| {
            mended(&file.data, MIB).is_ok_and(|bytes| entry::has_entry_point(&bytes, language))
        };
        files
            .iter()
            .filter(is_source)
            .find(starts)
            .map(|file| file.name.as_path())
    }

    pub fn plan(&self, source: &Source) -> Result<BuildPlan, BuildError> {
        let mut blueprint = self.plan_as(source, &self.language_of(source)?.id)?;
        if source.language.is_none()
            && source
                .files
                .iter()
                .any(|file| file.name.extension().is_some_and(|it| it == "C"))
        {
            blueprint.fallback = self.plan_as(source, "c").ok().map(Box::new);
        }
        Ok(blueprint)
    }

    fn plan_as(&self, source: &Source, id: &str) -> Result<BuildPlan, BuildError> {
        let languages = self.toolchains.languages();
        let stand_in = languages
            .by_id(id)
            .and_then(|language| language.stand_in.as_deref())
            .filter(|_| source.language.is_some());
        let found = self
            .toolchains
            .get(id)
            .or_else(|error| stand_in.map_or(Err(error), |id| self.toolchains.get(id)));
        let toolchain = found.map_err(BuildError::Fault)?;
        let mut draft = match id {
            EXECUTABLE | SCRIPT => shebang::draft(source, toolchain, &self.toolchains)?,
            _ => self.draft(source, toolchain)?,
        };
        draft.files.sort_by(|a, b| a.name.cmp(&b.name));
        let mut key = Key::builder()
            .key(draft.toolchain.fingerprint)
            .value((&draft.sources, self.sandbox.level()));
        for file in &draft.files {
            key = key
                .value(&file.name)
                .key(Key::of_data(&file.data).map_err(BuildError::fault)?);
        }
        Ok(BuildPlan {
            key: key.finish(),
            ..draft
        })
    }

    fn draft(&self, source: &Source, toolchain: Arc<Toolchain>) -> Result<BuildPlan, BuildError> {
        let (language, languages) = (&toolchain.language, self.toolchains.languages());
        let (mut texts, mut others) = (Vec::new(), Vec::new());
        for file in &source.files {
            if entry::is_source_in(language, file, source, languages) {
                texts.push(Text {
                    name: file.name.clone(),
                    bytes: read_source(file, language)?,
                });
            } else if languages.is_companion(&file.name) {
                others.push(SourceFile {
                    name: file.name.clone(),
                    data: read_source(file, language)?.into(),
                });
            } else {
                others.push(file.clone());
            }
        }
        let main = entry::main_file(&texts, source, language)?;
        texts.swap(0, main);
        let own_names: Vec<_> = texts.iter().map(|text| text.name.clone()).collect();
        if texts.len() == 1 {
            // One name for all lets identical sources share a build, and keeps `queue.py` from hiding a module.
            let own = texts[0]
                .name
                .extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let extension = language
                .extensions
                .iter()
                .find(|known| **known == own)
                .or(language.extensions.first());
            let name = texts[0]
                .name
                .with_file_name("main")
                .with_extension(extension.unwrap_or(&own));
            if others.is_empty() {
                texts[0].name = name;
            }
        }
        let class = if language.starts_at_a_class() {
            jvm::name_files_and_find_main(&mut texts)
        } else {
            String::new()
        };
        let changed = texts
            .iter()
            .zip(own_names)
            .filter(|(text, own)| text.name != *own);
        let renamed = changed
            .map(|(text, own)| {
                (
                    text.name.to_string_lossy().into(),
                    own.to_string_lossy().into(),
                )
            })
            .collect();
        let sources = entry::to_compile(&texts, source, language);
        others.extend(texts.into_iter().map(|text| SourceFile {
            name: text.name,
            data: text.bytes.into(),
        }));
        Ok(BuildPlan {
            class,
            renamed,
            ..BuildPlan::unkeyed(toolchain, others, sources)
        })
    }
}

impl BuildPlan {
    /// `sources` is not empty.
    pub(super) fn unkeyed(
        toolchain: Arc<Toolchain>,
        files: Vec<SourceFile>,
        sources: Vec<PathBuf>,
    ) -> Self {
        let (key, main) = (
            toolchain.fingerprint,
            sources.first().cloned().unwrap_or_default(),
        );
        Self {
            key,
            toolchain,
            fallback: None,
            runs: 0,
            skips_cache: false,
            files,
            main,
            sources,
            class: String::new(),
            renamed: Vec::new(),
        }
    }

    pub(super) fn write_files(
        &self,
        mut place: impl FnMut(&Path) -> io::Result<PathBuf>,
    ) -> io::Result<()> {
        for file in &self.files {
            let mut copy = File::options()
                .write(true)
                .create(true)
                .truncate(true)
                .mode(0o755)
                .open(place(&file.name)?)?;
            io::copy(&mut file.data.open()?, &mut copy)?;
        }
        Ok(())
    }

    pub(super) fn restore_names(&self, text: &str) -> String {
        restore_names(&self.renamed, text)
    }

    pub(super) fn in_own_words(&self, error: BuildError) -> BuildError {
        match error {
            BuildError::Rejected(message) => BuildError::Rejected(self.restore_names(&message)),
            fault => fault,
        }
    }
}

pub(super) fn restore_names(renamed: &[(String, String)], text: &str) -> String {
    renamed.iter().fold(text.into(), |text, (ours, theirs)| {
        let join = |before: String, after| {
            let name = if before.ends_with(|last: char| last.is_alphanumeric() || last == '_') {
                ours
            } else {
                theirs
            };
            before + name + after
        };
        let mut pieces = text.split(ours.as_str());
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, join)
    })
}

/// Without the BOM, UTF-16 and CRLF that some compilers refuse.
fn read_source(file: &SourceFile, language: &Language) -> Result<Vec<u8>, BuildError> {
    let bytes = mended(&file.data, MAX_SOURCE + 1).map_err(BuildError::fault)?;
    if bytes.len() as u64 > MAX_SOURCE {
        return Err(BuildError::Rejected(format!(
            "{} is larger than {} MiB",
            file.name.display(),
            MAX_SOURCE / MIB
        )));
    }
    let names_its_encoding = || {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
        Regex::new(r"^(.*\n)?\s*#.*coding[:=]\s*(?i:latin|iso|cp|windows|gb|big|euc|koi|shift)")
            .is_ok_and(|it| it.is_match(&head))
    };
    let stays =
        language.any_encoding || std::str::from_utf8(&bytes).is_ok() || names_its_encoding();
    Ok(if stays {
        bytes
    } else {
        decode(&bytes).into_bytes()
    })
}

pub(super) fn mended(data: &Data, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    NormalizedReader::new(data.open()?)
        .take(most)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
