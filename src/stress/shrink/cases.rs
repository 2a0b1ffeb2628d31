//! Finds where the test cases of one file begin: by a rule for a case's length that fits the file exactly.

use super::axis::{Axis, Items, Part};
use super::sheet::{Sheet, Spot};

const MAX_GUESSES: usize = 3;
const MAX_FIXED_LINES: usize = 5;

/// So many lines, and as many more as the chosen words of the first of them say.
#[derive(Clone, Copy)]
struct Section {
    fixed: usize,
    counted_by: &'static [usize],
}

/// Cases after their count, and cases that run to the end of the file or to a last line such as `0 0`.
pub fn axes(sheet: &Sheet<'_>) -> Vec<Axis> {
    let (first, total) = (Spot { line: 0, word: 0 }, sheet.lines.len());
    let count = sheet.natural(first).filter(|_| sheet.width(0) == 1);
    let counted = count.map(|count| (Some(first), 1..total, count..=count));
    let open = [total, total.saturating_sub(1)].map(|end| (None, 0..end, 2..=usize::MAX));
    let mut axes = Vec::new();
    for (count, lines, allowed) in counted.into_iter().chain(open) {
        // Cases of one line each are mere rows.
        let is_fitting =
            |starts: &Vec<usize>| allowed.contains(&starts.len()) && starts.len() < lines.len();
        let found = rules()
            .filter_map(|rule| starts(sheet, &rule, lines.start, lines.end))
            .filter(is_fitting);
        for starts in found {
            let axis = Axis::new(
                count,
                starts.len(),
                vec![Part::new(lines.clone(), Items::Blocks(starts))],
            );
            if axes.len() < MAX_GUESSES && !axes.contains(&axis) {
                axes.push(axis);
            }
        }
    }
    axes
}

fn rules() -> impl Iterator<Item = Vec<Section>> {
    let sections = |choices: &'static [&'static [usize]]| {
        let with =
            |&counted_by| (0..=MAX_FIXED_LINES).map(move |fixed| Section { fixed, counted_by });
        choices.iter().flat_map(with)
    };
    let any = move || sections(&[&[0], &[1], &[], &[2], &[0, 1], &[1, 2]]);
    let two = any().flat_map(move |first| sections(&[&[0]]).map(move |second| vec![first, second]));
    any().map(|only| vec![only]).chain(two)
}

fn starts(sheet: &Sheet<'_>, rule: &[Section], first: usize, end: usize) -> Option<Vec<usize>> {
    let (mut starts, mut line) = (Vec::new(), first);
    while line < end && sheet.width(line) == sheet.width(first) {
        starts.push(line);
        for section in rule {
            let counts = section
                .counted_by
                .iter()
                .map(|&word| sheet.natural(Spot { line, word }));
            line += Some(section.fixed + counts.sum::<Option<usize>>()?)
                .filter(|&length| length > 0)?;
        }
    }
    (line == end).then_some(starts)
}
