//! How the files of a problem's tests are made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::model::{Data, Source};

/// The keys of a test's input and of its answer among its [`TestFiles`].
pub const INPUT_FILE: &str = "in";
pub const ANSWER_FILE: &str = "ans";

/// The extensions of the files that a BAPCtools test may have, as text and as images.
pub const TEXT_EXTENSIONS: [&str; 9] = [
    "in",
    "ans",
    "out",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
    "interaction",
    "yaml",
];
pub const IMAGE_EXTENSIONS: [&str; 4] = ["png", "jpg", "svg", "pdf"];

/// The contents of one test's files, by their extensions.
pub type TestFiles = BTreeMap<String, Data>;

/// The run of a generator that makes a test's input.
#[derive(Clone, Debug, Serialize)]
pub struct GeneratorCall {
    pub source: Arc<Source>,
    pub args: Vec<String>,
    /// The arguments of further runs, each of which is tried if the one before it fails.
    pub retries: Vec<Vec<String>>,
    pub stdin: Option<Data>,
    pub output: GeneratorOutput,
}

/// Where a generator puts what it makes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum GeneratorOutput {
    /// It prints the input.
    Printed,
    /// It writes the input to this file (Polygon).
    File(String),
    /// It prints the input, and the answer on standard error (DMOJ).
    AnswerOnStderr,
    /// It prints the input or writes `testcase.in`, and may write other `testcase.*` (BAPCtools).
    TestcaseFiles,
}

/// What supplies an answer that is neither stored nor made by the generator.
#[derive(Clone, Debug, Default, Serialize)]
pub enum AnswerSource {
    #[default]
    Reference,
    /// A solution that the package names for this test.
    Solution(Arc<Source>),
    /// The answer is an empty file.
    Empty,
    /// The test is not graded, and needs no answer.
    Nothing,
}

/// Where a package keeps the files of one test, and those that its description supplies.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub input_path: PathBuf,
    pub answer_path: PathBuf,
    /// They win over the generator's.
    pub given: TestFiles,
    /// The extension of each file that is the same as another of the test's, with that one's.
    pub aliases: BTreeMap<String, String>,
    /// The input path of the test to whose files this one's are links.
    pub original: Option<PathBuf>,
}

impl GeneratorCall {
    pub fn new(source: Arc<Source>, args: Vec<String>) -> Self {
        Self {
            source,
            args,
            retries: Vec::new(),
            stdin: None,
            output: GeneratorOutput::Printed,
        }
    }

    /// Whether it may make more than the input.
    pub fn may_make_answer(&self) -> bool {
        use GeneratorOutput::{AnswerOnStderr, TestcaseFiles};
        matches!(self.output, AnswerOnStderr | TestcaseFiles)
    }
}

impl Recipe {
    pub fn path_of(&self, extension: &str) -> PathBuf {
        match extension {
            ANSWER_FILE => self.answer_path.clone(),
            _ => self.input_path.with_extension(extension),
        }
    }
}

/// The file at `path`, if there is one.
pub fn stored_file(path: &Path) -> Option<Data> {
    path.is_file().then(|| Data::file(path))
}
