//! Ranks pairs of submissions by the code that they share. Nothing is built or run.
//!
//! Each `program` is read, `normalize`d and reduced to a `ngram_index`. A `cohort` holds the
//! programs that can be compared, picks likely pairs among them, and scores those by `tiling`.

mod cohort;
mod dialect;
mod filter;
mod ngram_index;
mod normalize;
mod program;
#[cfg(test)]
mod tests;
mod tiling;

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, ensure};

use crate::class::Class;
use crate::language::Languages;
use crate::model::{Source, SourceFile};
use crate::results::{SCHEMA_VERSION, SimilarPair, SimilarityRanking, SourceText};
use cohort::Cohort;
use ngram_index::NgramIndex;
use program::{StudentProgram, read_sources};

pub use filter::PairFilter;
pub use program::is_code;

/// Compares the submissions to each problem. Code that is in the `starter` files does not count.
pub fn rank(
    class: &Class,
    starter: &[SourceFile],
    languages: &Languages,
    filter: &PairFilter,
) -> Result<SimilarityRanking> {
    let starter = read_starter(starter)?;
    let mut ranking = SimilarityRanking {
        schema: SCHEMA_VERSION,
        pairs: Vec::new(),
        compared: 0,
        unmatched: class.unmatched.clone(),
        warnings: class.warning_messages(),
    };
    for (problem, submissions) in submissions_by_problem(class, filter) {
        let mut programs = Vec::new();
        for (student, source) in submissions {
            match StudentProgram::read(student, source, languages) {
                Ok(program) => programs.push(program),
                Err(error) => {
                    let warning = format!("{problem}: {student} was not compared: {error:#}");
                    ranking.warnings.push(warning);
                }
            }
        }
        rank_problem(problem, programs, class, &starter, filter, &mut ranking);
    }
    sort_by_similarity(&mut ranking.pairs);
    Ok(ranking)
}

fn read_starter(files: &[SourceFile]) -> Result<Vec<SourceText>> {
    let mut starter = Vec::new();
    for file in files {
        let path = file.data.path().unwrap_or(&file.name);
        let failure = format!("cannot use the starter file {}", path.display());
        let sources = read_sources([file]).context(failure.clone())?;
        ensure!(
            !sources.is_empty(),
            "{failure}: it is not text; unpack it if it is an archive"
        );
        starter.extend(sources);
    }
    Ok(starter)
}

/// For each problem, the students who handed it in, each with their source. A team's work is listed
/// once, under a member whom the filter includes if there is one.
fn submissions_by_problem<'a>(
    class: &'a Class,
    filter: &PairFilter,
) -> BTreeMap<&'a str, Vec<(&'a str, &'a Source)>> {
    let mut problems = BTreeMap::<&str, Vec<_>>::new();
    let mut students = Vec::from_iter(&class.students);
    students.sort_by_key(|(name, _)| !filter.includes(name));
    let mut shared = HashSet::new();
    for (name, student) in students {
        for (problem, submission) in &student.submissions {
            let source = &submission.source;
            if student.team.is_none() || shared.insert((&student.team, problem, &source.label)) {
                let submissions = problems.entry(problem).or_default();
                submissions.push((name.as_str(), source));
            }
        }
    }
    for submissions in problems.values_mut() {
        submissions.sort_by_key(|&(name, _)| name);
    }
    problems
}

fn are_teammates(pair: &SimilarPair, class: &Class) -> bool {
    let team_of = |index: usize| class.students[&pair.students[index]].team.as_ref();
    team_of(0).is_some() && team_of(0) == team_of(1)
}

/// Adds one problem's most similar pairs, and its warnings, to `ranking`.
fn rank_problem(
    problem: &str,
    mut programs: Vec<StudentProgram>,
    class: &Class,
    starter: &[SourceText],
    filter: &PairFilter,
    ranking: &mut SimilarityRanking,
) {
    let mut pairs = Vec::new();
    let mut unranked = Vec::new();
    programs.sort_by_key(|program| program.dialect.family());
    for members in programs.chunk_by(|a, b| a.dialect.family() == b.dialect.family()) {
        // The starter code is read in each cohort's language, so its own need not be known.
        let starter = NgramIndex::new(starter, members[0].dialect);
        let starter_ngrams: HashSet<_> = starter.distinct_ngrams().collect();
        let cohort = Cohort::new(members, &starter_ngrams, programs.len());
        pairs.extend(cohort.similar_pairs(problem, filter));
        unranked.extend(cohort.students_without_original_code());
    }
    pairs.retain(|pair| !are_teammates(pair, class));
    sort_by_similarity(&mut pairs);
    if let Some(first_unlisted) = pairs.get(filter.top) {
        let percent = (first_unlisted.similarity * 100.0).round();
        ranking.warnings.push(format!(
            "{problem}: more pairs follow, from {percent}% down; raise --top to list them"
        ));
    }
    if unranked.len() > 1 {
        ranking.warnings.push(format!(
            "{problem}: these submissions hold only starter code or what most of the class shares, \
             and are not ranked: {}",
            unranked.join(", ")
        ));
    }
    ranking.compared += programs.len();
    ranking.pairs.extend(pairs.into_iter().take(filter.top));
}

/// Puts the most similar pair first.
fn sort_by_similarity(pairs: &mut [SimilarPair]) {
    pairs.sort_by(|a, b| {
        b.similarity
            .total_cmp(&a.similarity)
            .then(b.shared_tokens.cmp(&a.shared_tokens))
            .then_with(|| (&a.problem, &a.students).cmp(&(&b.problem, &b.students)))
    });
}
