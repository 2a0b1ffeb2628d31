//! Black-box tests: each makes a workspace, runs the binary in it and reads what a user would.

mod course;
mod kernel;

mod caching;
mod containment;
mod grading;
mod judging;
mod kattis;
mod languages;
mod layouts;
mod limits;
mod ordinary;
mod polygon;
mod reports;
mod shards;
mod similarity;
mod slurm;
mod stopping;
mod submissions;
