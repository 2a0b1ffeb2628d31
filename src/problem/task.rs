//! The kinds of task: how a program is run on a test, and what judges its output.
//!
//! Each kind has an evaluator in `judge/evaluator`.

use serde::Serialize;

use crate::model::Source;

#[derive(Clone, Debug, Serialize)]
pub enum Task {
    Batch(Batch),
    Interactive(Interactive),
    MultiPass(MultiPass),
}

/// The program reads an input and writes an output.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Batch {
    /// A file in the working folder that holds the input, as standard input does.
    pub input_file: Option<String>,
    /// A file that the program may write in place of standard output.
    pub output_file: Option<String>,
    /// An unfinished line that the program has printed when it asks for input is dropped.
    pub ignores_prompts: bool,
    /// All must accept the output. With none, the test's `comparison` decides.
    pub checkers: Vec<SetterProgram>,
}

/// The program talks to an interactor over its standard input and output.
#[derive(Clone, Debug, Serialize)]
pub struct Interactive {
    pub interactor: SetterProgram,
    /// How many copies of the program a CMS manager talks to.
    pub processes: usize,
    /// A CMS manager's pipes are the program's arguments, and not its standard streams.
    pub names_pipes: bool,
    /// They judge the file that the interactor writes, as in testlib. There may be none.
    pub checkers: Vec<SetterProgram>,
}

/// The program runs again whenever the checker or interactor writes it a new input (Kattis).
#[derive(Clone, Debug, Serialize)]
pub struct MultiPass {
    /// The task of each pass.
    pub pass: Box<Task>,
    pub max_passes: u32,
}

/// A checker, interactor or validator.
#[derive(Clone, Debug, Serialize)]
pub struct SetterProgram {
    pub source: Source,
    pub protocol: Protocol,
}

/// Which tool's conventions a setter's program follows for its arguments and its exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    /// DMOJ's bridged `default` and `coci` types. They follow testlib, except that an interactor's
    /// arguments are `INPUT ANSWER` and partial credit is written `partial X/Y`.
    Dmoj,
    /// A checker is called as in testlib, and any exit status but 0 rejects the output.
    LibraryChecker,
}

impl SetterProgram {
    pub fn new(source: Source, protocol: Protocol) -> Self {
        Self { source, protocol }
    }
}

impl Default for Task {
    fn default() -> Self {
        Self::Batch(Batch::default())
    }
}

impl Task {
    /// An interactive task if there is an interactor, and otherwise a batch task.
    pub fn new(checkers: Vec<SetterProgram>, interactor: Option<SetterProgram>) -> Self {
        match interactor {
            Some(interactor) => Self::Interactive(Interactive {
                interactor,
                processes: 1,
                names_pipes: false,
                checkers,
            }),
            None => Self::Batch(Batch {
                checkers,
                ..Batch::default()
            }),
        }
    }

    pub fn checkers(&self) -> &[SetterProgram] {
        match self {
            Self::Batch(task) => &task.checkers,
            Self::Interactive(task) => &task.checkers,
            Self::MultiPass(task) => task.pass.checkers(),
        }
    }

    pub fn interactor(&self) -> Option<&SetterProgram> {
        match self {
            Self::Batch(_) => None,
            Self::Interactive(task) => Some(&task.interactor),
            Self::MultiPass(task) => task.pass.interactor(),
        }
    }

    /// The batch task that this is, or that each of its passes is.
    pub fn batch_mut(&mut self) -> Option<&mut Batch> {
        match self {
            Self::Batch(task) => Some(task),
            Self::Interactive(_) => None,
            Self::MultiPass(task) => task.pass.batch_mut(),
        }
    }

    /// Names the files for input and output, where given. Only batch tasks use them.
    pub fn name_files(&mut self, input: Option<String>, output: Option<String>) {
        if let Some(batch) = self.batch_mut() {
            batch.input_file = input.or(batch.input_file.take());
            batch.output_file = output.or(batch.output_file.take());
        }
    }

    /// The checkers, then the interactor.
    pub fn programs(&self) -> impl Iterator<Item = &SetterProgram> {
        self.checkers().iter().chain(self.interactor())
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor().is_some()
    }

    /// Whether the built-in comparison decides, and no program of the setter's.
    pub fn uses_comparison(&self) -> bool {
        self.programs().next().is_none()
    }

    /// Whether a test needs an expected output. An interactor that decides alone needs none.
    pub fn needs_answers(&self) -> bool {
        !self.is_interactive() || !self.checkers().is_empty()
    }
}
