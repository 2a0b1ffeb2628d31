//! Shows students under their names on the roster, in place of the names in their submissions.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::results::{Document, Identity};

/// The name to show for each student who has another on the roster, unless that would give two
/// students one name.
pub fn roster_names<'a>(
    students: impl Iterator<Item = &'a String>,
    identities: &'a BTreeMap<String, Identity>,
) -> HashMap<&'a str, &'a str> {
    let students = BTreeSet::from_iter(students.map(String::as_str));
    let roster_name = |student: &str| identities.get(student)?.roster_name.as_deref();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for &student in &students {
        *uses
            .entry(roster_name(student).unwrap_or(student))
            .or_default() += 1;
    }
    let renamed = students
        .iter()
        .filter_map(|&student| Some((student, roster_name(student)?)));
    renamed
        .filter(|(_, name)| uses[name] == 1 && !students.contains(name))
        .collect()
}

/// The document with its results under those names.
pub fn with_roster_names(document: &Document) -> Cow<'_, Document> {
    let students = document.results.iter().map(|result| &result.student);
    let names = roster_names(students, &document.students);
    if names.is_empty() {
        return Cow::Borrowed(document);
    }
    let mut renamed = document.clone();
    for result in &mut renamed.results {
        if let Some(&name) = names.get(&*result.student) {
            result.student = name.into();
        }
    }
    Cow::Owned(renamed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{document, graded};
    use crate::results::Verdict::Ac;

    #[test]
    fn students_who_share_a_roster_name_keep_their_own() {
        let names = [("aq", "Ada Quill"), ("br1", "Bo Reed"), ("br2", "Bo Reed")];
        let mut class = document(names.map(|(student, _)| graded(student, "sum", &[Ac])));
        for (student, name) in names {
            let identity = class.students.entry(student.into()).or_default();
            identity.roster_name = Some(name.into());
        }
        let renamed = with_roster_names(&class);
        let shown = Vec::from_iter(renamed.results.iter().map(|result| &*result.student));
        assert_eq!(shown, ["Ada Quill", "br1", "br2"]);
    }
}
