//! Draws the class grid, with students down and problems across, in the most detailed layout that
//! fits the screen.

use crate::report::class_grid::{ClassGrid, StudentRow};
use crate::report::terminal::style::{ALARM, BOLD, DIM, PLAIN, YELLOW, verdict_style};
use crate::report::terminal::{Align, COLUMN_GAP, Line, Screen, align_columns, short_names};
use crate::report::wording::{count, out_of, points, rounded};
use crate::results::{SubmissionResult, Verdict};

/// The titles are repeated after this many students.
const ROWS_PER_PAGE: usize = 50;
/// Students' names are cut to this many columns before a less detailed layout is chosen.
const PREFERRED_NAME_WIDTH: usize = 16;
/// Students' names are cut to this many columns before the grid is split.
const NARROW_NAME_WIDTH: usize = 12;
/// Students' names are never cut to fewer columns than this.
const MIN_NAME_WIDTH: usize = 6;

/// How the problems' columns are drawn.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// A cell has the verdict and the score, under the problem's name cut to this many columns.
    Named(usize),
    /// A cell has the verdict and the score, under the problem's number.
    Numbered,
    /// A cell has at most three letters of the verdict, under the problem's number.
    Compact,
}

/// The layouts that are tried before `Compact`, with the most detailed first.
const DETAILED_LAYOUTS: [Layout; 4] = [
    Layout::Named(usize::MAX),
    Layout::Named(14),
    Layout::Named(9),
    Layout::Numbered,
];

impl Layout {
    /// The number of spaces between two columns.
    fn gap(self) -> usize {
        match self {
            Self::Named(usize::MAX) => 3,
            Self::Named(_) | Self::Numbered => 2,
            Self::Compact => 1,
        }
    }
}

struct Column {
    /// The title, then a cell for each student, then the footer.
    lines: Vec<Line>,
    width: usize,
}

impl Column {
    fn new(title: &str, cells: impl Iterator<Item = Line>, footer: &str) -> Self {
        let mut lines = vec![Line::new(BOLD, title)];
        lines.extend(cells);
        lines.push(Line::new(DIM, footer));
        let width = lines.iter().map(Line::width).max().unwrap_or(0);
        Self { lines, width }
    }
}

pub fn draw(class: &ClassGrid, screen: &mut Screen) {
    let totals = total_column(class);
    let full_name_width = name_column(class, usize::MAX).width;
    let screen_width = screen.width;
    let width_left_for_names = |problems: &[Column], layout: Layout| {
        let columns = problems.iter().chain([&totals]);
        let used: usize = columns.map(|column| column.width + layout.gap()).sum();
        screen_width.saturating_sub(used)
    };

    let fits = |&layout: &Layout| {
        let left = width_left_for_names(&problem_columns(class, layout), layout);
        left >= full_name_width.min(PREFERRED_NAME_WIDTH)
    };
    let fitting = DETAILED_LAYOUTS.into_iter().find(fits);
    let layout = fitting.unwrap_or(Layout::Compact);

    // Problems that do not fit even in this layout continue in further grids.
    let problems = problem_columns(class, layout);
    let parts = split_to_fit(&problems, |part| {
        width_left_for_names(part, layout) >= full_name_width.min(NARROW_NAME_WIDTH)
    });
    let name_widths = parts.iter().map(|part| width_left_for_names(part, layout));
    let names = name_column(class, name_widths.min().unwrap_or(0).max(MIN_NAME_WIDTH));
    for part in parts {
        let columns: Vec<&Column> = [&names].into_iter().chain(part).chain([&totals]).collect();
        draw_columns(&columns, layout.gap(), screen);
        screen.blank_line();
    }
    draw_problem_legend(class, layout, screen);
    draw_summary(class, screen);
    draw_symbol_legend(class, layout, screen);
}

/// Splits the columns into runs that are as long as `fits` allows, and have at least one column.
fn split_to_fit(mut columns: &[Column], fits: impl Fn(&[Column]) -> bool) -> Vec<&[Column]> {
    let mut parts = Vec::new();
    while !columns.is_empty() {
        let mut length = 1;
        while length < columns.len() && fits(&columns[..=length]) {
            length += 1;
        }
        parts.push(&columns[..length]);
        columns = &columns[length..];
    }
    parts
}

/// Draws the columns side by side. The last holds the totals, and is aligned right.
fn draw_columns(columns: &[&Column], gap: usize, screen: &mut Screen) {
    let mut rows = vec![Vec::new(); columns[0].lines.len()];
    for column in columns {
        for (row, cell) in rows.iter_mut().zip(&column.lines) {
            row.push(cell.clone());
        }
    }
    let mut aligns = vec![Align::Left; columns.len() - 1];
    aligns.push(Align::Right);
    let [titles, students @ .., footer] = &align_columns(rows, &aligns, gap)[..] else {
        return;
    };
    for (index, student) in students.iter().enumerate() {
        if index % ROWS_PER_PAGE == 0 {
            if index > 0 {
                screen.blank_line();
            }
            screen.underlined(titles.clone());
        }
        screen.line(student.clone());
    }
    screen.rule(titles.width());
    screen.line(footer.clone());
}

fn name_column(class: &ClassGrid, width: usize) -> Column {
    let names = short_names(&class.students(), width);
    Column::new("Student", names.iter().map(Line::plain), "Accepted")
}

fn total_column(class: &ClassGrid) -> Column {
    let cell = |row: &StudentRow| match row.total() {
        Some(total) => Line::new(BOLD, points(total)),
        None => Line::new(ALARM, "?"),
    };
    Column::new("Total", class.rows.iter().map(cell), "")
}

fn problem_titles(class: &ClassGrid, layout: Layout) -> Vec<String> {
    if let Layout::Named(width) = layout {
        return short_names(&class.problems, width);
    }
    let numbers = 1..=class.problems.len();
    numbers.map(|number| number.to_string()).collect()
}

fn problem_columns(class: &ClassGrid, layout: Layout) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, title) in problem_titles(class, layout).iter().enumerate() {
        let results: Vec<&SubmissionResult> = class.column(index).collect();
        let is_accepted = |result: &&SubmissionResult| result.verdict == Verdict::Ac;
        let mut footer = class.column(index).filter(is_accepted).count().to_string();
        if layout != Layout::Compact {
            footer += &format!("/{}", results.len());
        }
        let widths = CellWidths::new(&results);
        let cells = class.rows.iter().map(|row| match row.cells[index] {
            None => Line::default(),
            Some(result) if layout == Layout::Compact => compact_cell(result),
            Some(result) => detailed_cell(result, &widths),
        });
        columns.push(Column::new(title, cells, &footer));
    }
    columns
}

/// The widths that line up the verdicts and the scores within one problem's column.
#[derive(Default)]
struct CellWidths {
    verdict: usize,
    score: usize,
}

impl CellWidths {
    fn new(results: &[&SubmissionResult]) -> Self {
        let mut widths = Self::default();
        for result in results {
            if let Some(score) = shown_score(result) {
                widths.verdict = widths.verdict.max(result.verdict.code().len());
                widths.score = widths.score.max(score.len());
            }
        }
        widths
    }
}

fn shown_score(result: &SubmissionResult) -> Option<String> {
    match result.verdict {
        Verdict::Missing => None,
        _ => result.score_unless_judge_error().map(points),
    }
}

fn detailed_cell(result: &SubmissionResult, widths: &CellWidths) -> Line {
    let Some(score) = shown_score(result) else {
        return Line::verdict(result.verdict).with(YELLOW, symbols(result));
    };
    Line::verdict(result.verdict)
        .padded(widths.verdict + 1, Align::Left)
        .append(Line::plain(score).padded(widths.score, Align::Right))
        .with(YELLOW, symbols(result))
}

/// `!` if the result is marked for review, and `*` if the work is late and has a score.
fn symbols(result: &SubmissionResult) -> &'static str {
    let is_late = result.late.is_some() && shown_score(result).is_some();
    match (result.review.is_empty(), is_late) {
        (true, false) => "",
        (true, true) => "*",
        (false, false) => "!",
        (false, true) => "!*",
    }
}

fn compact_cell(result: &SubmissionResult) -> Line {
    const WIDTH: usize = 3;
    let code = match result.verdict {
        Verdict::Missing => "-",
        verdict => verdict.code().get(..WIDTH).unwrap_or(verdict.code()),
    };
    let symbol = match (result.review.is_empty(), &result.late) {
        (false, _) => "!",
        (true, Some(_)) if code.len() < WIDTH => "*",
        _ => "",
    };
    Line::new(verdict_style(result.verdict), code).with(YELLOW, symbol)
}

/// Says which problem each shortened or numbered title stands for.
fn draw_problem_legend(class: &ClassGrid, layout: Layout, screen: &mut Screen) {
    let mut entries = Vec::new();
    for (&name, title) in class.problems.iter().zip(problem_titles(class, layout)) {
        if name != title {
            let title = Line::new(BOLD, format!("{title:>2}"));
            entries.push(title.with(DIM, " = ").with(PLAIN, name));
        }
    }
    let Some(widest) = entries.iter().map(Line::width).max() else {
        return;
    };
    let per_row = ((screen.width + COLUMN_GAP) / (widest + COLUMN_GAP)).max(1);
    let rows = entries.chunks(per_row).map(<[Line]>::to_vec).collect();
    for line in align_columns(rows, &vec![Align::Left; per_row], COLUMN_GAP) {
        screen.line(line);
    }
    screen.blank_line();
}

fn draw_summary(class: &ClassGrid, screen: &mut Screen) {
    let students = count(class.rows.len(), "student");
    let mut summary = format!("{students}, {}", count(class.problems.len(), "problem"));
    let totals = class.totals();
    if !totals.is_empty() {
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        let max_total = class.max_total();
        let percent = rounded(100.0 * mean / max_total.max(f64::MIN_POSITIVE), 0);
        let mean = out_of(Some(mean), max_total);
        summary += &format!(", mean total {mean} ({percent}%)");
    }
    screen.paragraph(PLAIN, summary);
}

/// Explains the symbols and abbreviations that occur in the grid.
fn draw_symbol_legend(class: &ClassGrid, layout: Layout, screen: &mut Screen) {
    let has_verdict = |verdict| class.results().any(|result| result.verdict == verdict);
    let mut notes = Vec::new();
    if layout == Layout::Compact && has_verdict(Verdict::Missing) {
        notes.push("- is MISSING.");
    }
    if layout == Layout::Compact && has_verdict(Verdict::Partial) {
        notes.push("PAR is PARTIAL.");
    }
    if class.results().any(|result| result.late.is_some()) {
        notes.push("* is late.");
    }
    if class.results().any(|result| !result.review.is_empty()) {
        notes.push("! is marked for review.");
    }
    if class.rows.iter().any(|row| row.total().is_none()) {
        notes.push("? is no total, because some of the work could not be graded.");
    }
    if !notes.is_empty() {
        screen.paragraph(DIM, notes.join("  "));
    }
}
