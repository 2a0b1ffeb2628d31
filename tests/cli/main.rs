//! Black-box tests: each makes a workspace, runs the binary in it and reads what a user would.

mod course;
mod kernel;

mod caching;
mod containment;
mod grading;
mod kattis;
mod layouts;
mod polygon;
mod reports;
mod similarity;
mod submissions;
mod judging;
mod languages;
mod limits;
mod ordinary;
mod stopping;
