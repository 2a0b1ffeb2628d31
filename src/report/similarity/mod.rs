//! Renders pairs of alike submissions, worded as leads and not as findings.

pub mod html;

use std::io::{self, Write};

use super::Options;
use super::terminal::{Align, BOLD, DIM, Line, PLAIN, Screen, YELLOW, columns, cut_names};
use super::wording::count;
use crate::results::{Pair, Ranking};

const CAUTION: &str = "These are leads to look into, not findings. Solutions to a short problem are often alike by \
    chance, so read the code before you conclude anything.";

/// From here up, a pair is worth reading first.
const STRIKING: f64 = 0.6;

pub fn json(ranking: &Ranking, out: &mut dyn Write) -> io::Result<()> {
    super::json::write(ranking, out)
}

pub fn table(ranking: &Ranking, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let screen = &mut Screen::new(options, out);
    screen.paragraph(PLAIN, &summary(ranking))?;
    if !ranking.pairs.is_empty() {
        screen.blank()?;
        for line in rows(&ranking.pairs, screen.width) {
            screen.line(line)?;
        }
        screen.blank()?;
        screen.paragraph(DIM, CAUTION)?;
        screen.paragraph(
            DIM,
            "To read the shared code side by side, add `-o similarity.html`.",
        )?;
    }
    if !ranking.unmatched.is_empty() {
        screen.heading("Not compared")?;
    }
    for file in &ranking.unmatched {
        screen.wrapped(
            Line::spaces(2),
            PLAIN,
            &format!("{}: {}", file.path, file.reason),
        )?;
    }
    Ok(())
}

fn rows(pairs: &[Pair], width: usize) -> Vec<Line> {
    let cut = |mut names: Vec<&str>, width: usize| {
        names.sort_unstable();
        names.dedup();
        let short = cut_names(&names, width);
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        move |name: &String| Line::plain(&short[names.partition_point(|known| known < name)])
    };
    // The two columns of figures and the gaps take the rest.
    let room = width.saturating_sub(19);
    let problem = cut(
        pairs.iter().map(|pair| pair.problem.as_str()).collect(),
        (room / 3).max(7),
    );
    let student = cut(
        pairs
            .iter()
            .flat_map(|pair| &pair.students)
            .map(String::as_str)
            .collect(),
        (room / 3).max(7),
    );
    let row = |pair: &Pair| {
        let style = if pair.similarity >= STRIKING {
            YELLOW.bold()
        } else {
            PLAIN
        };
        let [first, second] = pair.students.each_ref().map(&student);
        let tokens = Line::new(DIM, &pair.shared_tokens.to_string());
        vec![
            Line::new(style, &percent(pair)),
            first,
            second,
            problem(&pair.problem),
            tokens,
        ]
    };
    let header = ["Alike", "Student", "Student", "Problem", "Tokens"]
        .map(|title| Line::new(BOLD, title))
        .into();
    let aligns = [
        Align::Right,
        Align::Left,
        Align::Left,
        Align::Left,
        Align::Right,
    ];
    columns(
        [header].into_iter().chain(pairs.iter().map(row)).collect(),
        &aligns,
        2,
    )
}

fn summary(ranking: &Ranking) -> String {
    let compared = count(ranking.compared, "submission");
    match ranking.pairs.len() {
        0 => format!("{compared} compared; no pair stands out."),
        pairs => format!(
            "{compared} compared; {} listed, most alike first.",
            count(pairs, "pair")
        ),
    }
}

fn percent(pair: &Pair) -> String {
    format!("{}%", (pair.similarity * 100.0).round())
}
