//! Decides whether an output is right, and shows why not.

mod compare;
mod evidence;
mod hint;

pub use compare::{Mismatch, compare};
pub use evidence::{evidence, excerpt, output_digest};
