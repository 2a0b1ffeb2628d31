//! The jobs that the commands do.

pub mod course;
pub mod grade;
pub mod inspect;
pub mod similarity;
pub mod verify;
