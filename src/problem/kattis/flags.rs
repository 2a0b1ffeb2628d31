//! The flags of the default output validator.

use anyhow::{Context, Result, bail};

use crate::model::{CompareMode, Comparison, Tolerance};

pub fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        ignore_case: true,
        ascii_case_only: true,
        ..Comparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let (sets_absolute, sets_relative) = match flag.as_str() {
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.mode = CompareMode::Exact;
                continue;
            }
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            "float_tolerance" => (true, true),
            _ => bail!(
                "the default validator has no flag `{flag}`; correct it, or add an output validator"
            ),
        };
        let bound = flags
            .next()
            .and_then(|bound| bound.parse().ok())
            .filter(|bound| (0.0..f64::MAX).contains(bound));
        let bound = bound
            .with_context(|| format!("`{flag}` must be followed by a number, such as 1e-6"))?;
        let none = Tolerance {
            absolute: 0.0,
            relative: 0.0,
            integers_exact: false,
        };
        let tolerance = comparison.tolerance.get_or_insert(none);
        if sets_absolute {
            tolerance.absolute = bound;
        }
        if sets_relative {
            tolerance.relative = bound;
        }
    }
    Ok(comparison)
}
