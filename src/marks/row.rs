//! Reads one row of `marks.csv`. An error is the cause with its remedy, to which the caller adds the line.

use std::collections::{BTreeSet, HashMap};

use super::scope::{Rubric, Scope};
use super::sheet::{Row, Sheet};
use crate::class::find_by_whole_names;
use crate::config::closest_match;
use crate::results::{ADJUST, Mark, OVERRIDE, SourceLine};
use crate::text::{abbreviated_list, is_one_of, name_key, shorten};

/// No course has larger points, and sums of these stay finite.
const MAX_POINTS: f64 = 1e9;
const MAX_QUOTED_CHARS: usize = 60;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Addressee {
    /// The mark counts for any teammates too.
    Student(String),
    StudentAlone(String),
    Team(String),
}

pub enum RowMeaning<'a> {
    /// The row is empty, or is for a problem that is not selected.
    Nothing,
    /// Its student may be in another part of the class.
    UnknownStudent,
    Mark {
        problem: &'a str,
        addressee: Addressee,
        mark: Mark,
    },
}

pub struct RowReader<'a> {
    sheet: &'a Sheet,
    scope: &'a Scope,
    /// The students whom each text in the `student` column fits.
    students: HashMap<&'a str, Vec<String>>,
    /// These two are by name key.
    teams: HashMap<String, &'a String>,
    problems: HashMap<String, &'a String>,
}

impl<'a> RowReader<'a> {
    pub fn new(sheet: &'a Sheet, scope: &'a Scope) -> Self {
        let names = Vec::from_iter(BTreeSet::from_iter(
            sheet.rows.iter().map(|row| sheet.cell(row, "student")),
        ));
        let found = find_by_whole_names(&names, scope.students.iter(), scope.gradebook.as_ref());
        let with_key = |name: &'a String| (name_key(name), name);
        Self {
            sheet,
            scope,
            students: names.into_iter().zip(found).collect(),
            teams: scope.teams.names().map(with_key).collect(),
            problems: scope
                .other_problems
                .iter()
                .chain(scope.rubrics.keys())
                .map(with_key)
                .collect(),
        }
    }

    pub fn read(&self, row: &Row) -> Result<RowMeaning<'a>, String> {
        let cell = |title| self.sheet.cell(row, title);
        let is_repeated_header =
            is_one_of(cell("item"), "item") && is_one_of(cell("points"), "points");
        if is_repeated_header || (cell("points").is_empty() && cell("comment").is_empty()) {
            return Ok(RowMeaning::Nothing);
        }
        let problem = self.problem(cell("problem"))?;
        let Some(rubric) = self.scope.rubrics.get(problem) else {
            return Ok(RowMeaning::Nothing);
        };
        let addressee = match self.addressee(cell("student"))? {
            None => return Ok(RowMeaning::UnknownStudent),
            Some(Addressee::Student(name)) if read_flag(cell("alone"))? => {
                Addressee::StudentAlone(name)
            }
            Some(addressee) => addressee,
        };
        let mut mark = read_item(cell("item"), cell("points"), rubric, self.scope.is_saved)?;
        mark.comment = Some(cell("comment").replace("\r\n", "\n")).filter(|text| !text.is_empty());
        mark.line = read_line(cell("line"))?;
        if mark.line.is_some() && !mark.item.is_empty() {
            return Err("only a comment can be on a line; leave `item` or `line` empty".into());
        }
        Ok(RowMeaning::Mark {
            problem,
            addressee,
            mark,
        })
    }

    fn problem(&self, text: &str) -> Result<&'a String, String> {
        let only = self
            .problems
            .values()
            .next()
            .filter(|_| text.is_empty() && self.problems.len() == 1);
        self.problems
            .get(&name_key(text))
            .or(only)
            .copied()
            .ok_or_else(|| {
                let names = BTreeSet::from_iter(self.problems.values().map(|name| name.as_str()));
                let names = abbreviated_list(&Vec::from_iter(names), 20);
                match text {
                    "" => format!("it names no problem; write one of: {names}"),
                    _ => format!("there is no problem {}; there are: {names}", quoted(text)),
                }
            })
    }

    fn addressee(&self, text: &str) -> Result<Option<Addressee>, String> {
        match (&self.students[text][..], self.teams.get(&name_key(text))) {
            _ if text.is_empty() => Err("it names no student; fill in `student`".into()),
            ([only], _) => Ok(Some(Addressee::Student(only.clone()))),
            ([], Some(&team)) => Ok(Some(Addressee::Team(team.clone()))),
            ([], None) if self.scope.is_partial => Ok(None),
            ([], None) => {
                let similar = closest_match(text, self.scope.students.keys().map(String::as_str));
                let advice = similar.map_or("use a name from `grader list`".into(), |name| {
                    format!("did you mean `{name}`?")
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

fn read_flag(text: &str) -> Result<bool, String> {
    match is_one_of(text, "yes y true x 1") {
        false if !text.is_empty() && !is_one_of(text, "no n false 0") => Err(format!(
            "write yes or no under `alone`, and not {}",
            quoted(text)
        )),
        is_set => Ok(is_set),
    }
}

fn read_item(item: &str, points: &str, rubric: &Rubric, is_saved: bool) -> Result<Mark, String> {
    let names = Vec::from_iter(rubric.keys().map(String::as_str).chain([ADJUST, OVERRIDE]));
    let listed = names.join(", ");
    let name = names.iter().find(|name| name_key(name) == name_key(item));
    let points = read_points(points)?;
    let name = match name {
        Some(name) => *name,
        None if !item.is_empty() && is_saved => {
            return Err(format!(
                "these results were saved without the item {}, and have only: {listed}; if you \
                 have added it to [rubric] since, run `grader run` again",
                quoted(item)
            ));
        }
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
