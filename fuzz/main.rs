//! Hands libFuzzer's inputs to the target that `FUZZ_TARGET` names.

#![no_main]

use std::env;
use std::sync::LazyLock;

use grader::fuzz::{Target, target};

/// libFuzzer passes nothing but the input, and making a target takes longer than most runs of it.
static TARGET: LazyLock<Target> = LazyLock::new(|| target(&env::var("FUZZ_TARGET").unwrap()));

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
