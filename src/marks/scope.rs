//! The students, teams and problems that the rows of `marks.csv` may name.

use std::collections::{BTreeMap, BTreeSet};

use crate::class::Class;
use crate::course::Course;
use crate::results::{Document, Gradebook, Identity};

/// The most points of each item.
pub type Rubric = BTreeMap<String, f64>;

#[derive(Default)]
pub struct Scope {
    pub students: BTreeMap<String, Identity>,
    pub teams: BTreeSet<String>,
    pub gradebook: Option<Gradebook>,
    /// By problem.
    pub rubrics: BTreeMap<String, Rubric>,
    /// The problems that exist, but whose rows are passed over.
    pub other_problems: Vec<String>,
    /// Only a part of the class is graded, so a row may name a student who is not known.
    pub is_partial: bool,
}

impl Scope {
    /// For a run that has yet to start.
    pub fn of_class(course: &Course, class: &Class) -> Self {
        let (students, catalog) = (&class.students, &course.catalog);
        let broken = catalog.broken.iter().map(|own| &own.name);
        Self {
            students: students
                .iter()
                .map(|(name, own)| (name.clone(), own.identity.clone()))
                .collect(),
            teams: students
                .values()
                .filter_map(|own| own.team.clone())
                .collect(),
            gradebook: class.gradebook.clone(),
            rubrics: catalog
                .problems
                .iter()
                .map(|own| (own.name.clone(), own.marking.rubric.clone()))
                .collect(),
            other_problems: catalog.other_names.iter().chain(broken).cloned().collect(),
            is_partial: false,
        }
    }

    /// For saved results.
    pub fn of_document(document: &Document, other_problems: Vec<String>) -> Self {
        let mut scope = Self {
            gradebook: document.gradebook.clone(),
            other_problems,
            is_partial: document.incomplete,
            ..Self::default()
        };
        for result in &document.results {
            let identity = document.students.get(&result.student).cloned();
            scope
                .students
                .insert(result.student.clone(), identity.unwrap_or_default());
            scope.teams.extend(result.team.clone());
            match document.problem(&result.problem) {
                Some(own) => _ = scope.rubrics.insert(own.name.clone(), own.rubric.clone()),
                None if scope.other_problems.contains(&result.problem) => {}
                None => scope.other_problems.push(result.problem.clone()),
            }
        }
        scope
    }
}
