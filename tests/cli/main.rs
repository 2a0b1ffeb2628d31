//! Black-box tests. Each makes a workspace, runs the binary in it, and checks what a user would
//! see.

#[path = "../../src/property_test.rs"]
mod property_test;
mod support;

mod caching;
mod checkers;
mod classmates;
mod containment;
mod crash_safety;
mod explain;
mod fault_injection;
mod fuzzed_results;
mod generated_classes;
mod github_action;
mod gradescope;
mod grading;
mod interrupts;
mod kattis;
mod languages;
mod limits;
mod machine_shortage;
mod mutation;
mod oversize;
mod people;
mod platform_downloads;
mod polygon;
mod problem_formats;
mod program_choice;
mod projects;
mod regen;
mod reports;
mod review;
mod sandbox_allowances;
mod setter_guide;
mod several_downloads;
mod shards;
mod similarity;
mod slurm;
mod stable_interfaces;
mod stale_cache;
mod standard_library;
mod stress;
mod unusual_usage;
mod verify;
