//! `grader verify --mutate`

use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::Status;
use super::progress::Bar;
use super::stress::duration;
use crate::course::Course;
use crate::judge::Judge;
use crate::mutation::{MutationOptions, mutate};
use crate::results::Document;
use crate::stress::ensure_writable;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "The strength of the tests")]
pub struct MutateFlags {
    /// Make small changes to the reference, and list those that pass every test
    #[arg(long)]
    mutate: bool,
    /// How long to spend on each problem's mutants
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration, requires = "mutate")]
    budget: Duration,
    /// The generator's first seed
    #[arg(long, value_name = "N", default_value_t = 1, requires = "mutate")]
    seed: u64,
    /// Keep the inputs that prove holes as tests in tests/holes/
    #[arg(long, requires = "mutate")]
    save: bool,
}

impl MutateFlags {
    /// Refuses, before anything is run, what could not be saved afterwards.
    pub fn check(&self, course: &Course) -> Result<()> {
        course
            .catalog
            .problems
            .iter()
            .filter(|_| self.save)
            .try_for_each(ensure_writable)
    }

    /// Adds its findings to the document, and gives the status of the whole. A proven hole is a failed check.
    pub fn examine(&self, course: &Course, judge: &Judge, document: &mut Document) -> Status {
        let options = MutationOptions {
            budget: self.budget,
            seed: self.seed,
            save: self.save,
        };
        let is_whole = !self.mutate || mutate(course, judge, &options, &Bar::new(), document);
        // What `verify` has already found may be just what stopped the mutants.
        if !is_whole && document.passes_verification() {
            return Status::JudgeError;
        }
        let has_holes = document
            .mutations
            .iter()
            .any(|mutation| mutation.holes() > 0);
        Status::of(document, document.passes_verification() && !has_holes)
    }
}
