//! 0-1 breadth-first search over cell and direction: going straight is free, a turn costs a mirror.

use std::collections::{HashSet, VecDeque};
use std::io;

/// Clockwise, so that a turn leads to a neighbour in this list.
const DIRECTIONS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

type Cell = (usize, usize);

/// The next cell that way, unless a wall or the edge stops the light.
fn ahead(grid: &[&[u8]], (row, column): Cell, direction: usize) -> Option<Cell> {
    let (down, right) = DIRECTIONS[direction];
    let row = row.checked_add_signed(down)?;
    let column = column.checked_add_signed(right)?;
    (*grid.get(row)?.get(column)? != b'*').then_some((row, column))
}

fn fewest_mirrors(grid: &[&[u8]], from: Cell, to: Cell) -> u32 {
    let mut settled = HashSet::new();
    let mut queue: VecDeque<_> = (0..4).map(|direction| (from, direction, 0)).collect();
    loop {
        let (cell, direction, mirrors) = queue.pop_front().expect("the doors can be joined");
        if cell == to {
            return mirrors;
        }
        if !settled.insert((cell, direction)) {
            continue;
        }
        if let Some(next) = ahead(grid, cell, direction) {
            queue.push_front((next, direction, mirrors));
        }
        let (row, column) = cell;
        if grid[row][column] == b'!' {
            for turn in [1, 3] {
                queue.push_back((cell, (direction + turn) % 4, mirrors + 1));
            }
        }
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let grid: Vec<&[u8]> = input
        .split_ascii_whitespace()
        .skip(1)
        .map(str::as_bytes)
        .collect();
    let mut doors = Vec::new();
    for (row, cells) in grid.iter().enumerate() {
        for (column, &cell) in cells.iter().enumerate() {
            if cell == b'#' {
                doors.push((row, column));
            }
        }
    }
    println!("{}", fewest_mirrors(&grid, doors[0], doors[1]));
}
