//! The interface of a package format's reader: what it provides, and what it is given.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::listing::FolderListing;
use crate::config::{FrameworkSettings, Overrides, Settings};
use crate::language::{Framework, Languages};
use crate::problem::{DiscoveryContext, ListedTest, Problem};

/// Another tool's package format.
pub struct PackageFormat {
    /// Its name in `grader list`.
    pub name: &'static str,
    /// Whether a folder is a package of this format.
    pub recognises: fn(&FolderListing) -> bool,
    /// Fills in a problem that has only its name, its folder and the default settings.
    pub read: fn(&ReadContext, &mut Problem) -> Result<()>,
}

/// The package that is being read, and what a reader needs to know of the workspace.
pub struct ReadContext<'a> {
    /// The contents of the package's own folder.
    pub listing: FolderListing,
    /// The workspace's `[defaults]`.
    pub defaults: &'a Settings,
    pub overrides: &'a Overrides,
    pub languages: &'a Languages,
    /// A private folder to unpack archives into. It outlives the problem.
    pub scratch: &'a Path,
    /// The problem's unit tests, once their framework has listed them.
    pub listed_tests: Option<&'a [ListedTest]>,
    framework_settings: &'a BTreeMap<String, FrameworkSettings>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> ReadContext<'a> {
    pub fn new(folder: &Path, discovery: &DiscoveryContext<'a>) -> Result<Self> {
        Ok(Self {
            listing: FolderListing::of(folder)?,
            defaults: &discovery.workspace.defaults,
            overrides: &discovery.workspace.overrides,
            languages: discovery.languages,
            scratch: discovery.scratch,
            listed_tests: None,
            framework_settings: &discovery.workspace.frameworks,
            warnings: RefCell::default(),
        })
    }

    /// The same context, with the problem's own languages if it has any.
    pub fn with_languages(self, own: Option<&'a Languages>) -> Self {
        let languages = own.unwrap_or(self.languages);
        Self { languages, ..self }
    }

    pub fn frameworks(&self) -> Result<Vec<Framework>> {
        Framework::all(self.framework_settings)
    }

    pub fn folder(&self) -> &Path {
        &self.listing.path
    }

    /// Whether the file's extension belongs to one of the workspace's languages.
    pub fn is_source(&self, path: &Path) -> bool {
        self.languages.of_file(path).is_some()
    }

    fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    /// Warns with a sentence whose subject is `path`, as in "PATH is not read".
    pub fn warn_that(&self, path: &Path, predicate: &str) {
        self.warn(format!("{} {predicate}", path.display()));
    }

    /// Warns of something in the file or folder at `path`, as in "PATH: a key is not used".
    pub fn warn_in(&self, path: &Path, message: &str) {
        self.warn(format!("{}: {message}", path.display()));
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner()
    }
}
