//! Packs a workspace for use in another system.

pub mod gradescope;
