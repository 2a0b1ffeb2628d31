//! Breadth-first search over cell, direction and smell.

use std::collections::VecDeque;
use std::io;

const RED: usize = 0;
const ORANGE: usize = 2;
const BLUE: usize = 3;
const PURPLE: usize = 4;
const DIRECTIONS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

#[derive(Clone, Copy, Default)]
struct Bessie {
    row: usize,
    column: usize,
    direction: usize,
    smells: bool,
}

/// Bessie after one move, unless the tile that way stops her.
fn step(grid: &[&[usize]], from: Bessie, direction: usize) -> Option<Bessie> {
    let (down, right) = DIRECTIONS[direction];
    let row = from.row.checked_add_signed(down)?;
    let column = from.column.checked_add_signed(right)?;
    let tile = *grid.get(row)?.get(column)?;
    let mut smells = from.smells;
    if tile == RED || (tile == BLUE && !smells) {
        return None;
    }
    if tile == ORANGE {
        smells = true;
    }
    if tile == PURPLE {
        smells = false;
    }
    Some(Bessie {
        row,
        column,
        direction,
        smells,
    })
}

fn fewest_moves(grid: &[&[usize]], rows: usize, columns: usize) -> Option<i32> {
    let mut seen = vec![vec![[[false; 2]; 4]; columns]; rows];
    let mut queue = VecDeque::from([(Bessie::default(), 0)]);
    while let Some((at, moves)) = queue.pop_front() {
        if at.row == rows - 1 && at.column == columns - 1 {
            return Some(moves);
        }
        let slides = grid[at.row][at.column] == PURPLE && step(grid, at, at.direction).is_some();
        let allowed = (0..4).filter(|&direction| !slides || direction == at.direction);
        for next in allowed.filter_map(|direction| step(grid, at, direction)) {
            let seen = &mut seen[next.row][next.column][next.direction][usize::from(next.smells)];
            if !*seen {
                *seen = true;
                queue.push_back((next, moves + 1));
            }
        }
    }
    None
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input
        .split_ascii_whitespace()
        .map(|word| word.parse().unwrap());
    let (rows, columns) = (numbers.next().unwrap(), numbers.next().unwrap());
    let tiles: Vec<usize> = numbers.collect();
    let grid: Vec<&[usize]> = tiles.chunks(columns).collect();
    println!("{}", fewest_moves(&grid, rows, columns).unwrap_or(-1));
}
