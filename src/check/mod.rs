//! Decides whether an output is correct, by the built-in comparison or by a checker's reply, and
//! collects the evidence that shows why it is not.

mod compare;
mod evidence;
mod hint;
mod looser;
pub mod protocol;
mod unit_report;

pub use compare::compare;
#[cfg(any(test, fuzzing))]
pub use compare::model;
pub use evidence::{evidence, excerpt, output_digest};
pub use looser::looser_settings;
pub use unit_report::{Entry, Status, UnitReport};
