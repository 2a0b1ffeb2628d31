//! Tests the layouts of a class's folder, and how doubts reach the teacher.
