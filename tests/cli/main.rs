//! Black-box tests. Each makes a workspace, runs the binary in it, and checks what a user would
//! see.

#[path = "../../src/property_test.rs"]
mod property_test;
mod support;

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
