//! Black-box tests: each makes a workspace, runs the binary in it and reads what a user would.

mod course;
mod kernel;
#[path = "../../src/property_test.rs"]
mod property_test;

mod action;
mod caching;
mod containment;
mod explain;
mod gradescope;
mod grading;
mod guide;
mod judging;
mod kattis;
mod kills;
mod languages;
mod layouts;
mod limits;
mod mutate;
mod mutated_results;
mod ordinary;
mod oversize;
mod polygon;
mod promises;
mod regen;
mod reports;
mod shards;
mod similarity;
mod slurm;
mod stopping;
mod stress;
mod submissions;
mod verify;
