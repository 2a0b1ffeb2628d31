//! Prints a random maze.

use std::env;
use std::process::ExitCode;

const USAGE: &str = "\
usage: generator SEED
           a small maze, whose size and mix of tiles depend on the seed
       generator SEED ROWS COLUMNS RED PINK ORANGE BLUE PURPLE
           tiles drawn with these weights, each at most 1000
       generator SEED ROWS COLUMNS
           one winding corridor of pink, orange and purple";
const RED: usize = 0;
const PINK: usize = 1;
const ORANGE: usize = 2;
const BLUE: usize = 3;
const PURPLE: usize = 4;

type Grid = Vec<Vec<usize>>;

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

/// Each tile is drawn from a bag that holds every colour as often as its weight.
fn scattered(random: &mut Random, rows: usize, columns: usize, weights: &[usize]) -> Grid {
    let bag: Vec<usize> = weights
        .iter()
        .enumerate()
        .flat_map(|(tile, &weight)| vec![tile; weight])
        .collect();
    (0..rows)
        .map(|_| (0..columns).map(|_| bag[random.below(bag.len())]).collect())
        .collect()
}

fn small(random: &mut Random) -> Grid {
    let mut side = || [1, 2, 3, 3, 4, 4, 5, 5, 6, 6][random.below(10)];
    let (rows, columns) = (side(), side());
    let weights = [
        1 + random.below(2),
        1 + random.below(3),
        random.below(3),
        random.below(4),
        2 + random.below(6),
    ];
    let mut grid = scattered(random, rows, columns, &weights);
    // The smell seldom matters by chance, so in some mazes orange lines the start and blue the goal.
    if random.below(3) == 0 {
        for (row, tiles) in grid.iter_mut().enumerate() {
            for (column, tile) in tiles.iter_mut().enumerate() {
                if row + column == 1 {
                    *tile = ORANGE;
                } else if row + column + 3 == rows + columns {
                    *tile = BLUE;
                }
            }
        }
    }
    grid
}

/// Every other row is a wall with one gap, on the right and on the left in turn.
fn corridor(random: &mut Random, rows: usize, columns: usize) -> Grid {
    let mut tile = |row: usize, column: usize| match row % 4 {
        1 if column != columns - 1 => RED,
        3 if column != 0 => RED,
        _ => [PINK, ORANGE, PURPLE][random.below(3)],
    };
    let mut grid: Grid = (0..rows)
        .map(|row| (0..columns).map(|column| tile(row, column)).collect())
        .collect();
    grid[rows - 1].fill(PINK);
    grid
}

fn generate(arguments: &[u64]) -> Option<String> {
    let (&seed, shape) = arguments.split_first()?;
    let random = &mut Random(seed);
    let shape: Vec<usize> = shape.iter().map(|&number| number as usize).collect();
    let mut grid = match shape[..] {
        [] => small(random),
        [rows @ 1..=1000, columns @ 1..=1000] => corridor(random, rows, columns),
        [rows @ 1..=1000, columns @ 1..=1000, ref weights @ ..]
            if weights.len() == 5 && matches!(weights.iter().max(), Some(1..=1000)) =>
        {
            scattered(random, rows, columns, weights)
        }
        _ => return None,
    };
    let (rows, columns) = (grid.len(), grid[0].len());
    grid[0][0] = PINK;
    grid[rows - 1][columns - 1] = PINK;
    let mut input = format!("{rows} {columns}\n");
    for row in grid {
        let tiles: Vec<&str> = row.iter().map(|&tile| &"01234"[tile..=tile]).collect();
        input += &(tiles.join(" ") + "\n");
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
