//! The students, teams and problems that the rows of `marks.csv` may name.

use std::collections::{BTreeMap, HashMap};

use crate::class::Class;
use crate::course::Course;
use crate::results::{Document, Gradebook, Identity, SubmissionResult};

/// The most points of each item.
pub type Rubric = BTreeMap<String, f64>;

#[derive(Default)]
pub struct Scope {
    pub students: BTreeMap<String, Identity>,
    pub teams: Teams,
    pub gradebook: Option<Gradebook>,
    /// By problem.
    pub rubrics: BTreeMap<String, Rubric>,
    /// More problems that exist. The rows of those without a rubric here are passed over.
    pub other_problems: Vec<String>,
    /// Only a part of the class is known, so a row may name a student who is not.
    pub is_partial: bool,
    /// The rubrics are those of saved results, and the problems may have changed since.
    pub is_saved: bool,
}

/// The members of each team, by the team's name and then by problem, since teams may change each week.
#[derive(Clone, Default)]
pub struct Teams(HashMap<String, HashMap<String, Vec<String>>>);

impl Scope {
    /// For a run that has yet to start.
    pub fn of_class(course: &Course, class: &Class) -> Self {
        let catalog = &course.catalog;
        let broken = catalog.broken.iter().map(|problem| &problem.name);
        let mut scope = Self {
            gradebook: class.gradebook.clone(),
            rubrics: catalog
                .problems
                .iter()
                .map(|problem| (problem.name.clone(), problem.marking.rubric.clone()))
                .collect(),
            other_problems: catalog.other_names.iter().chain(broken).cloned().collect(),
            ..Self::default()
        };
        for (name, student) in class.students.iter().chain(&class.unselected) {
            scope
                .students
                .insert(name.clone(), student.identity.clone());
            for problem in &catalog.problems {
                scope.teams.add(student.team.as_ref(), &problem.name, name);
            }
        }
        scope
    }

    /// For saved results.
    pub fn of_document(document: &Document, other_problems: Vec<String>) -> Self {
        let mut scope = Self {
            gradebook: document.gradebook.clone(),
            rubrics: document
                .problems
                .iter()
                .map(|problem| (problem.name.clone(), problem.rubric.clone()))
                .collect(),
            other_problems,
            is_saved: true,
            is_partial: document.incomplete || document.partial_class,
            ..Self::default()
        };
        for result in &document.results {
            let identity = || {
                document
                    .students
                    .get(&result.student)
                    .cloned()
                    .unwrap_or_default()
            };
            scope
                .students
                .entry(result.student.clone())
                .or_insert_with(identity);
            scope
                .teams
                .add(result.team.as_ref(), &result.problem, &result.student);
            if !scope.other_problems.contains(&result.problem) {
                scope.other_problems.push(result.problem.clone());
            }
        }
        scope
    }
}

impl Teams {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn members(&self, result: &SubmissionResult) -> &[String] {
        let by_problem = result.team.as_ref().and_then(|team| self.0.get(team));
        by_problem
            .and_then(|members| members.get(&result.problem))
            .map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, team: Option<&String>, problem: &str, student: &str) {
        if let Some(team) = team {
            self.0
                .entry(team.clone())
                .or_default()
                .entry(problem.into())
                .or_default()
                .push(student.into());
        }
    }
}
