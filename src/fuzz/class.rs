//! Finds the students in a download, and matches graded students to a roster.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use super::file_tree;
use crate::class::{self, Class, DiscoveryContext, GradedStudent};
use crate::config::Classroom;
use crate::language::Languages;

const CLASSROOM: &str = "
    time_zone = 'Europe/Paris'
    deadline = '2025-03-14 23:59'
    late_penalty_per_day = 10";
const GRADED_NAMES: [&str; 3] = ["Ada Quill", "reedbo", "1003"];

fn problems() -> [String; 2] {
    ["sum".into(), "maze2".into()]
}

/// The input is a [`file_tree`] of submissions.
pub fn names(input: &[u8], languages: &Languages) {
    let folder = tempfile::tempdir().unwrap();
    let submissions = folder.path().join("submissions");
    file_tree::write(&submissions, input);
    let scratch = tempfile::tempdir_in(&folder).unwrap();
    let context = DiscoveryContext {
        workspace_problem: None,
        problems: &problems(),
        other_problems: &[],
        projects: &[],
        project_files: &[],
        output_only: &[],
        modules: &[],
        languages,
        scratch: scratch.path(),
        roster: None,
        teams: None,
        layout: None,
        classroom: &toml::from_str(CLASSROOM).unwrap(),
    };
    if let Ok(class) = class::discover(&[submissions], &context) {
        assert_usable(&class);
    }
}

/// The input is a roster.
pub fn roster(input: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    let student = |name: &str| {
        let student = GradedStudent {
            problems: HashSet::from([0]),
            ..GradedStudent::default()
        };
        (name.into(), student)
    };
    let graded = BTreeMap::from(GRADED_NAMES.map(student));
    let classroom: Classroom = toml::from_str(CLASSROOM).unwrap();
    let enrolled = class::enrol_graded(graded, &problems(), (file.path(), None), &classroom);
    let Ok((class, graded_as)) = enrolled else {
        return;
    };
    assert_usable(&class);
    for name in GRADED_NAMES {
        let is_kept = graded_as.values().flatten().any(|kept| kept == name);
        assert!(is_kept, "the results of {name} were lost");
    }
}

fn assert_usable(class: &Class) {
    let mut rows = HashSet::new();
    for (name, student) in &class.students {
        assert!(!name.is_empty(), "a student has no name");
        if let Some(row) = student.identity.gradebook_row {
            assert!(row < class.gradebook.as_ref().unwrap().rows.len());
            assert!(rows.insert(row), "two students have row {row}");
        }
        for submission in student.submissions.values() {
            assert!(!submission.source.files.is_empty(), "{name}");
        }
    }
}
