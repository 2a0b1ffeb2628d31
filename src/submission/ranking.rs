//! Orders the candidates for one problem, and decides which of them the tests must choose among.

use std::cmp::Reverse;

use super::candidates::Candidate;
use super::work::{Alternatives, ChosenProgram};
use crate::model::{Data, Fingerprint};

/// At most this many programs are tried besides the first.
const MAX_ALTERNATIVES: usize = 4;

pub struct Ranking<'a> {
    pub first: Candidate<'a>,
    /// The others that the student may have meant, the likeliest first.
    pub alternatives: Vec<Candidate<'a>>,
    /// Those that are not in question, such as an earlier attempt or an identical copy.
    pub dropped: Vec<Candidate<'a>>,
}

impl<'a> Ranking<'a> {
    /// The latest attempt that has code goes first, whatever its files are called.
    /// Returns `None` if there are no candidates.
    pub fn of(mut candidates: Vec<Candidate<'a>>) -> Option<Self> {
        candidates.sort_by_cached_key(|found| {
            let preference = found.entry().unwrap_or(found.files[0]).preference();
            let attempt = Reverse(found.record().attempt());
            (found.is_blank(), attempt, found.rank, Reverse(preference))
        });
        let is_whole = |found: &&Candidate| !candidates.iter().any(|own| is_part_of(found, own));
        let mut programs = candidates.iter().filter(is_whole).cloned();
        let mut ranking = Self {
            first: programs.next().or(candidates.first().cloned())?,
            alternatives: Vec::new(),
            dropped: Vec::new(),
        };
        for mut other in programs {
            if may_replace(&other, &ranking.first)
                && other.fit_within_limits()
                && !ranking.has(&other)
            {
                ranking.alternatives.push(other);
            } else {
                ranking.dropped.push(other);
            }
        }
        Some(ranking)
    }

    /// The programs of which one is graded.
    pub fn contenders(&self) -> impl Iterator<Item = &Candidate<'a>> {
        [&self.first].into_iter().chain(&self.alternatives)
    }

    fn has(&self, other: &Candidate) -> bool {
        let mut kept = self.contenders().take(1 + MAX_ALTERNATIVES);
        kept.any(|own| is_same_program(own, other))
    }

    pub fn into_program(mut self, doubts: Vec<String>) -> ChosenProgram {
        let label = self.first.label();
        let mut sources = Vec::new();
        for other in &mut self.alternatives {
            other.data.remove_trial_inputs();
            sources.push(other.to_source(other.entry_label()));
        }
        // The program may need such a file, or may read it in place of the test's input.
        if let Some(input) = self.first.data.trial_input() {
            sources.push(
                self.first
                    .to_source(&format!("{label} with {}", input.name)),
            );
            self.first.data.remove_trial_inputs();
        }
        let untried = sources.len().saturating_sub(MAX_ALTERNATIVES);
        sources.truncate(MAX_ALTERNATIVES);
        ChosenProgram {
            source: self.first.to_source(label),
            alternatives: Alternatives {
                sources,
                untried,
                doubts,
            },
            record: self.first.record(),
        }
    }
}

/// Whether `part` is only a library of `whole`, as `sum_2.py` may be of `sum.py`.
fn is_part_of(part: &Candidate, whole: &Candidate) -> bool {
    let needs = |a: &Candidate, b: &Candidate| {
        b.entry()
            .is_some_and(|entry| a.needed.iter().any(|file| file.id == entry.id))
    };
    whole.rank <= part.rank && needs(whole, part) && !needs(part, whole)
}

/// An earlier attempt, a file without code and a binary beside its source never replace a program.
fn may_replace(other: &Candidate, first: &Candidate) -> bool {
    let is_binary = |own: &Candidate| own.entry().is_some_and(|entry| entry.is_executable());
    other.record().attempt() == first.record().attempt()
        && !other.is_blank()
        && (!is_binary(other) || is_binary(first))
}

/// Whether two programs consist of the same code, whatever the files are called.
fn is_same_program(a: &Candidate, b: &Candidate) -> bool {
    let contents = |own: &Candidate| {
        let files = if own.needed.is_empty() || own.is_project {
            &own.files
        } else {
            &own.needed
        };
        let data = files
            .iter()
            .filter(|file| !own.is_project || !file.is_build_output())
            .chain(&own.data.named)
            .map(|file| Data::file(&file.path));
        Fingerprint::of(&Vec::from_iter(data)).ok()
    };
    let same_language = a.entry().map(|entry| entry.language().map(|own| &own.id))
        == b.entry().map(|entry| entry.language().map(|own| &own.id));
    same_language && contents(a).is_some_and(|own| Some(own) == contents(b))
}
