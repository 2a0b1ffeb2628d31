//! Tests that right programs are accepted as people lay them out and save them.
