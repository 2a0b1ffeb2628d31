//! The reduction passes. Each proposes one family of candidates to the shrinker.

mod delete;
mod numbers;
mod simplify;

pub use delete::{delete_chunks, delete_combinations};
pub use numbers::lower_remaining_numbers;
pub use simplify::simplify_values;
