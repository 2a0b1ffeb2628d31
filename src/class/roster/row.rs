//! Reads a student's names and ids from one row of a roster.

use super::cell::{cell_value, looks_like_id, participant_number};
use super::contents::looks_like_login;
use super::header::{ColumnKind, Header};
use super::times::{TimeCell, is_time};
use crate::class::owner::{Owner, Platform};
use crate::class::spelling::letters_of;
use crate::results::Gradebook;
use crate::text::is_one_of;

/// The name, as `letters_of` gives it, of the row in Canvas's export that is not a student.
const POINTS_POSSIBLE: &str = "pointspossible";
/// The first words of rows that sum up the rows above them.
const SUMMARY_WORDS: &str = "total totals grandtotal average mean median count";

#[derive(Clone, Debug, Default)]
pub struct RosterRow {
    /// The index into the gradebook's rows.
    pub index: usize,
    /// The student's names, with the one to show first.
    pub names: Vec<String>,
    /// The id that the platform's file names contain.
    pub id: Option<String>,
    /// Logins, student numbers and e-mail addresses.
    pub other_ids: Vec<String>,
    /// Values that look like ids, in columns whose titles are not known.
    pub untitled_ids: Vec<String>,
    pub team: Option<String>,
    pub submitted: Option<TimeCell>,
    /// The end of an extension that the platform granted.
    pub extension: Option<TimeCell>,
}

/// Reads the students from a roster that is stored in results or in a class.
pub fn rows_of(gradebook: &Gradebook) -> Vec<RosterRow> {
    let header = Header::find(&gradebook.rows);
    let parse = |(index, cells): (usize, &Vec<String>)| RosterRow::parse(cells, index, &header);
    gradebook
        .rows
        .iter()
        .enumerate()
        .filter_map(parse)
        .collect()
}

impl RosterRow {
    /// Returns `None` for a row that is not a student's.
    pub fn parse(cells: &[String], index: usize, header: &Header) -> Option<Self> {
        let mut words = cells.iter().map(|cell| letters_of(cell));
        let first_word = words.find(|word| !word.is_empty())?;
        if cells[0].starts_with("# ") {
            return None;
        }
        let mut row = if header.identifies_students() {
            Self::by_titles(cells, header)
        } else {
            Self::by_appearance(cells, header)
        };
        // `Mean` or `Count` beside an id or another name is a student's name.
        let is_alone = row
            .names
            .iter()
            .chain(row.ids())
            .all(|value| letters_of(value) == first_word);
        if header.row.is_some() && is_one_of(&first_word, SUMMARY_WORDS) && is_alone {
            return None;
        }
        row.team = header.cells(cells, ColumnKind::Team).next().map(Into::into);
        let name = row.names.first();
        if name.is_some_and(|name| letters_of(name) == POINTS_POSSIBLE) {
            return None;
        }
        // Canvas's row of points possible is in the teacher's language, indented, and has no id.
        let may_be_points = header.platform == Some(Platform::Canvas) && cells[0].starts_with("  ");
        let is_student = row.has_id() || (name.is_some() && !may_be_points);
        is_student.then_some(Self { index, ..row })
    }

    fn by_titles(cells: &[String], header: &Header) -> Self {
        let values = |column| header.cells(cells, column).map(String::from);
        let mut names: Vec<String> = values(ColumnKind::Name).collect();
        let mut name_parts: Vec<String> = values(ColumnKind::FirstName).take(1).collect();
        name_parts.extend(values(ColumnKind::LastName).take(1));
        if !name_parts.is_empty() {
            names.push(name_parts.join(" "));
        }
        // Under a single title, an unquoted `Quill, Ada` is still one name.
        if header.columns == [Some(ColumnKind::Name)]
            && !names.is_empty()
            && let Some(whole_name) = Self::by_appearance(cells, header).names.into_iter().next()
        {
            names = vec![whole_name];
        }
        let mut id = header.cells(cells, ColumnKind::Id).next();
        if header.platform == Some(Platform::Moodle) {
            id = id.and_then(participant_number).or(id);
        }
        Self {
            names,
            id: id.map(Into::into),
            other_ids: values(ColumnKind::OtherId).collect(),
            untitled_ids: values(ColumnKind::UntitledId).collect(),
            ..Self::default()
        }
    }

    /// Reads rows such as `Ada Quill`, `Quill, Ada`, `aq12` and `Ada Quill,1001,ada@example.org`.
    fn by_appearance(cells: &[String], header: &Header) -> Self {
        let mut row = Self::default();
        let is_capitalised = |value: &str| value.starts_with(|c: char| !c.is_ascii_lowercase());
        for (column, cell) in cells.iter().enumerate() {
            let value = cell_value(cell);
            let kind = header.columns.get(column).copied().flatten();
            let is_other_column = kind.is_some_and(|kind| !kind.identifies_student());
            if value.is_empty() || is_other_column || is_time(value) {
                continue;
            }
            if !looks_like_id(value) {
                let follows_name = row.names.first().is_some_and(|name| is_capitalised(name));
                if row.names.len() == 2 || (follows_name && looks_like_login(value)) {
                    row.untitled_ids.push(value.into());
                } else {
                    row.names.push(value.into());
                }
            } else if row.id.is_none() && value.bytes().all(|byte| byte.is_ascii_digit()) {
                row.id = Some(value.into());
            } else if row.id.as_deref() != Some(value) {
                row.other_ids.push(value.into());
            }
        }
        if row.names.len() == 2 {
            row.names.insert(0, row.names.join(", "));
        }
        row
    }

    /// The student's name or, in a list of ids, their id.
    pub fn label(&self) -> &str {
        let label = self.names.first().or(self.ids().next());
        label.map_or("", String::as_str)
    }

    /// The id that reports show.
    pub fn shown_id(&self) -> Option<&String> {
        let looks_right = |value: &&String| looks_like_id(value) || looks_like_login(value);
        let untitled = self.untitled_ids.iter().filter(looks_right);
        self.ids().chain(untitled).next()
    }

    /// The student as the roster knows them. `platform` is the one that exported it.
    pub fn owner(&self, platform: Option<Platform>) -> Owner {
        let others = self.names.iter().skip(1).chain(&self.other_ids);
        Owner {
            platform,
            id: self.ids().next().cloned(),
            other_names: others.cloned().collect(),
            ..Owner::named(self.label())
        }
    }

    /// The platform's id, followed by the other ids.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.id.iter().chain(&self.other_ids)
    }

    pub fn has_id(&self) -> bool {
        self.ids().next().is_some()
    }
}
