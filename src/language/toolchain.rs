//! A language as it is installed on this machine: the paths of its tools, their version, and what
//! the sandbox must let them read.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::definition::{Installation, Language};
use super::installed::{
    include_folders, installed_fingerprint, metadata_fingerprint, tree_fingerprint,
};
use super::placeholders::Placeholders;
use super::registry::Languages;
use super::shell_values::ShellValues;
use super::tool::{SYSTEM_PATH, Tool};
use crate::cache::{Cache, Key};

#[derive(Clone)]
pub struct Toolchain {
    /// The language, with the program of each command replaced by its real path.
    pub language: Language,
    /// The workspace's or the problem's languages, of which this is one.
    pub languages: Arc<Languages>,
    pub readable: Vec<PathBuf>,
    /// The programs that were to be added to it, and that are not installed.
    pub missing_programs: BTreeSet<String>,
    /// The value of `PATH` for the compiler and the program.
    pub search_path: String,
    /// The version of the first tool. Empty if the language needs no tool.
    pub version: String,
    /// Changes with the commands, the tools and their modules.
    pub fingerprint: Key,
    /// Changes when any software is installed, which may mend a program that failed.
    pub installed: Key,
    /// Changes with any installed header. It is slow to compute, and seldom needed.
    pub all_headers: OnceLock<Key>,
}

impl Toolchain {
    /// Looks for the tools of `language`. The error says what to install.
    pub(super) fn find(
        mut language: Language,
        languages: &Arc<Languages>,
        workspace: &Path,
        cache: &Cache,
    ) -> Result<Self, String> {
        // A failed search must be reported, so it does not count as an absent tool.
        let is_usable = |name: &String| {
            Tool::find(name, workspace).map_or(true, |tool| tool.is_some_and(|t| t.is_usable()))
        };
        if language
            .preferred
            .as_ref()
            .is_some_and(|tools| is_usable(&tools.run[0]))
        {
            language.use_preferred_tools();
        }
        if let flags @ [_, ..] = &language.flags.clone()[..] {
            language.add_flags(flags);
        }
        let tools = find_tools(&language, workspace)?;
        let libraries = language.readable.iter().map(|path| workspace.join(path));
        let mut readable: Vec<_> = libraries.collect();
        let mut key = Key::builder().key(tree_fingerprint(&readable));
        let mut search_path = String::new();
        for (name, tool) in &tools {
            for command in [&mut language.compile, &mut language.run] {
                if command.first() == Some(name) {
                    command[0] = tool.path.to_string_lossy().into();
                }
            }
            readable.extend_from_slice(&tool.readable);
            language.environment.extend(tool.environment.clone());
            if let Some(folder) = tool.path.parent() {
                search_path += &format!("{}:", folder.display());
            }
            key = key.key(tool.fingerprint());
        }
        search_path += SYSTEM_PATH;
        if language.runs_an_executable()
            && let Some(folder) = readable.iter().rfind(|path| has_own_cpp_library(path))
        {
            let folder = folder.to_string_lossy().into();
            language
                .environment
                .insert("LD_LIBRARY_PATH".into(), folder);
        }
        language.fast_link_flags.retain(|linker, _| {
            std::env::split_paths(&search_path).any(|folder| folder.join(linker).exists())
        });
        // A shell only starts the tool whose version matters.
        let main_tool = tools.iter().min_by_key(|(name, _)| name == "sh");
        let version = main_tool.map(|(_, tool)| tool.version(cache));
        Ok(Self {
            fingerprint: key.value((&language, &version)).finish(),
            version: version.unwrap_or_default(),
            installed: installed_fingerprint(&readable),
            all_headers: OnceLock::new(),
            language,
            languages: Arc::clone(languages),
            readable,
            missing_programs: BTreeSet::new(),
            search_path,
        })
    }

    /// A copy with which a shell command can call the programs of these `names` too.
    pub(super) fn with_programs(
        &self,
        names: &BTreeSet<String>,
        workspace: &Path,
    ) -> Result<Self, String> {
        let mut copy = self.clone();
        let mut key = Key::builder().key(self.fingerprint);
        let mut folders = Vec::from_iter(std::env::split_paths(&self.search_path));
        for name in names {
            let found = Tool::find_with_interpreter(name, workspace);
            let tools = found.map_err(|error| format!("cannot run `{name}`: {error}"))?;
            let parent = tools.first().and_then(|tool| tool.path.parent());
            folders.extend(parent.map(Into::into));
            if !folders.iter().any(|folder| folder.join(name).is_file()) {
                copy.missing_programs.insert(name.clone());
            }
            for tool in tools {
                key = key.key(tool.fingerprint());
                copy.readable.extend(tool.readable);
                copy.language.environment.extend(tool.environment);
            }
        }
        // The language's own tools go first, since another of the same name may be only a shim.
        let system = Vec::from_iter(std::env::split_paths(SYSTEM_PATH));
        folders.sort_by_key(|folder| system.iter().position(|own| own == folder));
        folders.dedup();
        copy.search_path =
            Vec::from_iter(folders.iter().map(|own| own.to_string_lossy())).join(":");
        copy.fingerprint = key.finish();
        Ok(copy)
    }

    /// A copy whose compile command has these flags too.
    pub fn with_flags(&self, flags: &[String]) -> Self {
        let mut copy = self.clone();
        copy.language.add_flags(flags);
        copy.language.fast_link_flags.clear();
        copy.language.fast_startup_flags.clear();
        copy.fingerprint = Key::builder().key(self.fingerprint).value(flags).finish();
        copy
    }

    /// `values` with this language's `{interpreter}` and `{flags}`, for a framework's commands.
    pub fn shell_values(&self, values: &ShellValues) -> ShellValues {
        let Language { run, flags, .. } = &self.language;
        let values = values.clone().with("interpreter", &run[0]);
        values.with_words("flags", flags.clone())
    }

    /// Says what to install, if one of the programs that a command calls is missing.
    pub fn lack_of(&self, programs: &[String]) -> Option<String> {
        let name = programs
            .iter()
            .find(|own| self.missing_programs.contains(*own))?;
        Some(format!("`{name}` was not found; install it"))
    }

    /// Changes when an installed header with one of these names is added, changed or removed.
    pub fn headers_fingerprint(&self, names: &[&str]) -> Key {
        let folders = include_folders(&self.readable);
        let paths = |name| folders.iter().map(move |folder| folder.join(name));
        metadata_fingerprint(names.iter().flat_map(paths))
    }

    /// Changes with anything on the machine that could make a rejected source compile.
    pub fn compile_error_fingerprint(&self) -> Key {
        let mut key = Key::builder().key(self.installed);
        if !self.language.header_extensions.is_empty() {
            let read = || tree_fingerprint(&include_folders(&self.readable));
            key = key.key(*self.all_headers.get_or_init(read));
        }
        key.finish()
    }

    /// The whole environment of a program or compiler, as `NAME=value`. `home` is its working
    /// folder.
    pub fn environment(&self, values: &Placeholders<'_>, home: &Path) -> Vec<OsString> {
        let mut variables: BTreeMap<&str, OsString> = BTreeMap::from([
            ("PATH", self.search_path.clone().into()),
            ("LANG", "C.UTF-8".into()),
            ("HOME", home.into()),
            ("TMPDIR", home.into()),
            ("ONLINE_JUDGE", "true".into()),
        ]);
        for (name, value) in &self.language.environment {
            variables.insert(name, values.fill_word(value));
        }
        let join = |(name, value): (&str, OsString)| [name.into(), value].join("=".as_ref());
        variables.into_iter().map(join).collect()
    }
}

/// Each program that a language needs, once, with the name by which its commands call it.
fn find_tools(language: &Language, workspace: &Path) -> Result<Vec<(String, Tool)>, String> {
    let programs = [language.compile.first(), language.run.first()];
    let mut tools = Vec::new();
    for name in programs
        .into_iter()
        .flatten()
        .chain(&language.helper_programs)
    {
        let is_placeholder = name.contains('{');
        if is_placeholder || tools.iter().any(|(known, _)| known == name) {
            continue;
        }
        let found = Tool::find(name, workspace);
        let Some(tool) = found.map_err(|error| format!("cannot run `{name}`: {error}"))? else {
            let advice = language.install.as_ref().map(Installation::advice);
            let software = advice.as_ref().unwrap_or(name);
            return Err(format!(
                "`{name}` was not found; install {software}, \
                 or change [languages.{}] in grader.toml",
                language.id
            ));
        };
        tools.push((name.clone(), tool));
    }
    Ok(tools)
}

/// A compiler outside the system's folders, as on a cluster, has a C++ library of its own.
fn has_own_cpp_library(folder: &Path) -> bool {
    !folder.starts_with("/usr/lib") && folder.join("libstdc++.so.6").exists()
}
