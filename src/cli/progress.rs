//! The progress bar. It is drawn only if standard error is a terminal, and never into a log.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console;
use crate::judge::Progress;
use crate::results::TestResult;
use crate::text::one_line;

const TEMPLATE: &str = "{spinner:.cyan} {msg} {wide_bar:.cyan/blue} {pos}/{len} {elapsed}";

/// A progress bar that clears itself when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        let bar = ProgressBar::new(0).with_style(style.progress_chars("━╸─"));
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    /// Hides the bar while `print` writes to the terminal.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, steps: usize) {
        // Ticking takes a thread, which a hidden bar does not need.
        if !self.0.is_hidden() {
            self.0.set_position(0);
            self.0.set_length(steps as u64);
            self.0.set_message(one_line(stage));
            self.0.enable_steady_tick(Duration::from_millis(120));
        }
    }

    fn step(&self) {
        self.0.inc(1);
    }

    fn retested(&self, student: &str, problem: &str, test: &TestResult) {
        let TestResult { name, verdict, .. } = test;
        let line =
            format!("{student} {problem}: test {name} failed last time, and is now {verdict}");
        self.suspend(|| console::note(&one_line(&line)));
    }
}
