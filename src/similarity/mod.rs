//! Ranks pairs of submissions by the code that they share. Nothing is built or run.

mod cohort;
mod dialect;
mod entry;
mod fingerprint;
mod lexer;
#[cfg(test)]
mod tests;
mod tiling;

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, ensure};

use crate::class::Class;
use crate::language::Languages;
use crate::model::SourceFile;
use crate::results::{Pair, Ranking, SCHEMA};
use cohort::Cohort;
use dialect::Dialects;
use entry::{Entry, read_sources};
use fingerprint::Fingerprint;

pub use entry::is_code;

/// Which pairs to list.
pub struct Listed {
    /// For each problem.
    pub top: usize,
    /// Unless it is empty, one of these is in each pair.
    pub students: Vec<String>,
}

/// What the `starter` files hold does not count.
pub fn rank(
    class: &Class,
    starter: &[SourceFile],
    languages: &Languages,
    listed: &Listed,
) -> Result<Ranking> {
    let dialects = Dialects::builtin()?;
    let mut starter_sources = Vec::new();
    for file in starter {
        let context = || {
            format!(
                "cannot use the starter file {}",
                file.data.path().unwrap_or(&file.name).display()
            )
        };
        let sources = read_sources([file]).with_context(context)?;
        ensure!(
            !sources.is_empty(),
            "{}: it is not text; unpack it if it is an archive",
            context()
        );
        starter_sources.extend(sources);
    }
    let (unmatched, warnings) = (class.unmatched.clone(), class.warnings.clone());
    let mut ranking = Ranking {
        schema: SCHEMA,
        pairs: Vec::new(),
        compared: 0,
        unmatched,
        warnings,
    };

    let mut problems = BTreeMap::<&str, Vec<_>>::new();
    for (name, student) in &class.students {
        for (problem, submission) in &student.submissions {
            problems
                .entry(problem)
                .or_default()
                .push((name, &submission.source));
        }
    }
    let mut starter_grams = BTreeMap::<&str, HashSet<u64>>::new();
    for (problem, submissions) in problems {
        let mut entries = Vec::new();
        for (student, source) in submissions {
            match Entry::read(student, source, languages, &dialects) {
                Ok(entry) => entries.push(entry),
                Err(error) => ranking
                    .warnings
                    .push(format!("{problem}: {student} was not compared: {error:#}")),
            }
        }
        entries.sort_by_key(|entry| entry.dialect);
        let (mut pairs, mut plain) = (Vec::new(), Vec::new());
        for alike in entries.chunk_by(|a, b| a.dialect == b.dialect) {
            // Reading the starter as each language in turn spares asking which one it is in.
            let read = || {
                Fingerprint::new(&starter_sources, dialects.of(alike[0].dialect).1)
                    .distinct()
                    .collect()
            };
            let cohort = Cohort::new(
                alike,
                starter_grams.entry(alike[0].dialect).or_insert_with(read),
                entries.len(),
            );
            pairs.extend(cohort.pairs(problem, listed));
            plain.extend(cohort.without_own_code());
        }
        ranking.compared += entries.len();
        ranking.add(problem, pairs, listed.top);
        if plain.len() > 1 {
            let cause =
                "hold only starter code or what most of the class shares, and are not ranked";
            ranking.warnings.push(format!(
                "{problem}: these submissions {cause}: {}",
                plain.join(", ")
            ));
        }
    }
    sort(&mut ranking.pairs);
    Ok(ranking)
}

impl Listed {
    fn wants(&self, student: &str) -> bool {
        self.students.is_empty() || self.students.iter().any(|wanted| wanted == student)
    }
}

impl Ranking {
    fn add(&mut self, problem: &str, mut pairs: Vec<Pair>, top: usize) {
        sort(&mut pairs);
        if let Some(next) = pairs.get(top) {
            let percent = (next.similarity * 100.0).round();
            self.warnings.push(format!(
                "{problem}: more pairs follow, from {percent}% down; raise --top to list them"
            ));
        }
        self.pairs.extend(pairs.into_iter().take(top));
    }
}

fn sort(pairs: &mut [Pair]) {
    pairs.sort_by(|a, b| {
        let by_likeness = b
            .similarity
            .total_cmp(&a.similarity)
            .then(b.shared_tokens.cmp(&a.shared_tokens));
        by_likeness.then_with(|| (&a.problem, &a.students).cmp(&(&b.problem, &b.students)))
    });
}
