//! Reads and writes the numbers in a gradebook, whose decimal mark may be a point or a comma.

use crate::report::wording::points;

/// Parses a number such as `100`, `100,00` or `1,000.00`.
pub fn parse_number(text: &str) -> Option<f64> {
    let (whole, fraction) = match decimal_mark(text) {
        Some(index) => (&text[..index], text[index + 1..].trim()),
        None => (text, ""),
    };
    let is_separator = |character: char| ".,".contains(character) || character.is_whitespace();
    let whole = whole.replace(is_separator, "");
    format!("{whole}.{fraction}").parse().ok()
}

/// Writes a score with the decimal mark of the gradebook's points possible, and scaled to those if
/// there is a `max_score`.
pub fn format_grade(mut score: f64, max_score: Option<f64>, points_possible: &str) -> String {
    if let Some(possible) = parse_number(points_possible)
        && possible > 0.0
        && let Some(max_score) = max_score.filter(|&own| own > 0.0)
    {
        score = score / max_score * possible;
    }
    let mark = decimal_mark(points_possible).map(|index| &points_possible[index..=index]);
    points(score).replace('.', mark.unwrap_or("."))
}

/// The index of the decimal mark. Both platforms write two decimals, so a mark with three digits
/// after it separates thousands.
fn decimal_mark(text: &str) -> Option<usize> {
    let index = text.rfind(['.', ','])?;
    (text[index + 1..].trim().len() != 3).then_some(index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_the_platforms_write_them() {
        assert_eq!(parse_number("100"), Some(100.0));
        assert_eq!(parse_number("12,5"), Some(12.5));
        for thousand in ["1,000.00", "1.000,00", "1,000"] {
            assert_eq!(parse_number(thousand), Some(1000.0));
        }
        assert_eq!(["", "inf", "(read only)"].map(parse_number), [None; 3]);
    }
}
