//! Renames the `main` function that a student keeps for trying a solution, since it would clash
//! with that of the setter's driver.

use crate::language::{Language, Languages};
use crate::submission::source_text::mask_non_ascii;
use crate::submission::spec::SourceSpec;
use crate::syntax::{Token, has_entry_point, tokens};

/// It is added to the function's name.
const SUFFIX: &str = "_of_student";

/// The entry point of `spec` is the driver. Returns `None` if no other source has a `main`, or if
/// the command that runs the program says which one starts it.
pub fn rename(spec: &SourceSpec, language: &Language, languages: &Languages) -> Option<SourceSpec> {
    if !language.is_linked() || language.has_main_class() {
        return None;
    }
    let mut renamed = None;
    for (index, file) in spec.files.iter().enumerate() {
        if file.name == spec.entry_point
            || languages
                .of_file(&file.name)
                .is_none_or(|own| own.id != language.id)
        {
            continue;
        }
        let bytes = file.data.read().ok()?;
        let code = mask_non_ascii(&bytes);
        if !has_entry_point(&code, language) {
            continue;
        }
        let tokens: Vec<Token> = tokens(&code, &language.lexical).collect();
        let (mut changed, mut copied_up_to) = (Vec::new(), 0);
        for pair in tokens.windows(2) {
            if pair[0].is_one_of("main Main") && pair[1].text == "(" {
                changed.extend(&bytes[copied_up_to..pair[0].end()]);
                changed.extend(SUFFIX.bytes());
                copied_up_to = pair[0].end();
            }
        }
        changed.extend(&bytes[copied_up_to..]);
        renamed.get_or_insert_with(|| spec.clone()).files[index].data = changed.into();
    }
    renamed
}
