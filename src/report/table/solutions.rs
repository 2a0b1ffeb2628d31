//! What `verify` found in each problem: its solutions, its failed checks and the room in its time limit.

use std::io;

use super::catches;
use crate::report::terminal::{
    Align, BOLD, DIM, GREEN, Line, PLAIN, RED, Screen, YELLOW, columns, cut_names,
};
use crate::report::wording::{count, decimals, filled, out_of, reason, time};
use crate::results::{Document, SolutionTime, SubmissionResult, Verification};
use crate::text::{abbreviated_list, natural_order};

const MAX_FINDINGS: usize = 30;

pub fn write(document: &Document, screen: &mut Screen) -> io::Result<()> {
    let Document {
        results,
        verifications,
        ..
    } = document;
    let names = results
        .iter()
        .map(|result| &result.problem)
        .chain(verifications.iter().map(|it| &it.problem));
    let mut names: Vec<_> = names.collect();
    names.sort_by(|a, b| natural_order(a, b));
    names.dedup();
    for name in names {
        let solutions: Vec<_> = results
            .iter()
            .filter(|result| result.problem == *name)
            .collect();
        let caught = catches::caught(&solutions);
        if solutions.is_empty() {
            screen.paragraph(BOLD, name)?
        } else {
            problem(&solutions, &caught, screen)?
        }
        catches::write(&caught, screen)?;
        if let Some(verification) = verifications
            .iter()
            .find(|verification| verification.problem == *name)
        {
            screen.blank()?;
            let summary = document
                .problems
                .iter()
                .find(|summary| summary.name == *name);
            let inputs = match (verification.valid_inputs, summary) {
                (Some(valid), Some(summary)) => format!("{valid} of {} valid", summary.tests.len()),
                _ => "not validated".into(),
            };
            screen.wrapped(topic("Inputs"), PLAIN, &inputs)?;
            timing(
                verification,
                summary.map(|summary| summary.time_limit_ms),
                screen,
            )?;
            findings(verification, screen)?;
        }
        screen.blank()?;
    }
    let all = count(results.len(), "solution");
    let failed = Some(document.findings().count()).filter(|&failed| failed > 0);
    let checks = failed
        .map(|failed| format!("; {} failed", count(failed, "check")))
        .unwrap_or_default();
    match results
        .iter()
        .filter(|result| result.as_expected == Some(false))
        .count()
    {
        0 => screen.paragraph(
            if failed.is_some() { RED } else { GREEN },
            &format!("{all} as expected{checks}"),
        ),
        surprises => screen.paragraph(
            RED,
            &format!("{surprises} of {all} not as expected{checks}"),
        ),
    }
}

fn topic(title: &str) -> Line {
    Line::new(DIM, title).padded(18, Align::Left)
}

fn timing(
    verification: &Verification,
    limit_ms: Option<f64>,
    screen: &mut Screen,
) -> io::Result<()> {
    let Verification {
        slowest_accepted,
        fastest_too_slow,
        ..
    } = verification;
    let over = |pace: &SolutionTime| if pace.at_least { "over " } else { "" };
    for (title, pace) in [
        ("Slowest accepted", slowest_accepted),
        ("Fastest too slow", fastest_too_slow),
    ] {
        if let Some(pace) = pace {
            let text = format!(
                "{}{}, {} on test {}",
                over(pace),
                time(pace.cpu_ms),
                pace.solution,
                pace.test
            );
            screen.wrapped(topic(title), PLAIN, &text)?;
        }
    }
    let Some((slowest, limit_ms)) = slowest_accepted.as_ref().zip(limit_ms) else {
        return Ok(());
    };
    if let Some(too_slow) = fastest_too_slow.as_ref().filter(|_| !slowest.at_least) {
        let margin = too_slow.cpu_ms / slowest.cpu_ms.max(0.1);
        let text = format!(
            "{}{}×",
            over(too_slow),
            decimals(margin, i32::from(margin < 10.0))
        );
        screen.wrapped(
            topic("Margin"),
            if margin < 3.0 { YELLOW } else { PLAIN },
            &text,
        )?;
    }
    let advice = match verification.suggested_time_limit_ms {
        Some(suggested) => format!(
            "{} s is suggested for this machine",
            decimals(suggested / 1000.0, 3)
        ),
        None => "no limit to suggest, since none was found that tells the solutions apart".into(),
    };
    let style = if slowest.cpu_ms > limit_ms / 2.0 {
        YELLOW
    } else {
        PLAIN
    };
    screen.wrapped(
        topic("Time limit"),
        style,
        &format!("{} s; {advice}", decimals(limit_ms / 1000.0, 3)),
    )
}

fn findings(verification: &Verification, screen: &mut Screen) -> io::Result<()> {
    let mut alike = verification
        .findings
        .chunk_by(|a, b| a.message == b.message);
    for findings in alike.by_ref().take(MAX_FINDINGS) {
        let tests: Vec<_> = findings
            .iter()
            .filter_map(|finding| finding.test.as_deref())
            .collect();
        let place = if tests.is_empty() {
            String::new()
        } else {
            format!("test {}: ", abbreviated_list(&tests, 10))
        };
        let label = if findings[0].judge_error {
            "Judge error"
        } else {
            "Failed"
        };
        let mut lead = Line::new(RED.bold(), label).padded(topic("").width(), Align::Left);
        for line in (place + &findings[0].message).lines().take(20) {
            screen.wrapped(std::mem::replace(&mut lead, topic("")), RED, line)?;
        }
    }
    match alike.map(<[_]>::len).sum::<usize>() {
        0 => Ok(()),
        more => screen.wrapped(
            topic(""),
            RED,
            &format!("and {more} more; --format json has them all"),
        ),
    }
}

fn problem(
    solutions: &[&SubmissionResult],
    caught: &[&SubmissionResult],
    screen: &mut Screen,
) -> io::Result<()> {
    const OTHER_COLUMNS: usize = 44;
    let names: Vec<&str> = solutions
        .iter()
        .map(|result| result.student.as_str())
        .collect();
    let names = cut_names(&names, screen.width.saturating_sub(OTHER_COLUMNS).max(16));
    let header = [
        solutions[0].problem.as_str(),
        "Verdict",
        "Score",
        "Slowest",
        "Expected",
    ];
    let mut rows = vec![header.map(|title| Line::new(BOLD, title)).to_vec()];
    for (result, name) in solutions.iter().zip(&names) {
        let slowest = result.tests.iter().map(|test| test.cpu_ms).reduce(f64::max);
        let number = caught
            .iter()
            .position(|caught| std::ptr::eq(*caught, *result));
        rows.push(vec![
            Line::plain(name),
            Line::verdict(result.verdict).with(
                DIM,
                &number.map(|at| format!(" #{}", at + 1)).unwrap_or_default(),
            ),
            Line::plain(&out_of(result.trusted_score(), result.max_score)),
            Line::new(DIM, &slowest.map(time).unwrap_or_default()),
            match result.as_expected {
                Some(true) => Line::new(GREEN, "yes"),
                Some(false) => Line::new(RED.bold(), "NO"),
                None => Line::default(),
            },
        ]);
    }
    let lines = screen.header(columns(
        rows,
        &[
            Align::Left,
            Align::Left,
            Align::Right,
            Align::Right,
            Align::Left,
        ],
        2,
    ))?;
    for (line, result) in lines.zip(solutions) {
        screen.line(line)?;
        if result.as_expected != Some(false) {
            continue;
        }
        for line in filled(&result.message).unwrap_or_default().lines().take(20) {
            screen.wrapped(Line::spaces(4), RED, line)?;
        }
        if result.deciding_test().is_some() {
            screen.wrapped(Line::spaces(4), PLAIN, &reason(result))?;
        }
    }
    Ok(())
}
