//! Tells whose each warning is, and narrows a class to some of its students.

use std::collections::HashMap;
use std::path::Path;

use super::students::Class;
use crate::results::{OwnUploads, StudentWarning, class_warnings_withheld};
use crate::submission::{DiscoveryNotes, Warning};

/// Each warning, with an upload of the one student whom it is about.
pub fn student_warnings(class: &Class) -> Vec<StudentWarning> {
    let mut owners = HashMap::new();
    for student in class.students.values() {
        for upload in &student.uploads {
            owners.insert(Path::new(upload), &student.uploads[0]);
        }
    }
    let owner_of = |path: &String| {
        let mut around = Path::new(path).ancestors();
        around.find_map(|path| owners.get(path).copied())
    };
    let upload_of = |warning: &Warning| {
        let mut found = warning.paths.iter().map(owner_of);
        let Some(name) = &warning.student else {
            let first = found.next()?;
            return first.filter(|_| found.all(|other| other == first));
        };
        // The student may have been renamed since, so the paths go first.
        let by_name = || class.students.get(name)?.uploads.first();
        found.flatten().next().or_else(by_name)
    };
    let described = class.warnings.iter().map(|warning| StudentWarning {
        message: warning.message.clone(),
        upload: upload_of(warning).cloned(),
    });
    described.collect()
}

/// Keeps these students, and only the warnings and the ungraded files that are theirs.
pub fn keep_students(class: &mut Class, names: &[String]) {
    let warnings = student_warnings(class);
    let everyone = std::mem::take(&mut class.students).into_iter();
    (class.students, class.unselected) = everyone.partition(|(name, _)| names.contains(name));
    let own = OwnUploads::new(class.students.values().flat_map(|student| &student.uploads));
    class.unmatched.retain(|file| own.contain(&file.path));
    let mut notes = DiscoveryNotes::default();
    let mut about_class = 0;
    for StudentWarning { message, upload } in warnings {
        match upload {
            Some(path) if own.contain(&path) => notes.warn_about(None, &[&path], message),
            Some(_) => {}
            None => about_class += 1,
        }
    }
    if let Some(message) = class_warnings_withheld(about_class) {
        notes.warn(message);
    }
    class.warnings = notes.warnings;
}
