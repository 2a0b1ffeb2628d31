//! The jobs that the commands do.

pub mod changes;
pub mod course;
pub mod doctor;
pub mod grade;
pub mod inspect;
pub mod regen;
pub mod scaffold;
pub mod similarity;
mod survey;
pub mod verify;
