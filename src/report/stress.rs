//! The reports on failing inputs that were searched for: that of `grader stress`, and the mutants
//! that `grader verify --mutate` found to pass every test.

use super::excerpt::{DIFF_HEADING, draw_diff, draw_excerpt};

use super::submission::verdict_with_name;
use super::terminal::style::{BOLD, DIM, GREEN, PLAIN, RED, YELLOW};
use super::terminal::{Line, Screen};
use super::wording::{count, non_blank};
use crate::results::{
    Counterexample, Excerpt, MutationSummary, StressOutcome, SurvivingMutant, Verdict,
};

/// The most lines that are shown of an input or an output.
const MAX_EXCERPT_LINES: usize = 40;
/// The most bytes that are shown of an input or an output.
const MAX_EXCERPT_BYTES: usize = 4000;

pub fn stress(outcome: &StressOutcome, screen: &mut Screen) {
    let Some(failing) = &outcome.find else {
        let tried = count(outcome.tried.unwrap_or(0), "input");
        screen.paragraph(GREEN, format!("No failing input was found in {tried}."));
        return;
    };
    let example = &failing.example;
    let message = non_blank(&failing.message).unwrap_or_default();
    screen.wrapped(verdict_with_name(example.verdict), PLAIN, message);

    let seed = failing.seed.unwrap_or_default();
    let mut origin = match &failing.test {
        Some(test) => format!("test {test}"),
        None => format!("the generator's input for seed {seed}"),
    };
    let size = example.input.len() as u64;
    if size < failing.original_bytes {
        origin += &format!(", shrunk from {} to {size} bytes", failing.original_bytes);
    }
    screen.paragraph(DIM, format!("From {origin}."));

    draw_counterexample(example, failing.saved.as_deref(), screen);
    if failing.saved.is_none() && first_lines(&example.input).cut {
        screen.blank_line();
        screen.paragraph(DIM, "--format json and --save give the whole input.");
    }
}

pub fn draw_mutation(mutation: &MutationSummary, screen: &mut Screen) {
    draw_mutant_counts(mutation, screen);
    let mut has_unsaved_hole = false;
    let mut unproven = Vec::new();
    for mutant in &mutation.survivors {
        let Some(hole) = &mutant.hole else {
            unproven.push(mutant);
            continue;
        };
        screen.blank_line();
        draw_mutant(Line::new(RED.bold(), "Proven hole  "), mutant, screen);
        let verdict = hole.verdict;
        let proof = format!("It passes every test, but gets {verdict} on this input.");
        screen.paragraph(PLAIN, proof);
        draw_counterexample(hole, mutant.saved.as_deref(), screen);
        has_unsaved_hole |= mutant.saved.is_none();
    }
    if has_unsaved_hole {
        screen.blank_line();
        screen.paragraph(YELLOW, "--save adds these inputs to the tests.");
    }
    if !unproven.is_empty() {
        screen.heading("Survivors that no input told from the reference; they may mean the same");
    }
    for mutant in unproven {
        draw_mutant(Line::spaces(2), mutant, screen);
    }
}

fn draw_mutant_counts(mutation: &MutationSummary, screen: &mut Screen) {
    screen.heading(format!("Mutants of the reference of {}", mutation.problem));
    let mut counts = format!(
        "{} caught by the tests, {} survived, {} did not compile",
        mutation.killed,
        mutation.survivors.len(),
        mutation.not_compiled
    );
    if mutation.untried > 0 {
        counts += &format!("; {} more need a larger --budget", mutation.untried);
    }
    screen.paragraph(PLAIN, counts);
    match mutation.holes() {
        0 if mutation.survivors.is_empty() => screen.paragraph(GREEN, "No hole was proven."),
        0 => screen.paragraph(YELLOW, "No hole was proven."),
        holes => screen.paragraph(RED, count(holes, "proven hole")),
    }
    if mutation.holes() < mutation.survivors.len() {
        let inputs = count(mutation.inputs_tried, "generated input");
        screen.paragraph(
            PLAIN,
            format!("The survivors that prove none were tried on {inputs}."),
        );
    }
}

fn draw_mutant(prefix: Line, mutant: &SurvivingMutant, screen: &mut Screen) {
    let location = format!("{}:{}  ", mutant.file, mutant.line);
    screen.wrapped(prefix.with(BOLD, location), PLAIN, &mutant.change);
    screen.line(Line::spaces(6).with(DIM, &mutant.source));
}

fn draw_counterexample(example: &Counterexample, saved_as: Option<&str>, screen: &mut Screen) {
    draw_excerpt("Input", &first_lines(&example.input), screen);
    let expected = first_lines(&example.expected);
    let actual = first_lines(&example.actual);
    if example.verdict == Verdict::Wa && !expected.text.is_empty() && !actual.text.is_empty() {
        screen.heading(DIFF_HEADING);
        draw_diff(&expected, &actual, screen);
    } else {
        draw_excerpt("Expected", &expected, screen);
        draw_excerpt("Output", &actual, screen);
    }
    if let Some(path) = saved_as {
        screen.blank_line();
        screen.uncut_line(Line::plain(format!("Kept as {path}")));
    }
}

fn first_lines(text: &str) -> Excerpt {
    let lines = text.split_inclusive('\n').take(MAX_EXCERPT_LINES);
    let length: usize = lines.map(str::len).sum();
    let length = text.floor_char_boundary(length.min(MAX_EXCERPT_BYTES));
    Excerpt {
        cut: length < text.len(),
        ..Excerpt::whole(&text[..length])
    }
}
