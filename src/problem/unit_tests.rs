//! A problem's unit tests. Only running the framework shows which tests its files hold, so a problem
//! is first read without them, and then again with their list.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{SourceFile, serialize_files};
use crate::submission::LibraryRules;

#[derive(Clone, Debug, Serialize)]
pub struct UnitTests {
    /// It is derived from the other fields and from the reference.
    #[serde(skip)]
    pub library: Arc<LibraryRules>,
    /// Stands for the framework in the fingerprint.
    pub framework_settings: String,
    pub files: Vec<TestFile>,
    /// The teacher's jars and headers, which may be the framework itself.
    #[serde(serialize_with = "serialize_files")]
    pub jars_and_headers: Vec<SourceFile>,
    /// The problem has no other tests, so a solution need not be a program.
    pub are_only_tests: bool,
    #[serde(skip)]
    pub is_listed: bool,
    /// The names of the tests that are skipped for the reference, and so left out.
    #[serde(skip)]
    pub skipped: Vec<String>,
    /// The data of hidden tests that a visible one may need too, since it lists a folder.
    #[serde(skip)]
    pub exposed_data: BTreeSet<String>,
}

/// A file of tests, which is built and run apart from the others.
#[derive(Clone, Debug, Serialize)]
pub struct TestFile {
    /// Its path in `unit_tests/`, without the extension.
    pub title: String,
    /// Its path in the working folder.
    #[serde(skip)]
    pub path: PathBuf,
    /// The file itself, and those of the teacher's that it needs.
    #[serde(serialize_with = "serialize_files")]
    pub files: Vec<SourceFile>,
}

/// What makes a [`Test`](super::Test) a unit test.
#[derive(Clone, Debug, Serialize)]
pub struct UnitTest {
    /// The index of its [`TestFile`].
    pub file: usize,
    /// What the framework calls it.
    pub id: String,
    #[serde(skip)]
    pub start_up: StartUp,
}

/// What the framework takes before it runs any test. It does not count against a limit.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct StartUp {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
}

/// One test as its framework has listed it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedTest {
    pub file: usize,
    pub id: String,
    pub name: String,
    /// What Gradescope's decorators and annotations say.
    pub points: Option<f64>,
    pub hidden: bool,
    pub start_up: StartUp,
    pub is_skipped: bool,
}
