//! Turns the flags of Kattis's default output validator into a comparison.

use anyhow::{Context, Result, bail};

use crate::model::{CompareMode, Comparison};
use crate::problem::reader::values::{parse_in, tolerance};

pub fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        ignore_case: true,
        ascii_case_only: true,
        ..Comparison::default()
    };
    let mut absolute = None;
    let mut relative = None;
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut next_number = || {
            let number = flags.next().and_then(|word| parse_in(word, 0.0..f64::MAX));
            number.with_context(|| format!("`{flag}` must be followed by a number, such as 1e-6"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = CompareMode::Exact,
            "float_absolute_tolerance" => absolute = Some(next_number()?),
            "float_relative_tolerance" => relative = Some(next_number()?),
            "float_tolerance" => {
                absolute = Some(next_number()?);
                relative = absolute;
            }
            _ => bail!(
                "the default validator has no flag `{flag}`; correct it, or add an output validator"
            ),
        }
    }
    if absolute.is_some() || relative.is_some() {
        comparison.tolerance = Some(tolerance(absolute.unwrap_or(0.0), relative.unwrap_or(0.0)));
    }
    Ok(comparison)
}
