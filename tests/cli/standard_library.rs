//! Tests that ordinary calls of the standard libraries work in the sandbox.
