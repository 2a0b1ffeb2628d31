//! What a search for failing inputs found, and which changes to a reference the tests let through.

use std::io::{self, Write};

use super::terminal::{BOLD, DIM, GREEN, Line, PLAIN, RED, Screen, YELLOW};
use super::wording::{count, filled, meaning};
use super::{Options, show};
use crate::results::{Counterexample, Excerpt, Mutation, Stress, Survivor, Verdict};

const MAX_LINES: usize = 40;
const MAX_BYTES: usize = 4000;

pub fn stress(outcome: &Stress, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let screen = &mut Screen::new(options, out);
    let Some(find) = &outcome.find else {
        let tried = count(outcome.tried.unwrap_or(0), "input");
        return screen.paragraph(GREEN, &format!("No failing input was found in {tried}."));
    };
    let verdict = find.example.verdict;
    let lead = Line::verdict(verdict).with(DIM, &format!(" {}  ", meaning(verdict)));
    screen.wrapped(lead, PLAIN, filled(&find.message).unwrap_or_default())?;
    let origin = match (&find.test, find.seed) {
        (Some(test), _) => format!("test {test}"),
        (None, seed) => format!(
            "the generator's input for seed {}",
            seed.unwrap_or_default()
        ),
    };
    let (before, after) = (find.original_bytes, find.example.input.len() as u64);
    let shrunk = if after < before {
        format!(", shrunk from {before} to {after} bytes")
    } else {
        String::new()
    };
    screen.paragraph(DIM, &format!("From {origin}{shrunk}."))?;
    if example(&find.example, screen)? && find.saved.is_none() {
        screen.blank()?;
        screen.paragraph(DIM, "--format json and --save give the whole input.")?;
    }
    saved(&find.saved, screen)
}

pub(super) fn mutation(mutation: &Mutation, screen: &mut Screen) -> io::Result<()> {
    let Mutation {
        problem,
        killed,
        not_compiled,
        untried,
        survivors,
    } = mutation;
    screen.heading(&format!("Mutants of the reference of {problem}"))?;
    let mut summary = format!(
        "{killed} caught by the tests, {} survived, {not_compiled} did not compile",
        survivors.len()
    );
    if *untried > 0 {
        summary += &format!("; {untried} more need a larger --budget");
    }
    screen.paragraph(PLAIN, &summary)?;
    match mutation.holes() {
        0 => screen.paragraph(GREEN, "No hole was proven.")?,
        holes => screen.paragraph(RED, &count(holes, "proven hole"))?,
    }
    for (survivor, hole) in survivors
        .iter()
        .filter_map(|survivor| Some((survivor, survivor.hole.as_ref()?)))
    {
        screen.blank()?;
        change(Line::new(RED.bold(), "Proven hole  "), survivor, screen)?;
        screen.paragraph(
            PLAIN,
            &format!(
                "It passes every test, but gets {} on this input.",
                hole.verdict
            ),
        )?;
        example(hole, screen)?;
        saved(&survivor.saved, screen)?;
    }
    if survivors
        .iter()
        .any(|survivor| survivor.hole.is_some() && survivor.saved.is_none())
    {
        screen.blank()?;
        screen.paragraph(YELLOW, "--save adds these inputs to the tests.")?;
    }
    if mutation.holes() < survivors.len() {
        screen
            .heading("Survivors that no input told from the reference; they may mean the same")?;
    }
    let mut others = survivors.iter().filter(|survivor| survivor.hole.is_none());
    others.try_for_each(|survivor| change(Line::spaces(2), survivor, screen))
}

fn change(lead: Line, survivor: &Survivor, screen: &mut Screen) -> io::Result<()> {
    screen.wrapped(
        lead.with(BOLD, &format!("{}:{}  ", survivor.file, survivor.line)),
        PLAIN,
        &survivor.change,
    )?;
    screen.line(Line::spaces(6).with(DIM, &survivor.source))
}

/// Returns whether the input was cut short.
fn example(example: &Counterexample, screen: &mut Screen) -> io::Result<bool> {
    let [input, expected, actual] =
        [&example.input, &example.expected, &example.actual].map(|text| start_of(text));
    screen.heading("Input")?;
    show::numbered(&input, screen)?;
    if example.verdict == Verdict::Wa && !expected.text.is_empty() && !actual.text.is_empty() {
        screen.heading("Output  - expected  + actual")?;
        show::difference(&expected, &actual, screen)?;
    } else {
        for (title, text) in [("Expected", &expected), ("Output", &actual)] {
            screen.heading(title)?;
            show::numbered(text, screen)?;
        }
    }
    Ok(input.cut)
}

fn saved(path: &Option<String>, screen: &mut Screen) -> io::Result<()> {
    let Some(path) = path else { return Ok(()) };
    screen.blank()?;
    screen.whole(&Line::plain(&format!("Kept as {path}")))
}

fn start_of(text: &str) -> Excerpt {
    let lines: usize = text
        .split_inclusive('\n')
        .take(MAX_LINES)
        .map(str::len)
        .sum();
    let length = text.floor_char_boundary(lines.min(MAX_BYTES));
    Excerpt {
        text: text[..length].into(),
        lines_before: 0,
        cut: length < text.len(),
    }
}
