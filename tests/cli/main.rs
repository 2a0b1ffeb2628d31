//! Black-box tests: each makes a workspace, runs the binary in it and reads what a user would.

mod course;

mod grading;
mod kattis;
mod polygon;
mod similarity;
mod submissions;
