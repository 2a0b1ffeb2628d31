//! The progress bar: on a terminal, and never in a log.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console;
use crate::judge::Progress;
use crate::results::TestResult;
use crate::text::one_line;

/// It clears itself when dropped.
pub struct Bar(Option<ProgressBar>);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(
            "{spinner:.cyan} {msg} {wide_bar:.cyan/blue} {pos}/{len} {elapsed}",
        )
        .ok();
        let bar = |style: ProgressStyle| {
            ProgressBar::new(0)
                .with_style(style.progress_chars("━╸─"))
                .with_finish(ProgressFinish::AndClear)
        };
        Self(style.filter(|_| console::is_watched()).map(bar))
    }

    /// Lets `print` write to the terminal without tearing the bar.
    pub fn aside(&self, print: impl FnOnce()) {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Progress for Bar {
    fn begin(&self, task: &str, steps: usize) {
        if let Some(bar) = &self.0 {
            bar.set_position(0);
            bar.set_length(steps as u64);
            bar.set_message(one_line(task));
            bar.enable_steady_tick(Duration::from_millis(120));
        }
    }

    fn retested(&self, student: &str, problem: &str, test: &TestResult) {
        let TestResult { name, verdict, .. } = test;
        let line =
            format!("{student} {problem}: test {name} failed last time, and is now {verdict}");
        self.aside(|| console::note(&one_line(&line)));
    }

    fn step(&self) {
        self.0.iter().for_each(|bar| bar.inc(1));
    }
}
