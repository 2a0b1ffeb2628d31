//! Reads what DOMjudge adds to a Kattis package: `domjudge-problem.ini` and `.timelimit`.

use anyhow::{Context, Result, bail};

use crate::problem::reader::listing::FolderListing;
use crate::text::read_text;

/// The largest value of a limit, a multiplier or the points, each in its own unit.
const MAX_SETTING: f64 = 1e6;

#[derive(Default)]
pub struct DomjudgeSettings {
    /// The time limit in seconds.
    pub time_limit: Option<f64>,
    pub points: Option<f64>,
    /// The setting, as `key = value`, that names a program on a DOMjudge server.
    pub server_program: Option<String>,
    /// `special_run` names an interactor.
    pub is_interactive: bool,
    pub validator_flags: Vec<String>,
}

impl DomjudgeSettings {
    pub fn read(package: &FolderListing) -> Result<Self> {
        let mut settings = Self::default();
        if let Some(path) = package.file("domjudge-problem.ini") {
            let text = read_text(path)?;
            for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
                let result = settings.set(key.trim(), ini_value(value));
                result.with_context(|| path.display().to_string())?;
            }
        }
        let path = package.path.join(".timelimit");
        if path.exists() {
            let result = settings.set("timelimit", read_text(&path)?.trim());
            result.context(path.display().to_string())?;
        }
        Ok(settings)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let number = || check_positive(key, Some(value.parse().unwrap_or(f64::NAN)));
        match (key, value) {
            // These values leave a setting at its default.
            (_, "") | ("points", "0") => {}
            ("special_run", "run") | ("special_compare", "compare") => {}
            ("timelimit", _) => self.time_limit = number()?,
            ("points", _) => self.points = number()?,
            ("special_run" | "special_compare", _) => {
                self.server_program = Some(format!("{key} = {value}"));
                self.is_interactive |= key == "special_run";
            }
            ("special_compare_args", _) => {
                self.validator_flags = value.split_whitespace().map(Into::into).collect();
            }
            _ => {}
        }
        Ok(())
    }
}

/// The value without its quotes, or without the comment that follows it.
fn ini_value(text: &str) -> &str {
    let text = text.trim();
    let quoted = |quote| text.strip_prefix(quote)?.split_once(quote);
    let split = quoted('"').or(quoted('\'')).or(text.split_once(';'));
    split.map_or(text, |(value, _)| value).trim()
}

/// Checks the range of an optional number, here or in `problem.yaml`.
pub fn check_positive(key: &str, value: Option<f64>) -> Result<Option<f64>> {
    match value {
        None | Some(1e-3..=MAX_SETTING) => Ok(value),
        _ => bail!("{key} must be a number from 0.001 to {MAX_SETTING}"),
    }
}
