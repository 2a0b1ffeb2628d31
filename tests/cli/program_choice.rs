//! Tests which of a student's programs is graded, and what files it finds when it runs.
