//! Finds the assignment's name where it is the common prefix of all students' names.

use crate::submission::Item;

/// The `<assignment>-` with which the names of all git clones start, if there are several clones.
pub fn clone_prefix(items: &[Item]) -> Option<String> {
    let has_git = |item: &&Item| item.path.join(".git").symlink_metadata().is_ok();
    let clones = items.iter().filter(|item| item.is_folder()).filter(has_git);
    let names: Vec<&str> = clones.map(|clone| clone.name.as_str()).collect();
    let prefix = common_prefix(&names, '-')?;
    let has_login = |name: &&str| name[prefix.len()..].contains(char::is_alphabetic);
    (names.len() > 1 && names.iter().all(has_login)).then(|| prefix.into())
}

/// The longest prefix of all `names` that ends in `separator` and is not the whole of any.
pub fn common_prefix<'n>(names: &[&'n str], separator: char) -> Option<&'n str> {
    let first = names.first()?;
    let ends = first.rmatch_indices(separator);
    let mut prefixes = ends.map(|(index, _)| &first[..=index]);
    prefixes.find(|prefix| {
        let has_prefix = |name: &&str| name.starts_with(prefix) && name != prefix;
        names.iter().all(has_prefix)
    })
}
