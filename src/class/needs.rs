//! Which of a student's other files a source needs: headers, modules and classes.

use std::cmp::Reverse;

use super::handed::{Handed, Role, is_compiled_together};
use super::naming::{Rules, is_one_of};
use crate::language::Language;

/// Only the nearest files are searched, which bounds the time that one submission can take.
const MAX_SEARCHED: usize = 300;

/// `start` and all in `pool` that it needs, directly or not. Both are indices into `files`.
pub fn with_helpers(start: usize, pool: &[usize], files: &[Handed], rules: &Rules) -> Vec<usize> {
    let mut taken = vec![start];
    let Some(language) = files[start].language() else {
        return taken;
    };
    let is_usable = |file: &Handed| {
        !matches!(
            file.role,
            Role::Refused(_) | Role::Litter | Role::Executable
        )
    };
    let mut waiting: Vec<usize> = pool
        .iter()
        .copied()
        .filter(|&at| at != start && is_usable(&files[at]))
        .collect();
    waiting.sort_by_key(|&at| {
        let file = &files[at];
        let nearness = Reverse(shared_depth(file, &files[start]));
        (
            matches!(file.role, Role::Other),
            nearness,
            file.folders.len(),
            Reverse(file.stamp),
            file.name.len(),
        )
    });
    waiting.truncate(MAX_SEARCHED);
    let (mut read_for_imports, mut read_for_names) = (0, 0);
    // Imports are certain, so all are followed before a file is taken for the names that it defines.
    while read_for_names < taken.len() {
        let by_import = read_for_imports < taken.len();
        let cursor = if by_import {
            &mut read_for_imports
        } else {
            &mut read_for_names
        };
        let user = &files[taken[*cursor]];
        *cursor += 1;
        waiting.retain(|&at| {
            let file = &files[at];
            let is_needed = match by_import {
                true => is_imported(file, user, language, rules),
                false => defines_for(file, user, &taken, files, language, rules),
            };
            let is_twin =
                |&other: &usize| files[other].name == file.name && is_compiled_together(language);
            let is_taken = is_needed && !(file.language().is_some() && taken.iter().any(is_twin));
            taken.extend(is_taken.then_some(at));
            !is_taken
        });
    }
    taken
}

fn shared_depth(a: &Handed, b: &Handed) -> usize {
    a.folders
        .iter()
        .zip(&b.folders)
        .take_while(|(a, b)| a == b)
        .count()
}

/// C and C++ share headers, and may be linked together.
fn is_akin(file: &Handed, language: &Language) -> bool {
    let shares_headers = |own: &Language| {
        own.companions
            .iter()
            .any(|header| language.companions.contains(header))
    };
    file.language()
        .is_some_and(|own| own.id == language.id || shares_headers(own))
}

fn is_imported(file: &Handed, user: &Handed, language: &Language, rules: &Rules) -> bool {
    let outline = user.outline();
    let way = &file.folders[shared_depth(file, user)..];
    let is_on_the_way = || {
        way.iter()
            .all(|folder| outline.imports(folder) || is_one_of(folder, "include inc"))
    };
    if file.name.contains('.') && outline.imports(&file.name) {
        return is_on_the_way();
    }
    if !is_akin(file, language) {
        return false;
    }
    if is_compiled_together(language) {
        let is_its_header = matches!(user.role, Role::Companion) && user.stem() == file.stem();
        return is_its_header && !file.has_entry_point(rules);
    }
    let stands_for_folder = is_one_of(file.stem(), "__init__ mod index") && !way.is_empty();
    (stands_for_folder || outline.imports(file.stem())) && is_on_the_way()
}

fn defines_for(
    file: &Handed,
    user: &Handed,
    taken: &[usize],
    files: &[Handed],
    language: &Language,
    rules: &Rules,
) -> bool {
    if !is_compiled_together(language) || !is_akin(file, language) {
        return false;
    }
    // Where a class is named to start at, a helper may have a `main` of its own.
    let may_have_main = language.run.iter().any(|word| word.contains("{class}"));
    let may_be_named = may_have_main && user.outline().mentions(file.stem());
    // Most files beside one problem's are other problems', and need not be read.
    if !may_be_named
        && file.named_problem(rules).is_some()
        && files[taken[0]].named_problem(rules).is_some()
    {
        return false;
    }
    let is_wanted = |name: &str| {
        user.outline().names().used.contains(name)
            && taken
                .iter()
                .all(|&at| !files[at].outline().names().defined.contains(name))
    };
    if may_be_named
        && is_wanted(file.stem())
        && file.outline().names().defined.contains(file.stem())
    {
        return true;
    }
    file.outline()
        .names()
        .defined
        .iter()
        .any(|name| is_wanted(name))
        && !file.has_entry_point(rules)
}
