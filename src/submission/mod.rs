//! Finds the program among the files that a student handed in.
