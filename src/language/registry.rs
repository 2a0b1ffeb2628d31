//! All the languages of a workspace: the built-in ones, with the changes and additions in its
//! `grader.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::definition::Language;
use super::lexical::LexicalRules;
use crate::config::LanguageSettings;
use crate::text::LegacyEncoding;

/// The id of the language of binaries and `#!` scripts.
pub const EXECUTABLE: &str = "executable";
/// The id of the language of a folder with its own `build` and `run` scripts.
pub const SCRIPT: &str = "script";

#[derive(Clone, Debug)]
pub struct Languages {
    all: Vec<Language>,
    encoding: Option<LegacyEncoding>,
}

impl Languages {
    pub fn new(sections: &BTreeMap<String, LanguageSettings>) -> Result<Self> {
        let mut languages = Self::builtin()?;
        for (id, settings) in sections {
            let context = || format!("grader.toml: [languages.{id}]");
            languages.configure(id, settings).with_context(context)?;
        }
        Ok(languages)
    }

    /// The languages of `builtin.toml`, with no settings applied.
    pub fn builtin() -> Result<Self> {
        let tables: BTreeMap<String, toml::Table> = toml::from_str(include_str!("builtin.toml"))?;
        let mut all = Vec::new();
        for (id, table) in &tables {
            let base = table.get("like").and_then(|id| tables.get(id.as_str()?));
            let mut keys = base.cloned().unwrap_or_default();
            keys.extend(table.clone());
            keys.remove("like");
            let mut language: Language = keys.try_into()?;
            language.id.clone_from(id);
            if let [tool, ..] = &mut language.compile[..]
                && tool == "{interpreter}"
            {
                tool.clone_from(&language.run[0]);
            }
            all.push(language);
        }
        Ok(Self {
            all,
            encoding: None,
        })
    }

    /// Names the encoding of the sources that are not Unicode.
    pub fn with_encoding(self, encoding: Option<LegacyEncoding>) -> Self {
        Self { encoding, ..self }
    }

    pub fn encoding(&self) -> Option<LegacyEncoding> {
        self.encoding
    }

    /// Changes the language `id`, or adds it if there is none.
    pub fn configure(&mut self, id: &str, settings: &LanguageSettings) -> Result<()> {
        let has_id = |language: &Language| language.id.eq_ignore_ascii_case(id);
        let index = self.all.iter().position(has_id);
        let mut language = index.map_or_else(Language::default, |index| self.all.remove(index));
        language.apply(settings)?;
        if index.is_none() {
            language.id = id.into();
            language.name = id.into();
            language.lexical = guess_lexical_rules(&language);
        }
        if settings.extensions.is_some() {
            let is_free = |extension: &String| !language.extensions.contains(extension);
            for other in &mut self.all {
                other.extensions.retain(is_free);
            }
        }
        self.all.push(language);
        Ok(())
    }

    /// Makes the files known that only `other` has a language for. Returns whether there were any.
    pub fn adopt_extensions(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        for language in &other.all {
            let mut new = language.extensions.clone();
            new.retain(|own| self.all.iter().all(|known| !known.extensions.contains(own)));
            has_changed |= !new.is_empty();
            match self.all.iter_mut().find(|own| own.id == language.id) {
                Some(known) => known.extensions.extend(new),
                None => self.all.push(Language {
                    extensions: new,
                    ..language.clone()
                }),
            }
        }
        has_changed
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
        let mut all = self.all.iter();
        all.find(|language| language.extensions.contains(&extension))
    }

    /// Whether a file is a header or the like: part of a program, but no program itself.
    pub fn is_header(&self, path: &Path) -> bool {
        self.of_header(path).is_some()
    }

    fn of_header(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        let mut all = self.all.iter();
        all.find(|language| language.header_extensions.contains(&extension))
    }

    /// The language by whose lexical rules a file is read: its own, that of the sources that
    /// include it if it is a header, or else that of scripts.
    pub fn for_reading(&self, path: &Path) -> &Language {
        self.of_file(path)
            .or_else(|| self.of_header(path))
            .or_else(|| self.by_id(SCRIPT))
            .expect("settings cannot remove a built-in language")
    }
}

/// The lexical rules of a language that a workspace adds. They take little for a comment, because
/// an overlooked import would leave a student's file out of the build.
fn guess_lexical_rules(language: &Language) -> LexicalRules {
    let is_like_c = language.is_linked() || language.is_compiled_together();
    let line_comment = if is_like_c { "//" } else { "# " };
    LexicalRules {
        line_comments: vec![line_comment.into()],
        block_comments: is_like_c,
        ..LexicalRules::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workspace_can_give_an_extension_to_another_language() {
        let settings = toml::from_str("pypy.extensions = ['.PY']").unwrap();
        let languages = Languages::new(&settings).unwrap();
        let id = |name| Some(languages.of_file(Path::new(name))?.id.as_str());
        assert_eq!(
            [id("a.py"), id("a.C"), id("a.JAVA"), id("a.pdf")],
            [Some("pypy"), Some("cpp"), Some("java"), None]
        );
    }
}
