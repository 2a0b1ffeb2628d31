//! Applies a language's `rewrites` to the sources of a program.

use std::borrow::Cow;

use crate::language::{Language, Languages};
use crate::submission::source_text::text_of;
use crate::submission::spec::SourceSpec;

/// Returns `None` if no source changes.
pub fn apply(spec: &SourceSpec, language: &Language, languages: &Languages) -> Option<SourceSpec> {
    let mut rewritten = None;
    for rewrite in &language.rewrites {
        for (index, file) in spec.files.iter().enumerate() {
            if languages.for_reading(&file.name).id != language.id {
                continue;
            }
            let text = text_of(&rewritten.as_ref().unwrap_or(spec).files[index]);
            if let Cow::Owned(text) = rewrite.pattern.0.replace_all(&text, &rewrite.replacement) {
                let copy = rewritten.get_or_insert_with(|| spec.clone());
                copy.files[index].data = text.into_bytes().into();
            }
        }
    }
    rewritten
}
