//! The built-in languages with the workspace's changes to them.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer};

use super::lexical::{CodePattern, LexicalRules, Vocabulary};
use crate::config::{CommandLine, LanguageSettings};

/// The id of the language of binaries and `#!` scripts.
pub const EXECUTABLE: &str = "executable";
/// The id of the language of a folder with its own `build` and `run` scripts.
pub const SCRIPT: &str = "script";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Language {
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    /// Extensions of files that sources include, such as headers.
    pub companions: Vec<String>,
    #[serde(deserialize_with = "words")]
    pub compile: Vec<String>,
    #[serde(deserialize_with = "words")]
    pub run: Vec<String>,
    pub time_multiplier: Option<f64>,
    /// Matches a source that has an entry point.
    #[serde(rename = "entry_pattern")]
    pub entry_point: Option<CodePattern>,
    #[serde(skip)]
    pub entry_pattern: Option<String>, // SHIM
    #[serde(skip)]
    pub test_pattern: Option<String>, // SHIM
    pub lexical: LexicalRules,
    /// `None` for a language that is compared in the same way as scripts.
    pub similarity: Option<Vocabulary>,
    /// Matches a unit test, which needs a library that the grader does not have.
    #[serde(rename = "test_pattern")]
    pub unit_test: Option<CodePattern>,
    /// The compiler is given only the sources beside the entry point.
    pub finds_other_folders: bool,
    /// Its sources may be in any encoding. Those of other languages are turned into UTF-8.
    pub any_encoding: bool,
    /// The language to use instead where a package asks for this one and it is not installed.
    pub stand_in: Option<String>,
    /// Flags that make the link quicker, each by the program that it needs.
    pub quick_link: BTreeMap<String, String>,
    /// Flags that make the program start sooner, at a cost to the link.
    pub quick_start: Vec<String>,
    /// Other programs that the compiler starts.
    pub needs: Vec<String>,
    pub readable: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// Text on standard error that marks an uncaught exception.
    pub uncaught: Vec<String>,
    /// Text on standard error that marks a refused allocation.
    pub out_of_memory: Vec<String>,
    /// What to install when a program is missing.
    pub install: Option<String>,
    /// A program that prints `hello`.
    pub hello: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Languages {
    all: Vec<Language>,
}

impl Languages {
    #[cfg(test)]
    pub fn builtin() -> Result<Self> {
        Self::new(&BTreeMap::new())
    }

    /// The language by whose lexical rules a file is read: its own, that of the sources that
    /// include it if it is a header, or else that of scripts.
    pub fn for_reading(&self, path: &Path) -> &Language {
        let id = if self.is_companion(path) { "c" } else { SCRIPT };
        let language = self.of_file(path).or_else(|| self.by_id(id));
        language.expect("settings cannot remove a built-in language")
    }

    pub fn new(changes: &BTreeMap<String, LanguageSettings>) -> Result<Self> {
        let mut all = builtin()?;
        for (id, change) in changes {
            let context = || format!("grader.toml: [languages.{id}]");
            let at = all
                .iter()
                .position(|language| language.id.eq_ignore_ascii_case(id));
            let blank = || Language {
                id: id.clone(),
                name: id.clone(),
                ..Language::default()
            };
            let mut language = at.map_or_else(blank, |at| all.remove(at));
            language.apply(change).with_context(context)?;
            if at.is_none() {
                let model = if language.is_compiled_together() {
                    "c"
                } else {
                    SCRIPT
                };
                let model = all.iter().find(|other| other.id == model);
                language.lexical = model.map(|model| model.lexical.clone()).unwrap_or_default();
            }
            if change.extensions.is_some() {
                for other in &mut all {
                    other
                        .extensions
                        .retain(|extension| !language.extensions.contains(extension));
                }
            }
            all.push(language);
        }
        Ok(Self { all })
    }

    pub fn all(&self) -> &[Language] {
        &self.all
    }

    pub fn by_id(&self, id: &str) -> Option<&Language> {
        self.all.iter().find(|language| language.id == id)
    }

    /// The language of a source file, by its extension in any letter case. `.C` is C++ first.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = match path.extension()?.to_str()? {
            "C" => "cpp".into(),
            other => other.to_lowercase(),
        };
        self.all
            .iter()
            .find(|language| language.extensions.contains(&extension))
    }

    /// Whether it is a header or the like: part of a program, but no program itself.
    pub fn is_companion(&self, path: &Path) -> bool {
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        self.all
            .iter()
            .any(|language| language.companions.contains(&extension))
    }
}

impl Language {
    fn apply(&mut self, change: &LanguageSettings) -> Result<()> {
        let split =
            |line: &CommandLine| line.words().context("a quote in the command is not closed");
        let interpreter = self.run.first().cloned();
        if let Some(extensions) = &change.extensions {
            self.extensions = extensions
                .iter()
                .map(|text| text.trim_start_matches('.').to_lowercase())
                .collect();
        }
        if let Some(compile) = &change.compile {
            self.compile = split(compile)?;
            (self.quick_link, self.quick_start) = Default::default();
        }
        if let Some(run) = &change.run {
            self.run = split(run)?;
            // A syntax check goes with the interpreter, which may know other syntax.
            if let (None, Some(checker), Some(new)) =
                (&change.compile, self.compile.first_mut(), self.run.first())
                && Some(&*checker) == interpreter.as_ref()
                && ["python", "pypy", "node"].iter().any(|family| {
                    new.rsplit('/')
                        .next()
                        .is_some_and(|name| name.starts_with(family))
                })
            {
                checker.clone_from(new);
            }
        }
        self.name_the_files();
        self.time_multiplier = change.time_multiplier.or(self.time_multiplier);
        self.hello = change.hello.clone().or(self.hello.take());
        self.readable
            .extend(change.readable.iter().flatten().cloned());
        ensure!(
            !self.run.is_empty(),
            "it has no command; add one such as run = \"ruby {{main}}\""
        );
        let is_sane = |factor: f64| factor > 0.0 && factor <= 1000.0;
        ensure!(
            self.time_multiplier.is_none_or(is_sane),
            "time_multiplier must be above 0 and at most 1000"
        );
        Ok(())
    }

    /// Completes commands that have no placeholder, such as `gcc -O0`, `./a.out` or `ruby`.
    fn name_the_files(&mut self) {
        let names_no_file =
            |words: &[String]| !words.is_empty() && !words.iter().any(|word| word.contains('{'));
        if self.run.is_empty() && !self.compile.is_empty() {
            self.run = vec!["{executable}".into()];
        }
        if let (true, Some(made)) = (
            names_no_file(&self.run) && !self.compile.is_empty(),
            self.run.first_mut(),
        ) && let Some(name) = made.strip_prefix("./")
        {
            *made = format!("{{folder}}/{name}");
        }
        if names_no_file(&self.run) {
            self.run.push("{main}".into());
        }
        if names_no_file(&self.compile) {
            self.compile.push("{sources}".into());
            if self.runs_an_executable() {
                self.compile.extend(["-o".into(), "{executable}".into()]);
            }
        }
    }

    /// Whether the compiler gets every source, so that a stray one can break the build.
    pub fn is_compiled_together(&self) -> bool {
        let mut words = self.compile.iter().chain(&self.run);
        words.any(|word| word.contains("{sources}"))
    }

    pub fn runs_an_executable(&self) -> bool {
        self.run.iter().any(|word| word.contains("{executable}"))
    }

    /// Whether its sources become one program with one entry point, unlike scripts that import each other.
    pub fn is_linked(&self) -> bool {
        self.runs_an_executable() || self.starts_at_a_class()
    }

    pub fn time_allowed(&self, limit: Duration) -> Duration {
        limit.mul_f64(self.time_multiplier.unwrap_or(1.0))
    }

    pub fn starts_at_a_class(&self) -> bool {
        self.run.iter().any(|word| word.contains("{class}"))
    }
}

/// A language with `like` starts from that language's keys.
fn builtin() -> Result<Vec<Language>> {
    let tables: BTreeMap<String, toml::Table> = toml::from_str(include_str!("builtin.toml"))?;
    let complete = |(id, own): (&String, &toml::Table)| {
        let mut keys = own
            .get("like")
            .and_then(|like| tables.get(like.as_str()?))
            .cloned()
            .unwrap_or_default();
        keys.extend(own.clone());
        let mut language = Language {
            id: id.clone(),
            ..keys.try_into()?
        };
        if let (Some(checker), Some(interpreter)) =
            (language.compile.first_mut(), language.run.first())
            && checker == "{interpreter}"
        {
            checker.clone_from(interpreter);
        }
        let text = |pattern: &CodePattern| pattern.0.as_str().to_owned(); // SHIM
        language.entry_pattern = language.entry_point.as_ref().map(text); // SHIM
        language.test_pattern = language.unit_test.as_ref().map(text); // SHIM
        Ok(language)
    };
    tables.iter().map(complete).collect()
}

fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    CommandLine::deserialize(deserializer)?
        .words()
        .ok_or_else(|| serde::de::Error::custom("a quote is not closed"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workspace_can_give_an_extension_to_another_language() {
        let languages =
            Languages::new(&toml::from_str("pypy.extensions = ['.PY']").unwrap()).unwrap();
        let id = |name| {
            languages
                .of_file(Path::new(name))
                .map(|language| language.id.as_str())
        };
        assert_eq!(
            [id("a.py"), id("a.C"), id("a.JAVA"), id("a.pdf")],
            [Some("pypy"), Some("cpp"), Some("java"), None]
        );
    }
}
