//! The table as a whole.

use unicode_width::UnicodeWidthStr;

use crate::report::fixtures::{class, document, graded, render, render_with};
use crate::report::{Format, Options};
use crate::results::Verdict::{Ac, Partial, Tle, Wa};

#[test]
fn a_small_class() {
    assert_eq!(
        render(Format::Table, &class()),
        include_str!("small_class.txt")
    );
}

#[test]
fn a_large_class_fits_any_width_and_names_every_problem() {
    let result = |(student, problem): (usize, usize)| {
        let name = format!("Wolfeschlegelstein 山田 {student} Featherstonehaugh");
        graded(
            &name,
            &format!("problem-number-{problem}"),
            &[Ac, Ac, [Ac, Wa, Tle, Partial][(student + problem) % 4]],
        )
    };
    let class = document(
        (0..60)
            .flat_map(|student| (0..15).map(move |problem| (student, problem)))
            .map(result),
    );
    for (width, headers) in [(40, 6), (80, 2), (260, 2)] {
        let text = render_with(
            Format::Table,
            &class,
            &Options {
                width,
                ..Options::default()
            },
        );
        assert_eq!(text.lines().find(|line| line.width() > width), None);
        assert!(
            (0..15).all(|problem| text.contains(&format!(" problem-number-{problem}"))),
            "{text}"
        );
        assert_eq!(
            text.lines()
                .filter(|line| line.starts_with("Student"))
                .count(),
            headers,
            "{text}"
        );
    }
}

#[test]
fn one_submission_has_a_row_for_each_test() {
    let text = render(Format::Table, &document([graded("bo", "sum", &[Ac, Wa])]));
    assert!(
        text.ends_with("1     AC       1.5 ms  2.0 MiB\n2     WA       1.5 ms  2.0 MiB  line 1: expected 7, got 8\n")
    );
}

#[test]
fn a_solution_that_is_not_as_expected_has_its_reason() {
    let mut solution = graded("solutions/wrong_answer/a.c", "sum", &[Ac]);
    (solution.as_expected, solution.message) = (Some(false), Some("no test catches it".into()));
    let text = render(Format::Table, &document([solution]));
    assert!(
        text.ends_with("NO\n    no test catches it\n\n1 of 1 solution not as expected\n"),
        "{text}"
    );
}

#[test]
fn an_interrupted_run_says_so_and_gives_no_partial_total() {
    let mut class = document([graded("ada", "maze", &[Ac]), graded("bo", "sum", &[Ac])]);
    class.incomplete = true;
    let text = render(Format::Table, &class);
    assert!(
        text.contains("Incomplete")
            && text.lines().filter(|line| line.ends_with(" ?")).count() == 2,
        "{text}"
    );
}

#[test]
fn colour_changes_nothing_else() {
    let coloured = render_with(
        Format::Table,
        &class(),
        &Options {
            colour: true,
            ..Options::default()
        },
    );
    assert!(coloured.contains("\x1b[32mAC"));
    assert_eq!(
        anstream::adapter::strip_str(&coloured).to_string(),
        render(Format::Table, &class())
    );
}

#[test]
fn long_problem_names_are_cut_before_they_become_numbers() {
    let class = document(
        ["mirror-installation", "mirror-installation-2", "sum"]
            .map(|name| graded("ada", name, &[Ac])),
    );
    let text = render_with(
        Format::Table,
        &class,
        &Options {
            width: 60,
            ..Options::default()
        },
    );
    assert!(
        text.starts_with("Student   mirror-in…tion  mirror-in…on-2  sum     Total\n"),
        "{text}"
    );
    assert!(
        text.contains("mirror-in…on-2 = mirror-installation-2"),
        "{text}"
    );
}
