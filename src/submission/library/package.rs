//! Moves Java or Go code to the reference's package, since an IDE chooses one by itself.

use std::collections::BTreeSet;

use regex_lite::{NoExpand, Regex};

use crate::model::SourceFile;
use crate::submission::source_text::text_of;

/// The `package` statement of a source, or an empty text.
pub fn package_of(text: &str) -> String {
    package_pattern()
        .find(text)
        .map_or("", |own| own.as_str())
        .trim()
        .into()
}

fn package_pattern() -> Regex {
    Regex::new(r"(?m)^[ \t]*package[ \t]+[\w.]+;?").expect("the pattern is valid")
}

/// Gives all `files` the `wanted` statement. Files of several packages import each other, so they are
/// left as they are, and the result is the message of a review mark.
pub fn move_to_package(files: &mut [SourceFile], wanted: &str) -> Option<String> {
    let texts = Vec::from_iter(files.iter().map(text_of));
    let packages = BTreeSet::from_iter(texts.iter().map(|text| package_of(text)));
    let own = packages.first()?;
    if packages.len() > 1 {
        return (!packages.contains(wanted)).then(|| {
            let expected = if wanted.is_empty() {
                "no package"
            } else {
                wanted
            };
            format!(
                "the code is in several packages, but the tests expect {expected}; to settle it, \
                 move the tested code there"
            )
        });
    }
    for (file, text) in files.iter_mut().zip(texts).filter(|_| own != wanted) {
        let text = match own.is_empty() {
            true => format!("{wanted} {text}"),
            false => package_pattern().replace(&text, NoExpand(wanted)).into(),
        };
        file.data = text.into_bytes().into();
    }
    None
}
