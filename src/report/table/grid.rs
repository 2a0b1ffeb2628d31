//! Students down and problems across, in the fullest form that fits.

use std::io;
use std::ops::Range;

use crate::report::class::{Class, Row};
use crate::report::terminal::{
    ALARM, Align, BOLD, DIM, Line, PLAIN, Screen, YELLOW, columns, cut_names, verdict_style,
};
use crate::report::wording::{count, decimals, out_of, points};
use crate::results::{SubmissionResult, Verdict};

const ROWS_UNDER_A_HEADER: usize = 50;
/// Names are cut this short before the cells give up anything.
const ROOMY_NAME: usize = 16;
const NARROW_NAME: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Verdict and score under the problem's name, cut to this many columns.
    Named(usize),
    /// Verdict and score under a number.
    Numbered,
    /// The verdict alone, in three columns.
    Compact,
}

impl Form {
    fn gap(self) -> usize {
        match self {
            Self::Named(usize::MAX) => 3,
            Self::Named(_) | Self::Numbered => 2,
            Self::Compact => 1,
        }
    }
}

/// A header, a cell for each student, and a footer.
struct Column(Vec<Line>);

impl Column {
    fn width(&self) -> usize {
        self.0.iter().map(Line::width).max().unwrap_or(0)
    }
}

pub fn write(class: &Class, screen: &mut Screen) -> io::Result<()> {
    let totals = totals(class);
    let longest_name = names(class, usize::MAX).width();
    let problems = |form| -> Vec<Column> {
        headers(class, form)
            .iter()
            .enumerate()
            .map(|(index, header)| problem(class, index, header, form))
            .collect()
    };
    let room_for_names = |columns: &[Column], form: Form| {
        let taken: usize = columns
            .iter()
            .chain([&totals])
            .map(|column| column.width() + form.gap())
            .sum();
        screen.width.saturating_sub(taken)
    };
    let fits = |form| room_for_names(&problems(form), form) >= longest_name.min(ROOMY_NAME);
    let forms = [
        Form::Named(usize::MAX),
        Form::Named(14),
        Form::Named(9),
        Form::Numbered,
    ];
    let form = forms
        .into_iter()
        .find(|&form| fits(form))
        .unwrap_or(Form::Compact);
    let problems = problems(form);

    // Problems that do not fit even so go on in further grids.
    let mut bands: Vec<Range<usize>> = Vec::new();
    for index in 0..problems.len() {
        match bands.last_mut() {
            Some(band)
                if room_for_names(&problems[band.start..=index], form)
                    >= longest_name.min(NARROW_NAME) =>
            {
                band.end += 1;
            }
            _ => bands.push(index..index + 1),
        }
    }
    let room = bands
        .iter()
        .map(|band| room_for_names(&problems[band.clone()], form))
        .min()
        .unwrap_or(0);
    let names = names(class, room.max(NARROW_NAME / 2));
    for band in bands {
        let shown: Vec<&Column> = [&names]
            .into_iter()
            .chain(&problems[band])
            .chain([&totals])
            .collect();
        draw(&shown, form.gap(), screen)?;
        screen.blank()?;
    }
    legend(class, form, screen)
}

fn draw(shown: &[&Column], gap: usize, screen: &mut Screen) -> io::Result<()> {
    let height = shown[0].0.len();
    let rows = (0..height)
        .map(|row| shown.iter().map(|column| column.0[row].clone()).collect())
        .collect();
    let mut aligns = vec![Align::Left; shown.len() - 1];
    aligns.push(Align::Right);
    let lines = columns(rows, &aligns, gap);
    let [header, students @ .., footer] = lines.as_slice() else {
        return Ok(());
    };
    for (index, page) in students.chunks(ROWS_UNDER_A_HEADER).enumerate() {
        if index > 0 {
            screen.blank()?;
        }
        screen.line(header.clone())?;
        screen.rule(header.width())?;
        page.iter().try_for_each(|line| screen.line(line.clone()))?;
    }
    screen.rule(header.width())?;
    screen.line(footer.clone())
}

fn column(header: &str, cells: impl Iterator<Item = Line>, footer: &str) -> Column {
    Column(
        [Line::new(BOLD, header)]
            .into_iter()
            .chain(cells)
            .chain([Line::new(DIM, footer)])
            .collect(),
    )
}

fn names(class: &Class, width: usize) -> Column {
    let names: Vec<&str> = class.rows.iter().map(|row| row.student).collect();
    column(
        "Student",
        cut_names(&names, width)
            .iter()
            .map(|name| Line::plain(name)),
        "Accepted",
    )
}

fn totals(class: &Class) -> Column {
    let total = |row: &Row| {
        row.total().map_or(Line::new(ALARM, "?"), |total| {
            Line::new(BOLD, &points(total))
        })
    };
    column("Total", class.rows.iter().map(total), "")
}

fn headers(class: &Class, form: Form) -> Vec<String> {
    match form {
        Form::Named(width) => cut_names(&class.problems, width),
        _ => (1..=class.problems.len())
            .map(|number| number.to_string())
            .collect(),
    }
}

fn problem(class: &Class, index: usize, header: &str, form: Form) -> Column {
    let accepted = class
        .column(index)
        .filter(|result| result.verdict == Verdict::Ac)
        .count();
    let cells = class.rows.iter().map(|row| row.cells[index]);
    if form == Form::Compact {
        return column(
            header,
            cells.map(|cell| cell.map(compact).unwrap_or_default()),
            &accepted.to_string(),
        );
    }
    let scored = || class.column(index).filter(|result| score(result).is_some());
    let verdict_width = scored()
        .map(|result| result.verdict.code().len())
        .max()
        .unwrap_or(0);
    let score_width = scored()
        .filter_map(score)
        .map(|score| score.len())
        .max()
        .unwrap_or(0);
    let full = |result: &SubmissionResult| match score(result) {
        Some(score) => Line::verdict(result.verdict)
            .padded(verdict_width + 1, Align::Left)
            .then(Line::plain(&score).padded(score_width, Align::Right))
            .with(YELLOW, if result.late.is_some() { "*" } else { "" }),
        None => Line::verdict(result.verdict),
    };
    let footer = format!("{accepted}/{}", class.column(index).count());
    column(
        header,
        cells.map(|cell| cell.map(full).unwrap_or_default()),
        &footer,
    )
}

fn score(result: &SubmissionResult) -> Option<String> {
    result
        .trusted_score()
        .filter(|_| result.verdict != Verdict::Missing)
        .map(points)
}

fn compact(result: &SubmissionResult) -> Line {
    let code = match result.verdict {
        Verdict::Missing => "-",
        verdict => verdict.code().get(..3).unwrap_or(verdict.code()),
    };
    let is_marked = result.late.is_some() && code.len() < 3;
    Line::new(verdict_style(result.verdict), code).with(YELLOW, if is_marked { "*" } else { "" })
}

fn legend(class: &Class, form: Form, screen: &mut Screen) -> io::Result<()> {
    let entry = |(name, header): (&&str, String)| {
        Line::new(BOLD, &format!("{header:>2}"))
            .with(DIM, " = ")
            .with(PLAIN, name)
    };
    let renamed = class
        .problems
        .iter()
        .zip(headers(class, form))
        .filter(|(name, header)| *name != header);
    let entries: Vec<Line> = renamed.map(entry).collect();
    if !entries.is_empty() {
        let across =
            ((screen.width + 2) / (entries.iter().map(Line::width).max().unwrap_or(0) + 2)).max(1);
        let rows = entries.chunks(across).map(<[Line]>::to_vec).collect();
        columns(rows, &vec![Align::Left; across], 2)
            .into_iter()
            .try_for_each(|line| screen.line(line))?;
        screen.blank()?;
    }
    let totals: Vec<f64> = class.rows.iter().filter_map(Row::total).collect();
    let mut summary = format!(
        "{}, {}",
        count(class.rows.len(), "student"),
        count(class.problems.len(), "problem")
    );
    if !totals.is_empty() {
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        let percent = decimals(100.0 * mean / class.max_total().max(f64::MIN_POSITIVE), 0);
        summary += &format!(
            ", mean total {} ({percent}%)",
            out_of(Some(mean), class.max_total())
        );
    }
    screen.paragraph(PLAIN, &summary)?;

    let any =
        |holds: fn(&SubmissionResult) -> bool| class.rows.iter().flat_map(Row::results).any(holds);
    let notes = [
        (
            form == Form::Compact && any(|result| result.verdict == Verdict::Missing),
            "- is MISSING.",
        ),
        (
            form == Form::Compact && any(|result| result.verdict == Verdict::Partial),
            "PAR is PARTIAL.",
        ),
        (any(|result| result.late.is_some()), "* is late."),
        (
            totals.len() < class.rows.len(),
            "? is no total, because some of the work could not be graded.",
        ),
    ];
    let notes: Vec<&str> = notes
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|&(_, note)| note)
        .collect();
    if notes.is_empty() {
        Ok(())
    } else {
        screen.paragraph(DIM, &notes.join("  "))
    }
}
