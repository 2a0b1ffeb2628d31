//! Prints a random house whose doors can be joined.

use std::env;
use std::process::ExitCode;

const USAGE: &str = "\
usage: generator SEED
           a small house, whose size and mix of cells depend on the seed
       generator SEED N WALLS PLACES TURNS
           a side of 2 to 50, the percentages of `*` and of `!`,
           and a path of about TURNS turns (at most 1000) cleared between the doors";

/// SplitMix64, so that a seed gives the same input on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }
}

/// Lays a random beam, with no wall on it and a place at each turn, and puts the doors at its ends.
fn join_doors(random: &mut Random, grid: &mut [Vec<char>], turns: usize) {
    let side = grid.len();
    let start = [random.below(side), random.below(side)];
    let mut at = start;
    let mut axis = random.below(2);
    let mut legs = 0;
    while legs <= turns || at == start {
        let end = (at[axis] + 1 + random.below(side - 1)) % side;
        for along in at[axis].min(end)..=at[axis].max(end) {
            at[axis] = along;
            if grid[at[0]][at[1]] == '*' {
                grid[at[0]][at[1]] = '.';
            }
        }
        at[axis] = end;
        grid[at[0]][at[1]] = '!';
        axis = 1 - axis;
        legs += 1;
    }
    for [row, column] in [start, at] {
        grid[row][column] = '#';
    }
}

fn generate(arguments: &[u64]) -> Option<String> {
    let (&seed, shape) = arguments.split_first()?;
    let mut random = Random(seed);
    let [side, walls, places, turns] = match *shape {
        // Tracing light by hand gets hard beyond six cells a side.
        [] => [
            [2, 3, 4, 5, 5, 6, 6, 6, 6, 6][random.below(10)],
            5 + random.below(30),
            10 + random.below(70),
            1 + random.below(5),
        ],
        [
            side @ 2..=50,
            walls @ 0..=100,
            places @ 0..=100,
            turns @ 0..=1000,
        ] => [side, walls, places, turns].map(|number| number as usize),
        _ => return None,
    };
    let mut cell = || match random.below(100) {
        roll if roll < walls => '*',
        roll if roll < walls + places => '!',
        _ => '.',
    };
    let mut grid: Vec<Vec<char>> = (0..side)
        .map(|_| (0..side).map(|_| cell()).collect())
        .collect();
    join_doors(&mut random, &mut grid, turns);
    let mut input = format!("{side}\n");
    for row in grid {
        input.extend(row);
        input.push('\n');
    }
    Some(input)
}

fn main() -> ExitCode {
    let arguments: Option<Vec<u64>> = env::args().skip(1).map(|word| word.parse().ok()).collect();
    let Some(input) = arguments.as_deref().and_then(generate) else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    print!("{input}");
    ExitCode::SUCCESS
}
