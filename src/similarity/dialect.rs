//! The rules by which the submissions in one language are read for comparison.

use crate::language::{Languages, LexicalRules, SCRIPT, Vocabulary};

#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub lexical: &'a LexicalRules,
    pub vocabulary: &'a Vocabulary,
}

impl<'a> Dialect<'a> {
    /// The dialect of the language `id`. One that is unknown or has no vocabulary is read as a
    /// script is.
    pub fn of(id: &str, languages: &'a Languages) -> Self {
        let own_dialect = |id| {
            let language = languages.by_id(id)?;
            Some(Self {
                lexical: &language.lexical,
                vocabulary: language.similarity.as_ref()?,
            })
        };
        let dialect = own_dialect(id).or_else(|| own_dialect(SCRIPT));
        dialect.expect("builtin.toml gives scripts a vocabulary")
    }

    /// Only submissions of the same family are compared with each other.
    pub fn family(self) -> &'a str {
        &self.vocabulary.family
    }
}
