//! The similarity report for a terminal: a row for each pair of submissions.

use std::io::{self, Write};

use super::wording::{CAUTION, HIGH_SIMILARITY, percent, summary};
use crate::report::options::RenderOptions;
use crate::report::terminal::style::{DIM, PLAIN, YELLOW};
use crate::report::terminal::{Line, Screen, Table, short_names_by_name, write_screen};
use crate::results::{SimilarPair, SimilarityRanking};

/// The terminal columns that the two columns of figures and the gaps take.
const WIDTH_BESIDE_NAMES: usize = 19;
/// A name is never cut to fewer terminal columns than this.
const MIN_NAME_WIDTH: usize = 7;

pub fn table(
    ranking: &SimilarityRanking,
    options: &RenderOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    write_screen(options, out, |screen| {
        screen.paragraph(PLAIN, summary(ranking));
        if !ranking.pairs.is_empty() {
            screen.blank_line();
            draw_pairs(&ranking.pairs, screen);
            screen.blank_line();
            screen.paragraph(DIM, CAUTION);
            let advice = "To read the shared code side by side, add `-o similarity.html`.";
            screen.paragraph(DIM, advice);
        }
        screen.list("Not compared", &ranking.unmatched);
    })
}

fn draw_pairs(pairs: &[SimilarPair], screen: &mut Screen) {
    let name_width = (screen.width.saturating_sub(WIDTH_BESIDE_NAMES) / 3).max(MIN_NAME_WIDTH);
    let problems = short_names_by_name(pairs.iter().map(|pair| &*pair.problem), name_width);
    let students = pairs.iter().flat_map(|pair| &pair.students);
    let students = short_names_by_name(students.map(String::as_str), name_width);

    let titles = ["Alike", "Student", "Student", "Problem", "Tokens"];
    let mut table = Table::new(&titles).align_right(&[0, 4]);
    for pair in pairs {
        let is_high = pair.similarity >= HIGH_SIMILARITY;
        table.push([
            Line::new(if is_high { YELLOW.bold() } else { PLAIN }, percent(pair)),
            Line::plain(&students[&*pair.students[0]]),
            Line::plain(&students[&*pair.students[1]]),
            Line::plain(&problems[&*pair.problem]),
            Line::new(DIM, pair.shared_tokens.to_string()),
        ]);
    }
    for line in table.into_lines() {
        screen.line(line);
    }
}
