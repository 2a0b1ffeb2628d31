//! Makes names that the Kattis format allows.

use unicode_normalization::UnicodeNormalization;

/// The name of a package may have only small letters and digits.
pub fn short_name(problem: &str) -> String {
    let letters = problem.nfd().filter(char::is_ascii_alphanumeric);
    let name = String::from_iter(letters).to_lowercase();
    if name.is_empty() {
        "problem".into()
    } else {
        name
    }
}

/// A valid name for a file or a folder, which is `name` if that is valid.
pub fn file_name(name: &str) -> String {
    let parts = name.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c));
    let joined = Vec::from_iter(parts.filter(|part| !part.is_empty())).join("-");
    match joined.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') {
        true => joined,
        false => format!("_{joined}"),
    }
}

/// Valid and distinct names whose byte order, in which a judge runs them, is the given order.
pub fn in_order<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    // A dot would be taken for the start of an extension.
    let names = Vec::from_iter(names.map(|name| file_name(&name.replace('.', "-"))));
    // Some judges sort the names with their extensions.
    let is_before = |a: &String, b: &String| a < b && format!("{a}.") < format!("{b}.");
    if names.windows(2).all(|two| is_before(&two[0], &two[1])) {
        return names;
    }
    let width = names.len().to_string().len();
    let numbered = names
        .iter()
        .zip(1..)
        .map(|(name, number)| format!("{number:0width$}-{name}"));
    numbered.collect()
}
