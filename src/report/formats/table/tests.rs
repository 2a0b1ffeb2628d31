//! Tests of the `table` format as a whole.

use unicode_width::UnicodeWidthStr;

use crate::report::fixtures::{assert_contains, class, document, graded, render, render_with};
use crate::report::formats::table::FORMAT;
use crate::report::options::RenderOptions;
use crate::results::Document;
use crate::results::Verdict::{Ac, Partial, Tle, Wa};

fn render_at_width(document: &Document, width: usize) -> String {
    let options = RenderOptions {
        width,
        ..RenderOptions::default()
    };
    render_with(FORMAT, document, &options)
}

#[test]
fn a_small_class_looks_like_its_snapshot() {
    assert_eq!(render(FORMAT, &class()), include_str!("small_class.txt"));
}

#[test]
fn a_large_class_fits_any_width_and_names_every_problem() {
    let mut class = Document::default();
    for student in 0..60 {
        let name = format!("Wolfeschlegelstein 山田 {student} Featherstonehaugh");
        for number in 0..15 {
            let problem = format!("problem-number-{number}");
            let verdict = [Ac, Wa, Tle, Partial][(student + number) % 4];
            class
                .results
                .push(graded(&name, &problem, &[Ac, Ac, verdict]));
        }
    }
    for (width, title_rows) in [(40, 6), (80, 2), (260, 2)] {
        let text = render_at_width(&class, width);
        assert_eq!(text.lines().find(|line| line.width() > width), None);
        for number in 0..15 {
            assert_contains(&text, &[&format!(" problem-number-{number}")]);
        }
        let titles = text.lines().filter(|line| line.starts_with("Student"));
        assert_eq!(titles.count(), title_rows, "{text}");
    }
}

#[test]
fn one_submission_has_a_row_for_each_test() {
    let text = render(FORMAT, &document([graded("bo", "sum", &[Ac, Wa])]));
    let rows = "1     AC       1.5 ms  2.0 MiB\n\
                2     WA       1.5 ms  2.0 MiB  line 1: expected 7, got 8\n";
    assert_contains(&text, &[rows]);
}

#[test]
fn a_solution_that_is_not_as_expected_has_its_reason() {
    let mut solution = graded("solutions/wrong_answer/a.c", "sum", &[Ac]);
    solution.as_expected = Some(false);
    solution.message = Some("no test catches it".into());
    let text = render(FORMAT, &document([solution]));
    let end = "NO\n    no test catches it\n\n1 of 1 solution not as expected\n";
    assert!(text.ends_with(end), "{text}");
}

#[test]
fn an_interrupted_run_says_so_and_gives_no_partial_total() {
    let mut class = document([graded("ada", "maze", &[Ac]), graded("bo", "sum", &[Ac])]);
    class.incomplete = true;
    let text = render(FORMAT, &class);
    assert_contains(&text, &["Incomplete"]);
    assert_eq!(text.matches(" ?\n").count(), 2, "{text}");
}

#[test]
fn colour_changes_nothing_else() {
    let options = RenderOptions {
        colour: true,
        ..RenderOptions::default()
    };
    let coloured = render_with(FORMAT, &class(), &options);
    assert!(coloured.contains("\x1b[32mAC"));
    let stripped = anstream::adapter::strip_str(&coloured).to_string();
    assert_eq!(stripped, render(FORMAT, &class()));
}

#[test]
fn long_problem_names_are_cut_before_they_become_numbers() {
    let problems = ["mirror-installation", "mirror-installation-2", "sum"];
    let class = document(problems.map(|problem| graded("ada", problem, &[Ac])));
    let text = render_at_width(&class, 60);
    let titles = "Student   mirror-in…tion  mirror-in…on-2  sum     Total\n";
    assert!(text.starts_with(titles), "{text}");
    assert_contains(&text, &["mirror-in…on-2 = mirror-installation-2"]);
}
