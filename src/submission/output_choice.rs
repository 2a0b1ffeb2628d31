//! Chooses among a student's files the output for each test of an output-only problem.

use std::collections::BTreeMap;

use super::choice_notes::ChoiceNotes;
use super::file::FileRef;
use super::outputs::{OutputMatch, OutputNames};
use super::rules::NameRules;
use super::upload::UploadRole;
use super::work::{Alternatives, ChosenProgram};
use crate::model::Data;

/// The latest output for each test, from whichever attempt. `None` if there is none for any.
pub fn choose_outputs<'a>(
    problem: usize,
    names: &OutputNames,
    files: &[FileRef<'a>],
    rules: &NameRules,
    notes: &mut ChoiceNotes<'a>,
) -> Option<ChosenProgram> {
    let mut by_test: BTreeMap<usize, Vec<(OutputMatch, FileRef)>> = BTreeMap::new();
    let mut unmatched = Vec::new();
    for &file in files
        .iter()
        .filter(|file| file.role != UploadRole::Sibling && !file.is_refused())
    {
        let in_folder = file.problem_folder().map(|(_, problem)| problem);
        let stated = in_folder.or(file.filed_under).or(rules.only_problem());
        let owner = stated.or_else(|| rules.problem_of_output(&file.folders, &file.name));
        match names.find(&file.folders, &file.name) {
            Some(found) if owner == Some(problem) => {
                by_test.entry(found.test).or_default().push((found, file))
            }
            None if stated == Some(problem) && !file.is_program() => unmatched.push(file),
            _ => {}
        }
    }
    let (mut chosen, mut doubts) = (Vec::new(), Vec::new());
    for (&test, candidates) in &mut by_test {
        let rank = |&(found, file): &(OutputMatch, FileRef)| {
            (file.record.time, found, file.record.serial, file.copy)
        };
        candidates.sort_by_key(rank);
        let (best, others) = candidates.split_last()?;
        if let Some((_, rival)) = others.last().filter(|rival| rank(rival) == rank(best)) {
            doubts.push(format!(
                "{} is graded for test {}, but the student may have meant {}; to settle it, remove \
                 from the submission what was not meant",
                best.1.label,
                names.test_name(test),
                rival.label
            ));
        }
        let others = Vec::from_iter(others.iter().map(|&(_, file)| file));
        notes.reject(&others, &format!("{} counts instead", best.1.label));
        chosen.push((test, best.1));
    }
    let example = OutputNames::file_name(names.test_name(0));
    notes.refuse(
        &unmatched,
        &format!("its name is that of no test's output, such as {example}"),
    );
    notes.mark_used(chosen.iter().map(|(_, file)| file));
    let is_output_like = |file: &&FileRef| file.name.to_lowercase().contains("out");
    if let Some(file) = unmatched
        .iter()
        .find(is_output_like)
        .filter(|_| chosen.len() < names.test_count())
    {
        doubts.push(format!(
            "{} is the output for no test, and some tests have none; to settle it, name it after \
             its test, as in {example}",
            file.label
        ));
    }
    let label = match &chosen[..] {
        [] => return None,
        [(_, only)] => &only.label,
        [(_, first), ..] => first
            .label
            .rsplit_once('/')
            .map_or(&*first.label, |(folder, _)| folder),
    };
    let outputs = chosen
        .iter()
        .map(|&(test, file)| (test, Data::file(&file.path)));
    Some(ChosenProgram {
        alternatives: Alternatives {
            doubts,
            ..Alternatives::default()
        },
        source: names.source(label, outputs),
        record: chosen.iter().map(|(_, file)| file.record).max()?,
    })
}
