//! Test-case reduction: shrinks an input that makes a program fail to a small one that still does.
//!
//! The method is delta debugging. A *pass* proposes *candidates*, which are smaller or simpler
//! variants of the current input, and an [`Oracle`] tests them. A candidate is *interesting* if it
//! is valid and fails in the same way; it then becomes the current input. The passes are repeated
//! until none makes progress or time runs out.
//!
//! Deleting arbitrary lines or words would rarely give a valid input, because inputs such as
//! `3\n10 20 30` state their own sizes. No grammar is available, so `infer` derives the likely
//! *dimensions* from the input itself. A dimension is a sequence of items (list elements, rows,
//! columns, test cases, vertices or edges) together with the number that counts them. Deleting
//! items along a dimension also updates the count and the numbers that refer to the items. A wrong
//! inference only costs some runs of the validator.
//!
//! Each step takes the first interesting candidate of an ordered list, so the result does not
//! depend on how many candidates are tested in parallel.

mod confirmed;
mod dimension;
mod graph;
mod infer;
mod input;
mod passes;
mod shrinker;
#[cfg(test)]
mod tests;

pub use shrinker::{Candidates, Oracle};

use shrinker::Shrinker;

/// The passes, cheapest first. After one makes progress, reduction starts again from the first.
const PASSES: [fn(&mut Shrinker); 4] = [
    passes::delete_chunks,
    passes::simplify_values,
    passes::delete_combinations,
    passes::lower_remaining_numbers,
];

/// Shrinks `text`. The result is the last candidate that `oracle` found interesting.
pub fn shrink(text: &str, oracle: &mut dyn Oracle) {
    let mut shrinker = Shrinker::new(text, oracle);
    let mut next = 0;
    while next < PASSES.len() && !shrinker.is_out_of_time() {
        let before = shrinker.text();
        PASSES[next](&mut shrinker);
        let made_progress = shrinker.text() != before;
        next = if made_progress { 0 } else { next + 1 };
    }
}
