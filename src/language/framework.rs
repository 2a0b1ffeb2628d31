//! The frameworks for unit tests: those of `frameworks.toml`, with a workspace's changes.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use wildmatch::WildMatch;

use super::installed::metadata_fingerprint;
use super::lexical::CodePattern;
use crate::cache::Key;
use crate::config::{FrameworkSettings, ResultForm};
use crate::model::SourceFile;

/// The folder, in a test's working folder, of the adapters and of what `prepare` has made.
pub const ADAPTER_FOLDER: &str = ".grader";

macro_rules! adapters {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("adapters/", $name)))),+] };
}

const ADAPTERS: &[(&str, &str)] = adapters!(
    "grader_events.py",
    "grader_pytest.py",
    "grader_unittest.py",
    "GraderEvents.java",
    "GraderJUnit4.java",
    "GraderJUnit5.java",
    "googletest_main.cpp",
    "catch2_main.cpp",
    "node_reporter.cjs"
);

/// [`FrameworkSettings`] describes the keys that a workspace can set.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Framework {
    pub id: String,
    /// The value of `framework` that also selects it, among others that are told apart by the files.
    pub family: Option<String>,
    /// Of several that the files could be for, the one with the highest value is used.
    pub priority: i32,
    pub language: String,
    pub files: Vec<String>,
    pub detect: Option<CodePattern>,
    /// Matches a source that holds tests, whatever it is called.
    pub holds_tests: Option<CodePattern>,
    pub left_out: Vec<String>,
    /// The teacher's sources that every test file gets, although none names them.
    pub shared_files: Vec<String>,
    /// The files of the reference that replace the student's.
    pub manifests: Vec<String>,
    /// The folder in which the tests must be, if not beside the code.
    pub folder: Option<String>,
    /// The name that the code must have if it is one file.
    pub library_file: Option<String>,
    /// Whether the name of a test starts with that of its file.
    pub names_file: bool,
    /// What joins the parts of a name in what it lists.
    pub separator: Option<String>,
    pub adapters: Vec<String>,
    /// Whether a fork server can run its adapter up to the point where the tested code is needed.
    pub has_fork_point: bool,
    /// The names of the files, in a test file's folder or above it, whose presence changes how it
    /// starts. If there are any such names, each test file gets a fork server of its own.
    pub start_up_files: Vec<String>,
    /// The system's files and folders that change when it is installed or removed.
    pub installed_in: Vec<String>,
    pub prepare: Option<String>,
    /// Runs after `prepare`, and writes the class-data archive [`Self::ARCHIVE`], with which Java
    /// starts faster. It may fail.
    pub archive: Option<String>,
    pub compile: Option<String>,
    pub build: Option<String>,
    pub staged_build: Option<StagedBuild>,
    pub list: Option<String>,
    pub run: String,
    pub results: ResultForm,
    /// A run prints the token from its standard input at its end, so that one that the tested code
    /// has ended early cannot pass by what that code has printed.
    pub ends_with_token: bool,
    pub listed: Option<CodePattern>,
    pub passed: Option<CodePattern>,
    pub failed: Option<CodePattern>,
    pub skipped: Option<CodePattern>,
    pub error: Option<CodePattern>,
    pub message: Option<CodePattern>,
    pub install: Option<String>,
    /// The packages that hold it on Ubuntu.
    pub packages: Vec<String>,
}

/// The work of `build` in three commands, so that tests are compiled only once for all solutions with
/// which they preprocess to the same text.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StagedBuild {
    /// Makes the folder [`Self::FOLDER`], and writes the preprocessed sources there.
    pub preprocess: String,
    /// Is given only that folder, and replaces the sources by objects.
    pub compile: String,
    /// Is given what `build` would be, and the objects.
    pub link: String,
}

impl StagedBuild {
    pub const FOLDER: &str = ".grader/tests";
}

impl Framework {
    pub const ARCHIVE: &str = "start-up.archive";
    /// The environment variable that gives a run the path of the archive.
    pub const ARCHIVE_VARIABLE: &str = "GRADER_ARCHIVE";

    /// All frameworks, the one with the highest priority first.
    pub fn all(changes: &BTreeMap<String, FrameworkSettings>) -> Result<Vec<Self>> {
        let mut tables: BTreeMap<String, toml::Table> =
            toml::from_str(include_str!("frameworks.toml"))?;
        for (id, table) in tables.clone() {
            let base = table.get("like").and_then(|own| tables.get(own.as_str()?));
            let mut keys = base.cloned().unwrap_or_default();
            keys.extend(table);
            keys.remove("like");
            tables.insert(id, keys);
        }
        for (id, settings) in changes {
            let added = || toml::Table::from_iter([("priority".into(), 100.into())]);
            let table = tables.entry(id.to_lowercase()).or_insert_with(added);
            // These keys depend on what the built-in commands do.
            if settings.prepare.is_some() {
                table.remove("archive");
            }
            if settings.build.is_some() {
                table.remove("staged_build");
            }
            table.extend(toml::Table::try_from(settings)?);
        }
        let mut all = Vec::new();
        for (id, table) in tables {
            let context = format!("grader.toml: [frameworks.{id}]");
            all.push(Self::from_table(id, table).context(context)?);
        }
        all.sort_by_key(|framework| -framework.priority);
        Ok(all)
    }

    fn from_table(id: String, table: toml::Table) -> Result<Self> {
        let framework = Self {
            id,
            ..table.try_into()?
        };
        ensure!(
            !framework.language.is_empty()
                && !framework.files.is_empty()
                && !framework.run.is_empty(),
            "it needs `language`, `files` and `run`"
        );
        ensure!(
            framework.results != ResultForm::Lines
                || (framework.passed.is_some() && framework.failed.is_some()),
            "it needs `results`, or the regular expressions `passed` and `failed`"
        );
        Ok(framework)
    }

    pub fn is_named_as_test(&self, path: &Path) -> bool {
        path.file_name()
            .is_some_and(|name| matches_any(&self.files, name.as_ref()))
    }

    pub fn is_shared(&self, path: &Path) -> bool {
        path.file_name()
            .is_some_and(|name| matches_any(&self.shared_files, name.as_ref()))
    }

    /// Whether a student's file could break or change the grading, whatever it holds.
    pub fn leaves_out(&self, path: &Path) -> bool {
        path.iter()
            .any(|part| matches_any(&self.left_out, part.as_ref()))
    }

    pub fn commands(&self) -> impl Iterator<Item = &String> {
        let optional = [&self.prepare, &self.compile, &self.build, &self.list];
        optional.into_iter().flatten().chain([&self.run])
    }

    /// Whether one run is one test. Otherwise each run has all the tests of a file.
    pub fn selects_tests(&self) -> bool {
        self.run.contains("{test}") || self.run.contains("{test_pattern}")
    }

    pub fn adapter_files(&self) -> Vec<SourceFile> {
        let own = ADAPTERS
            .iter()
            .filter(|(name, _)| self.adapters.iter().any(|own| own == name));
        let file = |(name, text): &(&str, &str)| SourceFile {
            name: Path::new(ADAPTER_FOLDER).join(name),
            data: text.as_bytes().to_vec().into(),
        };
        own.map(file).collect()
    }

    pub fn installation_key(&self) -> Key {
        metadata_fingerprint(&self.installed_in)
    }
}

fn matches_any(patterns: &[String], name: &Path) -> bool {
    let name = name.to_string_lossy();
    patterns
        .iter()
        .any(|pattern| WildMatch::new(pattern).matches(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_configuration_file_of_pytest_is_a_start_up_file() {
        let all = Framework::all(&BTreeMap::new()).unwrap();
        let pytest = all.iter().find(|own| own.id == "pytest").unwrap();
        let mut lines = include_str!("adapters/grader_pytest.py").lines();
        let line = lines.find(|line| line.starts_with("CONFIGURATION_FILES"));
        for name in line.unwrap().split('"').skip(1).step_by(2) {
            assert!(pytest.start_up_files.contains(&name.into()), "{name}");
        }
    }
}
