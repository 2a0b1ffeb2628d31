//! Looks for each language's tools once, when they are first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::registry::Languages;
use super::toolchain::Toolchain;
use crate::cache::Cache;

type Found = Result<Arc<Toolchain>, String>;
/// A language's id, the settings that were applied to it, and the programs that were added.
type SearchKey = (String, String, BTreeSet<String>);

pub struct Toolchains {
    languages: Arc<Languages>,
    searches: Arc<Searches>,
}

/// What all the `Toolchains` of a workspace share.
struct Searches {
    workspace: PathBuf,
    cache: Arc<Cache>,
    found: Mutex<BTreeMap<SearchKey, Arc<OnceLock<Found>>>>,
}

impl Toolchains {
    pub fn new(languages: &Languages, workspace: &Path, cache: &Arc<Cache>) -> Self {
        Self {
            languages: Arc::new(languages.clone()),
            searches: Arc::new(Searches {
                workspace: workspace.into(),
                cache: Arc::clone(cache),
                found: Mutex::default(),
            }),
        }
    }

    /// The toolchains of one problem's own languages. No search is repeated for them.
    pub fn of(&self, languages: &Arc<Languages>) -> Self {
        Self {
            languages: Arc::clone(languages),
            searches: Arc::clone(&self.searches),
        }
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// The toolchain of the language `id`. The error says what to install.
    pub fn get(&self, id: &str) -> Found {
        self.get_with(id, &BTreeSet::new())
    }

    /// As [`Self::get`], with those of the `programs` that are installed added to the toolchain.
    pub fn get_with(&self, id: &str, programs: &BTreeSet<String>) -> Found {
        let language = self.languages.by_id(id).ok_or_else(|| {
            format!("there is no language `{id}`; add [languages.{id}] to grader.toml")
        })?;
        let Searches {
            workspace,
            cache,
            found,
        } = &*self.searches;
        let key = (id.into(), language.settings.clone(), programs.clone());
        let slot = Arc::clone(found.lock().entry(key).or_default());
        let search = || {
            let toolchain = if programs.is_empty() {
                Toolchain::find(language.clone(), &self.languages, workspace, cache)
            } else {
                self.get(id)?.with_programs(programs, workspace)
            };
            toolchain.map(Arc::new)
        };
        slot.get_or_init(search).clone()
    }

    /// The versions of the toolchains that were used, by the language's id.
    pub fn versions(&self) -> BTreeMap<String, String> {
        let mut versions = BTreeMap::new();
        for ((id, ..), found) in self.searches.found.lock().iter() {
            if let Some(Ok(toolchain)) = found.get()
                && !toolchain.version.is_empty()
            {
                let version = toolchain.version.clone();
                versions.entry(id.clone()).or_insert(version);
            }
        }
        versions
    }
}
