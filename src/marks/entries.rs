//! Reads what each row of `marks.csv` means. A row that is not understood is an error, never dropped.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, anyhow};

use super::scope::{Rubric, Scope};
use super::sheet::{Row, Sheet};
use crate::class::find_by_whole_names;
use crate::config::closest_match;
use crate::results::{ADJUST, Mark, OVERRIDE, SourceLine, SubmissionResult};
use crate::text::{abbreviated_list, name_key, shorten};

/// No course has larger points, and sums of these stay finite.
const MAX_POINTS: f64 = 1e9;
const MAX_QUOTED_CHARS: usize = 60;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Addressee {
    Student(String),
    Team(String),
}

pub struct Entry {
    /// The index of its row in the sheet.
    pub row: usize,
    pub mark: Mark,
    /// The digest of the source that was marked, or an empty text.
    pub source: String,
}

/// By problem, and then by whom they are for, in the order of their rows.
#[derive(Default)]
pub struct Entries(HashMap<String, HashMap<Addressee, Vec<Entry>>>);

impl Entries {
    pub fn read(sheet: &Sheet, scope: &Scope) -> Result<Self> {
        let names = Vec::from_iter(BTreeSet::from_iter(
            sheet.rows.iter().map(|row| sheet.cell(row, "student")),
        ));
        let found = find_by_whole_names(&names, scope.students.iter(), scope.gradebook.as_ref());
        let reader = RowReader {
            sheet,
            scope,
            students: names.into_iter().zip(found).collect(),
        };
        let mut entries = Self::default();
        for (index, row) in sheet.rows.iter().enumerate() {
            let error = |cause: String| anyhow!(sheet.error_at(row.line, &cause));
            let Some((problem, addressee, mark)) = reader.read(row).map_err(error)? else {
                continue;
            };
            let own = entries
                .0
                .entry(problem.into())
                .or_default()
                .entry(addressee)
                .or_default();
            let is_single = mark.points.is_some() && mark.item != ADJUST;
            let differs = |other: &&Entry| {
                other.mark.item == mark.item
                    && other.mark.points.is_some()
                    && other.mark.points != mark.points
            };
            if is_single && let Some(earlier) = own.iter().find(differs) {
                let line = sheet.rows[earlier.row].line;
                return Err(error(format!(
                    "line {line} gives other points for `{}`; remove one of the two",
                    mark.item
                )));
            }
            own.push(Entry {
                row: index,
                mark,
                source: sheet.cell(row, "source").into(),
            });
        }
        Ok(entries)
    }

    pub fn mention(&self, problem: &str) -> bool {
        self.0.contains_key(problem)
    }

    /// The entries that count for a result. For each item, the student's own take the place of the
    /// team's, and those of the ones that name `teammates`. All comments count.
    pub fn of_result(&self, result: &SubmissionResult, teammates: &[String]) -> Vec<&Entry> {
        let of = |addressee: Addressee| {
            self.0
                .get(&result.problem)
                .and_then(|own| own.get(&addressee))
                .into_iter()
                .flatten()
        };
        let mut entries = Vec::from_iter(of(Addressee::Student(result.student.clone())));
        let others = teammates.iter().filter(|name| **name != result.student);
        for more in [
            Vec::from_iter(
                result
                    .team
                    .iter()
                    .flat_map(|team| of(Addressee::Team(team.clone()))),
            ),
            Vec::from_iter(others.flat_map(|name| of(Addressee::Student(name.clone())))),
        ] {
            let marked = entries.iter().filter(|own| own.mark.points.is_some());
            let marked = BTreeSet::from_iter(marked.map(|own| own.mark.item.clone()));
            entries.extend(
                more.into_iter()
                    .filter(|own| !marked.contains(&own.mark.item)),
            );
        }
        entries.sort_by_key(|entry| entry.row);
        entries
    }

    /// Whether the entries for `item` name more than one student or team.
    pub fn have_several_addressees(&self, problem: &str, entries: &[&Entry]) -> bool {
        let lists = self.0.get(problem).into_iter().flat_map(HashMap::values);
        let has_one = |list: &&Vec<Entry>| {
            list.iter()
                .any(|own| entries.iter().any(|other| other.row == own.row))
        };
        entries.len() > 1 && lists.filter(has_one).count() > 1
    }
}

struct RowReader<'a> {
    sheet: &'a Sheet,
    scope: &'a Scope,
    /// The students whom each text in the `student` column fits.
    students: HashMap<&'a str, Vec<String>>,
}

impl<'a> RowReader<'a> {
    /// `None` for a row that is empty, or that is not for this run. An error is the cause.
    fn read(&self, row: &Row) -> Result<Option<(&'a str, Addressee, Mark)>, String> {
        let cell = |title| self.sheet.cell(row, title);
        let is_repeated_header = cell("item").eq_ignore_ascii_case("item")
            && cell("points").eq_ignore_ascii_case("points");
        if is_repeated_header || (cell("points").is_empty() && cell("comment").is_empty()) {
            return Ok(None);
        }
        let Some((problem, rubric)) = self.problem(cell("problem"))? else {
            return Ok(None);
        };
        let Some(addressee) = self.addressee(cell("student"))? else {
            return Ok(None);
        };
        let mut mark = read_item(cell("item"), cell("points"), rubric)?;
        mark.comment = Some(cell("comment").replace("\r\n", "\n")).filter(|own| !own.is_empty());
        mark.line = read_line(cell("line"))?;
        if mark.line.is_some() && !mark.item.is_empty() {
            return Err("only a comment can be on a line; leave `item` or `line` empty".into());
        }
        Ok(Some((problem, addressee, mark)))
    }

    fn problem(&self, text: &str) -> Result<Option<(&'a String, &'a Rubric)>, String> {
        let Scope {
            rubrics,
            other_problems,
            ..
        } = self.scope;
        let key = name_key(text);
        let is_only = text.is_empty() && rubrics.len() == 1 && other_problems.is_empty();
        let found = rubrics
            .iter()
            .find(|(name, _)| is_only || name_key(name) == key);
        if found.is_some() || other_problems.iter().any(|name| name_key(name) == key) {
            return Ok(found);
        }
        let names = Vec::from_iter(rubrics.keys().chain(other_problems).map(String::as_str));
        Err(format!(
            "there is no problem {}; there are: {}",
            quoted(text),
            abbreviated_list(&names, 20)
        ))
    }

    fn addressee(&self, text: &str) -> Result<Option<Addressee>, String> {
        let team = self
            .scope
            .teams
            .iter()
            .find(|own| name_key(own) == name_key(text));
        match (&self.students[text][..], team) {
            _ if text.is_empty() => Err("it names no student; fill in `student`".into()),
            ([only], _) => Ok(Some(Addressee::Student(only.clone()))),
            ([], Some(team)) => Ok(Some(Addressee::Team(team.clone()))),
            ([], None) if self.scope.is_partial => Ok(None),
            ([], None) => {
                let similar = closest_match(text, self.scope.students.keys().map(String::as_str));
                let advice = similar.map_or("use a name from `grader list`".into(), |own| {
                    format!("did you mean `{own}`?")
                });
                Err(format!(
                    "there is no student or team {}; {advice}",
                    quoted(text)
                ))
            }
            (several, _) => Err(format!(
                "{} fits {}; write one of those",
                quoted(text),
                several.join(" and ")
            )),
        }
    }
}

fn read_item(item: &str, points: &str, rubric: &Rubric) -> Result<Mark, String> {
    let names = Vec::from_iter(rubric.keys().map(String::as_str).chain([ADJUST, OVERRIDE]));
    let listed = names.join(", ");
    let name = names.iter().find(|name| name_key(name) == name_key(item));
    let points = read_points(points)?;
    let name = match name {
        Some(name) => *name,
        None if !item.is_empty() => {
            return Err(format!(
                "there is no item {}; there are: {listed}",
                quoted(item)
            ));
        }
        None if points.is_some() => {
            return Err(format!("it has points but no item; write one of: {listed}"));
        }
        None => "",
    };
    let max_points = rubric.get(name).copied();
    match (points, max_points) {
        (Some(points), Some(max)) if points > max => Err(format!(
            "{points} is more than the {max} points of `{name}`; give any bonus as `{ADJUST}`"
        )),
        (Some(points), _) if points < 0.0 && name != ADJUST => Err(format!(
            "`{name}` cannot be negative; take points off with `{ADJUST}`"
        )),
        _ => Ok(Mark {
            item: name.into(),
            points,
            max_points,
            ..Mark::default()
        }),
    }
}

fn read_points(text: &str) -> Result<Option<f64>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    // The comma in `1,000` may or may not be a decimal mark.
    let is_ambiguous = text.split_once(',').is_some_and(|(whole, rest)| {
        rest.len() == 3 && !whole.trim_start_matches('-').starts_with('0')
    });
    let number = text.replace(',', ".").replace('\u{2212}', "-").parse().ok();
    match number.filter(|own: &f64| own.abs() <= MAX_POINTS && !is_ambiguous) {
        None => Err(format!(
            "{} is not a number of points; write one such as 12.5",
            quoted(text)
        )),
        number => Ok(number),
    }
}

fn read_line(text: &str) -> Result<Option<SourceLine>, String> {
    let (file, number) = text.rsplit_once(':').unwrap_or(("", text));
    match number.trim().parse() {
        _ if text.is_empty() => Ok(None),
        Ok(number @ 1..) => Ok(Some(SourceLine {
            file: file.into(),
            number,
        })),
        _ => Err(format!(
            "{} is not a line; write one such as sum.py:12",
            quoted(text)
        )),
    }
}

fn quoted(text: &str) -> String {
    format!("`{}`", shorten(text, MAX_QUOTED_CHARS))
}
