//! `grader mark`: serves the class report on this machine, and saves the marks that its form sends.

mod server;
mod session;

pub use server::Server;
pub use session::Session;
