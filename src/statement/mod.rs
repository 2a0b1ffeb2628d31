//! A problem's statement: its Markdown, with the limits and the samples taken from the problem.

mod comments;
mod definition;
mod html;
mod latex;
mod markdown;
mod mathml;
mod samples;

pub use comments::without_comments;
pub use definition::{Statement, find_statement};
pub use html::page;
pub use latex::latex;
pub use samples::dialogue_of;
