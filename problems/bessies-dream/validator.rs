//! Accepts exactly the inputs that the statement allows.

use std::io;
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// The numbers on a line, if they are in range, written plainly and one space apart.
fn numbers(line: &str, range: RangeInclusive<usize>) -> Option<Vec<usize>> {
    let number = |word: &str| {
        let value = word.parse().ok().filter(|value| range.contains(value))?;
        (value.to_string() == word).then_some(value)
    };
    line.split(' ').map(number).collect()
}

fn validate(input: &str) -> Result<(), String> {
    let body = input
        .strip_suffix('\n')
        .ok_or("the input must end with a line break")?;
    let lines: Vec<&str> = body.split('\n').collect();
    let Some(&[rows, columns]) = numbers(lines[0], 1..=1000).as_deref() else {
        return Err("line 1: expected N and M, from 1 to 1000, one space apart".into());
    };
    if lines.len() - 1 != rows {
        return Err(format!("expected {rows} rows, got {}", lines.len() - 1));
    }
    for (line, number) in lines[1..].iter().zip(2..) {
        if numbers(line, 0..=4).is_none_or(|tiles| tiles.len() != columns) {
            return Err(format!(
                "line {number}: expected {columns} tiles, from 0 to 4, one space apart"
            ));
        }
    }
    if !lines[1].starts_with('1') || !lines[rows].ends_with('1') {
        return Err("the top left and bottom right tiles must be 1".into());
    }
    Ok(())
}

fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).map_err(|error| error.to_string());
    match input.and_then(|input| validate(&input)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{fault}");
            ExitCode::FAILURE
        }
    }
}
