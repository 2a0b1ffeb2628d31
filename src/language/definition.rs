//! One language: its table in `builtin.toml`, and how a workspace's settings change it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::lexical::{CodePattern, LexicalRules, Vocabulary};
use crate::config::{CommandLine, LanguageSettings};

const UNCLOSED_QUOTE: &str = "a quote in the command is not closed";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// The name of its table, by which settings and packages refer to it.
    pub id: String,
    /// The name that messages use.
    pub name: String,
    /// The extensions of its sources, in lower case and without the dot.
    pub extensions: Vec<String>,
    /// The extensions of files that its sources include, such as headers.
    pub header_extensions: Vec<String>,
    /// The words of the command that builds a program. Empty if nothing is built.
    #[serde(deserialize_with = "command_words")]
    pub compile: Vec<String>,
    #[serde(deserialize_with = "command_words")]
    pub run: Vec<String>,
    /// The words that the settings add to `compile`, once it is known which tools are used.
    pub flags: Vec<String>,
    /// Whether the compiler refuses flags that follow the sources.
    pub flags_before_sources: bool,
    /// The flag of `compile` that silences warnings. Added flags replace it.
    pub quiet_flag: String,
    /// The flags that turn the usual warnings on.
    pub warning_flags: Vec<String>,
    /// Matches a warning of the compiler, with the groups `file`, `line` and `text`.
    pub warning_pattern: Option<CodePattern>,
    /// The flags of a build whose use of memory can be checked. A language without them manages
    /// memory itself.
    pub debug_flags: Option<Vec<String>>,
    /// The flags of a build that stops at an invalid access to the stack or to a global variable.
    pub sanitizer_flags: Vec<String>,
    /// The names under which a project's build may call the compiler.
    pub compiler_names: Vec<String>,
    /// The variables with which a program prints a prompt at once, even into a pipe. A language
    /// without this table does so only on a terminal.
    pub prompt_environment: Option<BTreeMap<String, String>>,
    /// Identifies the settings that were applied to it.
    #[serde(skip)]
    pub settings: String,
    /// Other commands, which are used where their tools are installed.
    pub preferred: Option<PreferredTools>,
    pub time_multiplier: Option<f64>,
    /// Whether its sources become one program although `run` names no executable or class.
    pub linked: bool,
    /// Matches a source that has an entry point.
    #[serde(rename = "entry_pattern")]
    pub entry_point: Option<CodePattern>,
    /// Matches a source that only declares things. Any other has top-level statements, and so is an
    /// entry point.
    #[serde(rename = "declarations_pattern")]
    pub declarations: Option<CodePattern>,
    /// Matches a unit test, which needs a library that the grader does not have.
    #[serde(rename = "test_pattern")]
    pub unit_test: Option<CodePattern>,
    /// Files and folders, at any depth, that a build tool uses but that are no part of the program.
    pub left_out: Vec<String>,
    pub lexical: LexicalRules,
    /// `None` for a language whose submissions are compared in the same way as scripts.
    pub similarity: Option<Vocabulary>,
    /// Whether the compiler finds sources in other folders itself. It is then given only those
    /// beside the entry point.
    pub finds_other_folders: bool,
    /// The build file that is read if a program has one.
    pub manifest: Option<Manifest>,
    /// The ids of other languages whose sources a program may hold, each with the flags that link
    /// their object files.
    pub links_with: BTreeMap<String, Vec<String>>,
    /// Changes to a source that make it behave as it does where it was written.
    pub rewrites: Vec<Rewrite>,
    pub compiler_cache: Option<CompilerCache>,
    /// Whether its compiler takes bytes that are not UTF-8, so that only strings need converting.
    pub any_encoding: bool,
    /// The language to use instead where a package asks for this one and it is not installed.
    pub fallback_language: Option<String>,
    /// What is kept waiting, so that it need not start for each run or build.
    pub quick_start: Option<QuickStartKind>,
    /// The installed modules that a waiting interpreter may import for a program, since importing
    /// them does nothing that a fork would spoil.
    pub preloadable_modules: String,
    /// Flags with which a program is compiled once more if it is rejected.
    pub retry_flags: Vec<String>,
    /// Flags that make linking faster. Each one's key is the program that it needs.
    pub fast_link_flags: BTreeMap<String, String>,
    /// Flags that make the program start sooner, but make linking slower.
    pub fast_startup_flags: Vec<String>,
    /// Other programs that the compiler starts.
    pub helper_programs: Vec<String>,
    /// More files and folders that the compiler and the program may read.
    pub readable: Vec<String>,
    /// Variables for the compiler and the program. Their values may hold placeholders.
    pub environment: BTreeMap<String, String>,
    /// Texts on standard error that show an uncaught exception.
    pub uncaught: Vec<String>,
    /// Texts on standard error that show a failed allocation.
    pub out_of_memory: Vec<String>,
    /// What to install when a tool is missing. Only built-in languages have this.
    pub install: Option<Installation>,
    /// The source of a program that prints `hello`, with which the toolchain is tested.
    pub hello: Option<String>,
}

/// The keys that take the place of a language's own where the program of `run` is installed, unless
/// the workspace sets a command.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PreferredTools {
    #[serde(deserialize_with = "command_words")]
    compile: Vec<String>,
    #[serde(deserialize_with = "command_words")]
    pub run: Vec<String>,
    retry_flags: Vec<String>,
    environment: BTreeMap<String, String>,
    uncaught: Vec<String>,
    out_of_memory: Vec<String>,
    /// What a message calls the tools.
    pub software: String,
    /// The package that holds the tools on Ubuntu.
    pub ubuntu_package: String,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum QuickStartKind {
    /// A Python interpreter, which forks for each run.
    ForkServer,
    /// A Java virtual machine, which calls the compiler for each build.
    CompileServer,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub enum Manifest {
    #[serde(rename = "Cargo.toml")]
    Cargo,
    #[serde(rename = "go.mod")]
    GoModule,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Rewrite {
    pub pattern: CodePattern,
    /// It may name the pattern's groups, as `${1}`.
    pub replacement: String,
}

/// A cache, laid out as Go's is, in which the compiler keeps its builds of the standard library.
#[derive(Clone, Debug, Deserialize)]
pub struct CompilerCache {
    /// Its place in the compiler's home folder.
    pub folder: String,
    /// The source of a program whose build fills it with what most programs need.
    pub seed: String,
}

/// Where a user gets the tools of a language.
#[derive(Clone, Debug, Deserialize)]
pub struct Installation {
    /// What the advice calls the tools, such as "a JDK".
    software: String,
    /// The language's own installer, if that is the usual way to get them.
    installer: Option<String>,
    /// The package that holds them. Ubuntu's has the same name.
    pub debian_package: String,
}

impl Installation {
    /// The words that follow "install" in the message about a missing tool.
    pub fn advice(&self) -> String {
        let package = &self.debian_package;
        match &self.installer {
            Some(installer) => format!("{} ({installer}, or Debian: {package})", self.software),
            None => format!("{} (Debian: {package})", self.software),
        }
    }
}

impl Language {
    /// Whether the compiler gets every source, so that a stray one can break the build.
    pub fn is_compiled_together(&self) -> bool {
        has_text(&self.compile, "{sources}") || has_text(&self.run, "{sources}")
    }

    pub fn runs_an_executable(&self) -> bool {
        has_text(&self.run, "{executable}")
    }

    pub fn has_main_class(&self) -> bool {
        has_text(&self.run, "{class}")
    }

    /// Whether its sources become one program with one entry point, unlike scripts that import each
    /// other.
    pub fn is_linked(&self) -> bool {
        self.linked || self.runs_an_executable() || self.has_main_class()
    }

    /// The time limit for programs in this language, given the problem's.
    pub fn time_allowed(&self, limit: Duration) -> Duration {
        limit.mul_f64(self.time_multiplier.unwrap_or(1.0))
    }

    pub(super) fn use_preferred_tools(&mut self) {
        if let Some(tools) = self.preferred.take() {
            self.compile = tools.compile;
            self.run = tools.run;
            self.retry_flags = tools.retry_flags;
            self.environment = tools.environment;
            self.uncaught = tools.uncaught;
            self.out_of_memory = tools.out_of_memory;
        }
    }

    pub(super) fn add_flags(&mut self, flags: &[String]) {
        if self.compile.is_empty() {
            return;
        }
        self.compile
            .retain(|word| word.is_empty() || *word != self.quiet_flag);
        let sources = self.compile.iter().position(|word| word == "{sources}");
        let end = self.compile.len();
        let index = sources.filter(|_| self.flags_before_sources).unwrap_or(end);
        self.compile.splice(index..index, flags.iter().cloned());
    }

    /// Applies a `[languages.<id>]` table.
    pub(super) fn apply(&mut self, settings: &LanguageSettings) -> Result<()> {
        self.settings += &format!("{settings:?}");
        if let Some(extensions) = &settings.extensions {
            let normalize = |text: &String| text.trim_start_matches('.').to_lowercase();
            self.extensions = extensions.iter().map(normalize).collect();
        }
        // One changed command must still fit the other.
        if settings.compile.is_some() || settings.run.is_some() {
            self.preferred = None;
        }
        if let Some(compile) = &settings.compile {
            self.compile = compile.words().context(UNCLOSED_QUOTE)?;
            // Another compiler may not know the built-in flags.
            self.fast_link_flags.clear();
            self.fast_startup_flags.clear();
            self.quick_start
                .take_if(|own| *own == QuickStartKind::CompileServer);
        }
        if let Some(run) = &settings.run {
            let run = run.words().context(UNCLOSED_QUOTE)?;
            // A syntax check changes with the interpreter, which may accept other syntax.
            if settings.compile.is_none()
                && self.compile.first() == self.run.first()
                && let Some(checker) = self.compile.first_mut()
                && let Some(interpreter) = run.first().filter(|name| can_check_syntax(name))
            {
                checker.clone_from(interpreter);
            }
            self.run = run;
        }
        self.add_missing_placeholders();
        if let Some(flags) = &settings.flags {
            ensure!(
                !self.compile.is_empty() && self.compile.first() != self.run.first(),
                "it has no compiler to take `flags`; write them into `run`"
            );
            self.flags.extend(flags.words().context(UNCLOSED_QUOTE)?);
        }
        if settings.quick_start == Some(false) {
            self.quick_start = None;
        }
        self.time_multiplier = settings.time_multiplier.or(self.time_multiplier);
        self.hello = settings.hello.clone().or(self.hello.take());
        let readable = settings.readable.iter().flatten();
        self.readable.extend(readable.cloned());
        ensure!(
            !self.run.is_empty(),
            "it has no command; add one such as run = \"ruby {{main}}\""
        );
        let factor = self.time_multiplier.unwrap_or(1.0);
        ensure!(
            factor > 0.0 && factor <= 1000.0,
            "time_multiplier must be above 0 and at most 1000"
        );
        Ok(())
    }

    /// Completes commands that have no placeholder, such as `gcc -O0`, `./a.out` or `ruby`.
    fn add_missing_placeholders(&mut self) {
        let is_incomplete = |words: &[String]| !words.is_empty() && !has_text(words, "{");
        let is_compiled = !self.compile.is_empty();
        if is_compiled && self.run.is_empty() {
            self.run.push("{executable}".into());
        }
        if is_incomplete(&self.run) {
            match self.run[0].strip_prefix("./") {
                Some(output) if is_compiled => self.run[0] = format!("{{folder}}/{output}"),
                _ => self.run.push("{main}".into()),
            }
        }
        if is_incomplete(&self.compile) {
            self.compile.push("{sources}".into());
            if self.runs_an_executable() {
                self.compile.extend(["-o".into(), "{executable}".into()]);
            }
        }
    }
}

fn has_text(command: &[String], text: &str) -> bool {
    command.iter().any(|word| word.contains(text))
}

/// Whether a program takes the same arguments as the built-in syntax checks.
fn can_check_syntax(program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program);
    let interpreters = ["python", "pypy", "node"];
    interpreters.iter().any(|known| name.starts_with(known))
}

fn command_words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let words = CommandLine::deserialize(deserializer)?.words();
    words.ok_or_else(|| Error::custom(UNCLOSED_QUOTE))
}
