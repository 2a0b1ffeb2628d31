//! Decides whether an output is right, and shows why not.

mod compare;
mod evidence;
mod hint;
pub mod protocol;

pub use compare::compare;
pub use evidence::{evidence, excerpt, output_digest};
