//! A problem's statement: its Markdown, with the limits and the samples taken from the problem.

mod definition;
mod html;
mod latex;
mod markdown;
mod samples;

pub use definition::{Statement, find_statement};
pub use html::page;
pub use latex::latex;
pub use samples::dialogue_of;
