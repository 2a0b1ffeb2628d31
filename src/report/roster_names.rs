//! Shows students under their names on the roster, in place of the names in their submissions.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use crate::results::Document;

/// The document with each student renamed, unless that would give two students one name.
pub fn with_roster_names(document: &Document) -> Cow<'_, Document> {
    let students = BTreeSet::from_iter(document.results.iter().map(|result| &result.student));
    let roster_name = |student: &String| document.students.get(student)?.roster_name.as_ref();
    let mut uses: HashMap<&String, usize> = HashMap::new();
    for &student in &students {
        *uses
            .entry(roster_name(student).unwrap_or(student))
            .or_default() += 1;
    }
    let new_name = |student: &String| {
        roster_name(student).filter(|name| uses[name] == 1 && !students.contains(name))
    };
    if students.iter().all(|student| new_name(student).is_none()) {
        return Cow::Borrowed(document);
    }
    let mut renamed = document.clone();
    for result in &mut renamed.results {
        if let Some(name) = new_name(&result.student) {
            result.student.clone_from(name);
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
