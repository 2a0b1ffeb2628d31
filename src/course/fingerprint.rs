//! Hashes everything that a run is given, so that shards can be checked to belong to one run.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Course;
use crate::class::Class;
use crate::model::Fingerprint;
use crate::results::RunFingerprint;

/// Take it before time limits are derived, since those depend on the machine.
pub fn fingerprint(course: &Course, class: &Class, fail_fast: bool) -> Result<RunFingerprint> {
    let mut problems = BTreeMap::new();
    for problem in &course.catalog.problems {
        problems.insert(problem.name.clone(), or_unreadable(problem.fingerprint()));
    }
    for broken in &course.catalog.broken {
        problems.insert(broken.name.clone(), "broken".into());
    }
    let encoding = course.languages.encoding();
    let languages = format!("{:?} {encoding:?}", course.workspace.languages);
    let mut students = Vec::new();
    for (name, student) in &class.students {
        let submissions = student.submissions.iter();
        let work = submissions.map(|(problem, work)| {
            (
                problem,
                &work.late,
                work.earlier.len(),
                or_unreadable(Fingerprint::of(&(&work.source, &work.alternatives))),
            )
        });
        students.push((
            name,
            &student.identity,
            student.has_grader_fault,
            &student.team,
            &student.reviews,
            Vec::from_iter(work),
        ));
    }
    Ok(RunFingerprint {
        problems,
        settings: Fingerprint::of(&(languages, fail_fast))?.to_string(),
        submissions: Fingerprint::of(&(&class.gradebook, &class.layout.doubt, students))?
            .to_string(),
    })
}

/// A file that cannot be read does not stop the run. The judge reports it when it needs the file.
fn or_unreadable(fingerprint: Result<Fingerprint>) -> String {
    fingerprint.map_or("unreadable".into(), |hash| hash.to_string())
}
