//! Finds which of a student's sources stands for each of the reference's.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::rules::LibraryRules;
use super::selection::Selection;
use crate::submission::reachable::Code;
use crate::submission::source_text::text_of;
use crate::syntax::declared_names;

#[derive(Default)]
pub struct Pairing {
    /// The index of a student's source, and the name of the reference's.
    pub pairs: Vec<(usize, PathBuf)>,
    pub doubt: Option<String>,
}

impl Pairing {
    /// `parsed` has the selection's code, in its order.
    pub fn of(
        layout: &[PathBuf],
        selection: &Selection,
        parsed: &[Code<'_>],
        rules: &LibraryRules,
    ) -> Self {
        let mut pairing = Self::default();
        let mut unpaired = Vec::from_iter(layout);
        unpaired.retain(|name| {
            let rank = |index: usize| {
                let own = &parsed[index].name;
                let shared = shared_end(own, name);
                (shared > 0).then(|| {
                    (
                        shared,
                        index < selection.first_renamed,
                        Reverse(own.iter().count()),
                    )
                })
            };
            !pairing.add_best(name, selection, rank)
        });
        let is_only_choice = parsed.len() == 1 && layout.len() == 1;
        for name in unpaired {
            let paired = Vec::from_iter(pairing.pairs.iter().map(|&(index, _)| &parsed[index]));
            let rank = |index: usize| {
                let own = &parsed[index];
                // A file that another of the student's imports is a helper, and keeps its name.
                let stem = own.name.file_stem().unwrap_or_default().to_string_lossy();
                if !can_be_renamed_to(own, name)
                    || paired.iter().any(|user| user.outline.imports(&stem))
                {
                    return None;
                }
                let mut names =
                    declared_names(&text_of(&selection.code[index]), &own.language.lexical);
                names.extend(own.outline.names().defined.iter().cloned());
                names.retain(|name| rules.test_words.contains(name) && name != "main");
                (!names.is_empty() || is_only_choice).then_some(names.len())
            };
            pairing.add_best(name, selection, rank);
        }
        pairing
    }

    pub fn has(&self, index: usize) -> bool {
        self.pairs.iter().any(|&(own, _)| own == index)
    }

    /// Pairs `name` with the free source of the highest rank, and returns whether any has a rank.
    fn add_best<R: Ord>(
        &mut self,
        name: &Path,
        selection: &Selection,
        rank: impl Fn(usize) -> Option<R>,
    ) -> bool {
        let code = &selection.code;
        let free = (0..code.len()).filter(|&index| !self.has(index));
        let mut ranked =
            Vec::from_iter(free.filter_map(|index| Some((Reverse(rank(index)?), index))));
        ranked.sort();
        let Some(((best_rank, best), others)) = ranked.split_first() else {
            return false;
        };
        let mut tied = others
            .iter()
            .filter(|(own, _)| own == best_rank)
            .map(|&(_, index)| &code[index]);
        if let Some(rival) = tied.find(|own| text_of(own) != text_of(&code[*best])) {
            let [best, rival, name] = [&code[*best].name, &rival.name, name].map(Path::display);
            self.doubt = Some(format!(
                "the tests were given {best} as {name}, but the student may have meant {rival}; to \
                 settle it, remove from the submission what was not meant"
            ));
        }
        self.pairs.push((*best, name.into()));
        true
    }
}

fn can_be_renamed_to(code: &Code<'_>, name: &Path) -> bool {
    let mut extensions = code.language.header_extensions.iter();
    let is_header = extensions.any(|own| name.extension().is_some_and(|it| it == own.as_str()));
    code.is_header == is_header && !code.language.has_main_class()
}

/// How many of their last parts two paths share, in any letter case.
pub fn shared_end(a: &Path, b: &Path) -> usize {
    let pairs = a.iter().rev().zip(b.iter().rev());
    pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}
