//! Accepts exactly the inputs that the statement allows.

use std::collections::HashSet;
use std::io;
use std::process::ExitCode;

/// Floods from one door over every place that some choice of mirrors can light.
fn doors_can_be_joined(grid: &[&str], door: (usize, usize)) -> bool {
    let mut lit = HashSet::from([door]);
    let mut sources = vec![door];
    while let Some(source) = sources.pop() {
        for (down, right) in [(-1, 0), (0, 1), (1, 0), (0, -1)] {
            let mut at = source;
            loop {
                at = (
                    at.0.wrapping_add_signed(down),
                    at.1.wrapping_add_signed(right),
                );
                match grid.get(at.0).and_then(|row| row.as_bytes().get(at.1)) {
                    None | Some(b'*') => break,
                    Some(b'#') if at != door => return true,
                    Some(b'!') if lit.insert(at) => sources.push(at),
                    Some(_) => {}
                }
            }
        }
    }
    false
}

fn validate(input: &str) -> Result<(), String> {
    let body = input
        .strip_suffix('\n')
        .ok_or("the input must end with a line break")?;
    let lines: Vec<&str> = body.split('\n').collect();
    let side = (2..=50)
        .find(|side: &usize| side.to_string() == lines[0])
        .ok_or("line 1: expected N, from 2 to 50")?;
    let grid = &lines[1..];
    if grid.len() != side {
        return Err(format!("expected {side} rows, got {}", grid.len()));
    }
    let mut doors = Vec::new();
    for (row, cells) in grid.iter().enumerate() {
        if cells.len() != side || !cells.chars().all(|cell| "#.*!".contains(cell)) {
            return Err(format!(
                "line {}: expected {side} cells, each one of # . * !",
                row + 2
            ));
        }
        doors.extend(cells.match_indices('#').map(|(column, _)| (row, column)));
    }
    if doors.len() != 2 {
        return Err(format!("expected 2 doors, got {}", doors.len()));
    }
    if !doors_can_be_joined(grid, doors[0]) {
        return Err("no choice of mirrors joins the doors".into());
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
