//! Checks the reference of Mirror Installation by placing mirrors in every way and tracing the
//! light.

use crate::random::Random;
use crate::reference::Reference;

type Cell = (usize, usize);

/// Whether a beam that leaves `door` in this direction reaches the other door. Reflection is
/// reversible, so a beam that goes in a circle comes back to its own door, and the loop ends.
fn light_arrives(grid: &[Vec<char>], door: Cell, (mut down, mut right): (isize, isize)) -> bool {
    let (mut row, mut column) = door;
    loop {
        row = row.wrapping_add_signed(down);
        column = column.wrapping_add_signed(right);
        match grid.get(row).and_then(|cells| cells.get(column)) {
            None | Some('*') => return false,
            Some('#') => return (row, column) != door,
            Some('/') => (down, right) = (-right, -down),
            Some('\\') => (down, right) = (right, down),
            Some(_) => {}
        }
    }
}

fn brute_force(grid: &mut [Vec<char>], door: Cell, places: &[Cell]) -> Option<usize> {
    let Some((&(row, column), others)) = places.split_first() else {
        let mut directions = [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter();
        let is_solved = directions.any(|direction| light_arrives(grid, door, direction));
        return is_solved.then_some(0);
    };
    // The choice of no mirror comes last, which leaves the grid as it was.
    let choices = [('/', 1), ('\\', 1), ('!', 0)].into_iter();
    let totals = choices.filter_map(|(cell, mirrors)| {
        grid[row][column] = cell;
        Some(mirrors + brute_force(grid, door, others)?)
    });
    totals.min()
}

#[test]
fn reference_agrees_with_trying_every_set_of_mirrors() {
    let reference = Reference::compile("mirror-installation");
    let mut random = Random(3);
    let mut cases_by_answer = [0; 4];
    // Most random houses need few mirrors, so go on until 0, 1, 2, and 3 or more have each been the
    // answer often.
    while cases_by_answer.iter().any(|&cases| cases < 30) {
        let side = random.within(2..=5);
        let mut grid = random.grid(side, side, &["!.*", "!!.*", "!..", "!!...*"]);
        let mut cell = || (random.within(0..=side - 1), random.within(0..=side - 1));
        let doors = [cell(), cell()];
        for (row, column) in doors {
            grid[row][column] = '#';
        }
        let cells = (0..side * side).map(|index| (index / side, index % side));
        let places: Vec<Cell> = cells
            .filter(|&(row, column)| grid[row][column] == '!')
            .collect();
        if doors[0] == doors[1] || places.len() > 6 {
            continue;
        }
        let Some(mirrors) = brute_force(&mut grid, doors[0], &places) else {
            continue;
        };
        cases_by_answer[mirrors.min(3)] += 1;
        let rows: Vec<String> = grid.iter().map(String::from_iter).collect();
        reference.assert_prints(
            &format!("{side}\n{}\n", rows.join("\n")),
            &format!("{mirrors}\n"),
        );
    }
}
