//! Checks the reference of Bessie's Dream by trying every walk that could still be the shortest.

use std::collections::HashMap;

use crate::random::Random;
use crate::reference::Reference;

type Cell = (isize, isize);

struct Walks<'a> {
    grid: &'a [Vec<char>],
    /// The fewest moves found so far that end on a cell, not sliding, with or without the smell.
    fewest: HashMap<(Cell, bool), i32>,
}

impl Walks<'_> {
    /// Everything outside the grid is the impassable tile `0`.
    fn tile(&self, (row, column): Cell) -> char {
        let tile = self
            .grid
            .get(row as usize)
            .and_then(|tiles| tiles.get(column as usize));
        tile.copied().unwrap_or('0')
    }

    fn explore(&mut self, from: Cell, smelled: bool, moves: i32) {
        let fewest = self.fewest.entry((from, smelled)).or_insert(i32::MAX);
        if *fewest <= moves {
            return;
        }
        *fewest = moves;
        for (down, right) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let after = |length: isize| (from.0 + down * length, from.1 + right * length);
            let kept_smell = match self.tile(after(1)) {
                '0' => continue,
                '3' if !smelled => continue,
                '4' => false,
                _ => smelled,
            };
            let mut length = 1;
            while self.tile(after(length)) == '4' && "124".contains(self.tile(after(length + 1))) {
                length += 1;
            }
            let smells = kept_smell || self.tile(after(length)) == '2';
            self.explore(after(length), smells, moves + length as i32);
        }
    }
}

fn brute_force(grid: &[Vec<char>]) -> Option<i32> {
    let mut walks = Walks {
        grid,
        fewest: HashMap::new(),
    };
    walks.explore((0, 0), false, 0);
    let goal = (grid.len() as isize - 1, grid[0].len() as isize - 1);
    let arrivals = walks
        .fewest
        .into_iter()
        .filter(|&((cell, _), _)| cell == goal);
    arrivals.map(|(_, moves)| moves).min()
}

#[test]
fn reference_agrees_with_trying_every_walk() {
    let reference = Reference::compile("bessies-dream");
    let mut random = Random(1);
    let mut solvable = 0;
    for _ in 0..800 {
        let (rows, columns) = (random.within(1..=7), random.within(1..=7));
        let mut grid = random.grid(
            rows,
            columns,
            &["01234", "011444", "0123344", "223344", "12333444"],
        );
        grid[0][0] = '1';
        grid[rows - 1][columns - 1] = '1';
        let mut input = format!("{rows} {columns}\n");
        for row in &grid {
            let tiles: Vec<String> = row.iter().map(char::to_string).collect();
            input += &(tiles.join(" ") + "\n");
        }
        let moves = brute_force(&grid);
        solvable += usize::from(moves.is_some());
        reference.assert_prints(&input, &format!("{}\n", moves.unwrap_or(-1)));
    }
    assert!(
        (200..600).contains(&solvable),
        "both outcomes should be common, but {solvable} mazes have a path"
    );
}
