//! Lays out the evidence of a test as titled sections, which the terminal and the page both draw.

use super::wording::non_blank;
use crate::results::{Compared, Evidence, Excerpt, TestResult, Verdict};

pub struct Section<'a> {
    pub title: String,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Text(String),
    Lines(&'a Excerpt),
    Diff {
        expected: &'a Excerpt,
        actual: &'a Excerpt,
    },
}

/// What the run was given, and then what it did.
pub fn sections<'a>(test: &TestResult, evidence: &'a Evidence) -> Vec<Section<'a>> {
    let mut sections = Vec::new();
    let mut add = |title: &str, body: Option<Body<'a>>| {
        let title = title.into();
        sections.extend(body.map(|body| Section { title, body }));
    };
    let text = |text: &Option<String>| non_blank(text).map(|text| Body::Text(text.into()));
    add("Command", text(&evidence.command));
    add("Arguments", text(&evidence.arguments));
    add("Details", text(&evidence.log));
    if test.check {
        return sections;
    }
    if evidence.unit_test {
        let has_printed = !evidence.actual.text.trim().is_empty();
        add(
            "Output",
            has_printed.then_some(Body::Lines(&evidence.actual)),
        );
        add("Standard error", text(&Some(evidence.stderr.clone())));
        return sections;
    }
    for file in &evidence.files {
        let title = format!("Given file {}", file.name);
        add(&title, Some(Body::Lines(&file.start)));
    }
    let is_given_more =
        evidence.command.is_some() || evidence.arguments.is_some() || !evidence.files.is_empty();
    let has_input = !evidence.input.text.is_empty() || !is_given_more;
    add("Input", has_input.then_some(Body::Lines(&evidence.input)));
    add("Dialogue, as a terminal shows it", text(&evidence.dialogue));
    let (expected, actual) = (&evidence.expected, &evidence.actual);
    let title = match &evidence.compared {
        None => "Output".into(),
        Some(Compared::Stderr) => "Standard error".into(),
        Some(Compared::File(name)) => format!("File {name}"),
    };
    if let Some(dialogue) = text(&evidence.transcript) {
        add("Dialogue (> program, < interactor)", Some(dialogue));
    } else if evidence.compared.is_some() && expected.text.is_empty() && actual.text.is_empty() {
        // A binary file has no excerpts.
    } else if expected.text.is_empty() || test.verdict == Verdict::Ac {
        add(&title, Some(Body::Lines(actual)));
    } else {
        add(&title, Some(Body::Diff { expected, actual }));
    }
    if evidence.compared != Some(Compared::Stderr) {
        add("Standard error", text(&Some(evidence.stderr.clone())));
    }
    let status = evidence.status.map(|status| match status.expected {
        expected if expected == status.actual => format!("{expected}, as expected"),
        expected => format!("{}, but {expected} was expected", status.actual),
    });
    add("Exit status", text(&status));
    sections
}
