//! Accepts exactly the inputs that the statement allows.

use std::io;
use std::process::ExitCode;

/// No sign and no leading zero.
fn is_point(word: &str) -> bool {
    word.parse::<u32>()
        .is_ok_and(|point| point <= 100_000 && point.to_string() == word)
}

fn validate(input: &str) -> Result<(), String> {
    let body = input
        .strip_suffix('\n')
        .ok_or("the input must end with a line break")?;
    for (line, number) in body.split('\n').zip(1..) {
        if !line
            .split_once(' ')
            .is_some_and(|(farmer, cow)| is_point(farmer) && is_point(cow))
        {
            return Err(format!(
                "line {number}: expected N and K, from 0 to 100000, one space apart"
            ));
        }
        if number > 20 {
            return Err("expected at most 20 cases".into());
        }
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
