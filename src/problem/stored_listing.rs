//! The list of unit tests that a handout carries, since listing them needs the reference.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::definition::Problem;
use super::test_case::Test;
use super::unit_tests::{ListedTest, TestFile, UnitTests};
use crate::model::SourceFile;
use crate::text::decode;

pub const LISTING_FILE: &str = "unit_tests.json";

#[derive(Serialize, Deserialize)]
pub struct StoredListing {
    /// The reference's manifests, and its sources with nothing but their `package` statement.
    layout: BTreeMap<PathBuf, String>,
    /// Each with the title of its file.
    tests: Vec<(String, ListedTest)>,
}

impl StoredListing {
    /// The list of those of `tests` that are unit tests.
    pub fn of(problem: &Problem, unit_tests: &UnitTests, tests: &[&Test]) -> Result<Self> {
        let rules = &unit_tests.library;
        let package = rules.package.clone().unwrap_or_default();
        let mut layout = BTreeMap::from_iter(
            rules
                .layout
                .iter()
                .map(|name| (name.clone(), package.clone())),
        );
        let cargo = problem
            .reference
            .iter()
            .flat_map(|own| &own.files)
            .filter(|file| file.name == *"Cargo.toml");
        for file in rules.manifests.iter().chain(cargo) {
            layout.insert(file.name.clone(), decode(&file.data.read()?));
        }
        let listed = |test: &&Test| {
            let unit = test.unit.as_ref()?;
            let title = &unit_tests.files[unit.file].title;
            let name = test
                .name
                .strip_prefix(&format!("{title}/"))
                .filter(|_| rules.framework.names_file);
            let own = ListedTest {
                file: 0,
                id: unit.id.clone(),
                name: name.unwrap_or(&test.name).into(),
                points: None,
                hidden: false,
                start_up: unit.start_up,
                is_skipped: false,
            };
            Some((title.clone(), own))
        };
        Ok(Self {
            layout,
            tests: tests.iter().filter_map(listed).collect(),
        })
    }

    /// The files that stand for the reference's.
    pub fn layout(&self) -> Vec<SourceFile> {
        let is_plain = |name: &PathBuf| name.is_relative() && name.iter().all(|part| part != "..");
        let files = self.layout.iter().filter(|(name, _)| is_plain(name));
        files
            .map(|(name, text)| SourceFile {
                name: name.clone(),
                data: text.clone().into_bytes().into(),
            })
            .collect()
    }

    /// The tests, with indexes into `files`.
    pub fn tests_in(&self, files: &[TestFile]) -> Vec<ListedTest> {
        let placed = |(title, test): &(String, ListedTest)| {
            let file = files.iter().position(|own| own.title == *title)?;
            Some(ListedTest {
                file,
                ..test.clone()
            })
        };
        self.tests.iter().filter_map(placed).collect()
    }
}
