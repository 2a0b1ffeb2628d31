//! The patterns of `submissions.yaml`, in which only `*` and `{a,b}` are special.
//!
//! A pattern becomes a regular expression, so matching takes linear time. A glob crate would also
//! give a meaning to `?`, `[` and `\`, and could backtrack through every combination of braces.

use anyhow::{Result, bail};
use regex_lite::Regex;

/// The maximum length of a pattern in bytes.
const MAX_PATTERN_BYTES: usize = 1000;

/// The result matches the paths that the pattern names, and all paths below them.
pub fn compile(pattern: &str) -> Result<Regex> {
    if pattern.len() > MAX_PATTERN_BYTES {
        bail!("a pattern is over {MAX_PATTERN_BYTES} bytes long; split it");
    }
    if pattern.contains("**") {
        bail!("`**` in `{pattern}` is not supported; a folder's name matches all below it");
    }
    let mut regex = String::new();
    let mut open_braces = 0_usize;
    for c in pattern.trim_end_matches('/').chars() {
        match c {
            '*' => regex.push_str("[^/]*"),
            '{' => {
                open_braces += 1;
                regex.push_str("(?:");
            }
            ',' if open_braces > 0 => regex.push('|'),
            '}' if open_braces > 0 => {
                open_braces -= 1;
                regex.push(')');
            }
            // YAML formatters put spaces inside braces.
            ' ' if open_braces > 0 => {}
            _ => regex.push_str(&regex_lite::escape(&c.to_string())),
        }
    }
    if open_braces > 0 {
        bail!("a brace in `{pattern}` is not closed; add the `}}`");
    }
    Ok(Regex::new(&format!("^(?:{regex})(?:/|$)"))?)
}
