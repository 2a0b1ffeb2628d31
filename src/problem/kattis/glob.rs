//! The patterns of `submissions.yaml`: `*` within one name, and `{a,b}`.

use anyhow::{Result, ensure};
use regex_lite::Regex;

const LONGEST: usize = 1000;

/// Matches the paths that the pattern names and all below them, in linear time.
pub fn compile(pattern: &str) -> Result<Regex> {
    ensure!(
        pattern.len() <= LONGEST,
        "a pattern is over {LONGEST} bytes long; split it"
    );
    ensure!(
        !pattern.contains("**"),
        "`**` in `{pattern}` is not supported; a folder's name matches all below it"
    );
    let mut expression = String::from("^(?:");
    let mut depth = 0_usize;
    for letter in pattern.trim_end_matches('/').chars() {
        match letter {
            '*' => expression.push_str("[^/]*"),
            '{' => {
                depth += 1;
                expression.push_str("(?:");
            }
            ',' if depth > 0 => expression.push('|'),
            '}' if depth > 0 => {
                depth -= 1;
                expression.push(')');
            }
            // YAML formatters put blanks inside braces.
            ' ' if depth > 0 => {}
            _ => expression.push_str(&regex_lite::escape(letter.encode_utf8(&mut [0; 4]))),
        }
    }
    ensure!(
        depth == 0,
        "a brace in `{pattern}` is not closed; add the `}}`"
    );
    Ok(Regex::new(&format!("{expression})(?:/|$)"))?)
}
