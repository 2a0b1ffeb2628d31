//! A language as it is installed on this machine.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use walkdir::WalkDir;

use super::tool::{Tool, stamp_of};
use super::{Language, Languages, Placeholders};
use crate::cache::{Cache, Key};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Clone)]
pub struct Toolchain {
    /// With each command's program replaced by its real path.
    pub language: Language,
    pub readable: Vec<PathBuf>,
    pub search_path: String,
    pub version: String,
    /// Covers the commands and the installed tools.
    pub fingerprint: Key,
}

/// Looks for each language's tools once, when it is first needed.
pub struct Toolchains {
    languages: Languages,
    root: PathBuf,
    cache: Arc<Cache>,
    found: BTreeMap<String, OnceLock<Result<Arc<Toolchain>, String>>>,
}

impl Toolchains {
    pub fn new(languages: &Languages, workspace: &Path, cache: &Arc<Cache>) -> Self {
        let found = languages
            .all()
            .iter()
            .map(|language| (language.id.clone(), OnceLock::new()))
            .collect();
        Self {
            languages: languages.clone(),
            root: workspace.into(),
            cache: Arc::clone(cache),
            found,
        }
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// The error says what to install.
    pub fn get(&self, id: &str) -> Result<Arc<Toolchain>, String> {
        let unknown =
            || format!("there is no language `{id}`; add [languages.{id}] to grader.toml");
        let (language, found) = self
            .languages
            .by_id(id)
            .zip(self.found.get(id))
            .ok_or_else(unknown)?;
        found
            .get_or_init(|| self.find(language.clone()).map(Arc::new))
            .clone()
    }

    /// The versions of those that were used, by language.
    pub fn versions(&self) -> BTreeMap<String, String> {
        let used = self.found.iter().filter_map(|(id, found)| {
            Some((id.clone(), found.get()?.as_ref().ok()?.version.clone()))
        });
        used.filter(|(_, version)| !version.is_empty()).collect()
    }

    fn find(&self, mut language: Language) -> Result<Toolchain, String> {
        let named = [language.compile.first(), language.run.first()]
            .into_iter()
            .flatten()
            .chain(&language.needs);
        let mut tools: Vec<(String, Tool)> = Vec::new();
        for name in named.filter(|name| !name.contains('{')) {
            if tools.iter().all(|(known, _)| known != name) {
                tools.push((
                    name.clone(),
                    Tool::find(name, &self.root).ok_or_else(|| missing(name, &language))?,
                ));
            }
        }
        let mut readable: Vec<_> = language
            .readable
            .iter()
            .map(|path| self.root.join(path))
            .collect();
        let libraries = libraries_stamp(&readable);
        let mut folders = Vec::new();
        for (name, tool) in &tools {
            for program in [language.compile.first_mut(), language.run.first_mut()]
                .into_iter()
                .flatten()
            {
                if program == name {
                    *program = tool.path.to_string_lossy().into();
                }
            }
            readable.extend(tool.readable.iter().cloned());
            language
                .environment
                .extend(tool.environment.iter().cloned());
            folders.extend(
                tool.path
                    .parent()
                    .map(|folder| folder.to_string_lossy().into_owned()),
            );
        }
        // A compiler outside the system's folders, as on a cluster, has a C++ library of its own.
        let has_library = |folder: &&PathBuf| {
            !folder.starts_with("/usr/lib") && folder.join("libstdc++.so.6").exists()
        };
        if let Some(folder) = readable
            .iter()
            .rev()
            .find(has_library)
            .filter(|_| language.runs_an_executable())
        {
            language
                .environment
                .insert("LD_LIBRARY_PATH".into(), folder.to_string_lossy().into());
        }
        folders.push(SYSTEM_PATH.into());
        let search_path = folders.join(":");
        language.quick_link.retain(|name, _| {
            search_path
                .split(':')
                .any(|folder| Path::new(folder).join(name).exists())
        });
        let version = tools
            .first()
            .map(|(_, tool)| tool.version(&self.cache))
            .unwrap_or_default();
        let fingerprint = tools.iter().fold(
            Key::builder().value((&language, &version, libraries)),
            |key, (_, tool)| key.key(tool.stamp()),
        );
        Ok(Toolchain {
            language,
            readable,
            search_path,
            version,
            fingerprint: fingerprint.finish(),
        })
    }
}

impl Toolchain {
    /// All that a program or compiler gets. `home` is its working folder.
    pub fn environment(&self, values: &Placeholders<'_>, home: &Path) -> Vec<OsString> {
        let entry = |name: &str, value: OsString| [name.into(), value].join("=".as_ref());
        let common = [
            ("PATH", self.search_path.clone().into()),
            ("LANG", "C.UTF-8".into()),
            ("HOME", home.into()),
            ("TMPDIR", home.into()),
        ];
        let own = self
            .language
            .environment
            .iter()
            .map(|(name, value)| entry(name, values.fill_word(value)));
        common
            .into_iter()
            .map(|(name, value)| entry(name, value))
            .chain(own)
            .collect()
    }
}

/// Changes with a file in the course's own `readable` folders, and when a shared library is installed.
fn libraries_stamp(readable: &[PathBuf]) -> Key {
    let trees = readable.iter().flat_map(|path| {
        WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .take(20_000)
    });
    let files = trees
        .filter(|entry| !entry.file_type().is_dir())
        .map(walkdir::DirEntry::into_path);
    stamp_of(files.chain(["/etc/ld.so.cache".into()]))
}

fn missing(name: &str, language: &Language) -> String {
    let wanted = language.install.as_deref().unwrap_or(name);
    format!(
        "`{name}` was not found; install {wanted}, or change [languages.{}] in grader.toml",
        language.id
    )
}
