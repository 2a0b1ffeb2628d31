//! Runs a command to its end, and checks its exit status and what it printed.

use std::process::Command;

use serde_json::Value;

/// The path of the binary under test.
pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Parses the standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

/// Runs `command`, and asserts that it exits with `status` and does not panic.
#[track_caller]
pub fn run(command: &mut Command, status: i32) -> Output {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    let actual = output.status.code();
    assert_eq!(actual, Some(status), "{command:?}\n{stdout}{stderr}");
    assert!(!stderr.contains("panicked at src"), "{stderr}");
    Output { stdout, stderr }
}

/// Asserts that `text` contains every one of the `phrases`.
#[track_caller]
pub fn assert_contains(text: impl ToString, phrases: &[&str]) {
    let text = text.to_string();
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
