//! Finds a roster's header row, and what each column holds.

use super::cell::{cell_value, is_filled, looks_like_id, participant_number};
use super::contents::{Contents, looks_like_login};
use crate::class::owner::Platform;
use crate::class::spelling::letters_of;
use crate::text::is_one_of;

// The titles of each kind of column, in lower case and without accents, spaces or punctuation.
const NAME_TITLES: &str = "student students name names fullname studentname displayname learner \
    vollstandigername nomcomplet nombrecompleto nomecompleto volledigenaam 姓名 氏名 이름 фио";
const FIRST_NAME_TITLES: &str =
    "firstname first givenname forename vorname prenom nombre nome voornaam имя";
const LAST_NAME_TITLES: &str = "lastname last surname familyname nachname nom nomdefamille \
    apellido apellidos cognome sobrenome achternaam фамилия";
const ID_TITLES: &str = "id identifier userid canvasid canvasuserid identifiant identificador";
const OTHER_ID_TITLES: &str = "sisuserid sisloginid sid studentid studentnumber studentno \
    idnumber orgdefinedid username user login loginid netid github githubusername \
    rosteridentifier email emailaddress mail emailadresse matrikelnummer 学号";
const SUBMITTED_TITLES: &str = "submitted submittedat submissiontime submissiontimestamp lastmodifiedsubmission \
    zuletztgeandertabgabe dernieremodificationtravailremis ultimamodificacionentrega";
const TEAM_TITLES: &str =
    "team group groups teamname groupname gruppe groupe equipe grupo equipo gruppo groep";
const STATUS_TITLES: &str = "status statut estado stato stan";
/// Titles that say nothing about a student, but show that a row is the header.
const OTHER_TITLES: &str = "section grade score points total";
/// Maximum number of rows from which a column's contents are recognised.
const MAX_SAMPLED_ROWS: usize = 200;
/// Maximum number of filled rows that are searched for the header.
const MAX_SEARCHED_ROWS: usize = 30;
/// Maximum number of filled rows that are searched for a header with only one known title.
const MAX_SEARCHED_ROWS_FOR_ONE_TITLE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    Name,
    FirstName,
    LastName,
    /// The id that the platform's file names contain.
    Id,
    /// A login, a student number or an e-mail address.
    OtherId,
    /// The time of submission.
    Submitted,
    Team,
    /// Moodle's status of the submission, which tells of an extension.
    Status,
    /// Values that look like ids, under a title that is not known.
    UntitledId,
    /// The only column of times, under a title that is not known.
    UntitledTime,
}

impl ColumnKind {
    fn titled(title: &str) -> Option<Self> {
        let letters = letters_of(title);
        let columns = [
            (Self::Name, NAME_TITLES),
            (Self::FirstName, FIRST_NAME_TITLES),
            (Self::LastName, LAST_NAME_TITLES),
            (Self::Id, ID_TITLES),
            (Self::OtherId, OTHER_ID_TITLES),
            (Self::Submitted, SUBMITTED_TITLES),
            (Self::Team, TEAM_TITLES),
            (Self::Status, STATUS_TITLES),
        ];
        let (column, _) = columns.iter().find(|(_, own)| is_one_of(&letters, own))?;
        Some(*column)
    }

    pub fn identifies_student(self) -> bool {
        use ColumnKind::{FirstName, Id, LastName, Name, OtherId};
        matches!(self, Name | FirstName | LastName | Id | OtherId)
    }
}

#[derive(Default)]
pub struct Header {
    /// The index of the header row, if the roster has one.
    pub row: Option<usize>,
    /// The platform that exported the roster, if that can be seen.
    pub platform: Option<Platform>,
    /// What each column holds, where that is known.
    pub columns: Vec<Option<ColumnKind>>,
}

impl Header {
    pub fn find(rows: &[Vec<String>]) -> Self {
        let has_content = |&index: &usize| rows[index].iter().any(|cell| is_filled(cell));
        let filled: Vec<usize> = (0..rows.len()).filter(has_content).collect();
        let found = titled_row(rows, &filled).or_else(|| foreign_header_row(rows, &filled));
        let Some(row) = found else {
            let width = rows.iter().map(Vec::len).max().unwrap_or(0);
            let mut header = Self {
                columns: vec![None; width],
                ..Self::default()
            };
            header.recognise_contents(&[], rows);
            return header;
        };
        let titles = &rows[row];
        let mut header = Self {
            row: Some(row),
            platform: is_from_canvas(titles).then_some(Platform::Canvas),
            columns: titles
                .iter()
                .map(|title| ColumnKind::titled(title))
                .collect(),
        };
        header.detect_moodle(titles, &rows[row + 1..]);
        // In German, `Name` beside `Vorname` is the last name.
        if header.has(ColumnKind::FirstName) && !header.has(ColumnKind::LastName) {
            for column in header.columns.iter_mut().flatten() {
                if *column == ColumnKind::Name {
                    *column = ColumnKind::LastName;
                }
            }
        }
        header.detect_github_classroom(titles, &rows[row + 1..]);
        header.recognise_contents(titles, &rows[row + 1..]);
        header
    }

    pub fn has(&self, column: ColumnKind) -> bool {
        self.columns.contains(&Some(column))
    }

    /// Whether some title shows where the students' names or ids are.
    pub fn identifies_students(&self) -> bool {
        let mut known = self.columns.iter().flatten();
        known.any(|column| column.identifies_student())
    }

    /// In GitHub Classroom's roster, `identifier` is whatever the teacher calls the student.
    fn detect_github_classroom(&mut self, titles: &[String], body: &[Vec<String>]) {
        let position = |wanted: &str| titles.iter().position(|title| letters_of(title) == wanted);
        if let (Some(index), Some(_)) = (position("identifier"), position("githubusername")) {
            let are_names = Contents::of(body, index).are_names();
            self.columns[index] = Some(if are_names {
                ColumnKind::Name
            } else {
                ColumnKind::OtherId
            });
        }
    }

    /// Fills in the columns that no title explains. A platform's export has none that matter.
    fn recognise_contents(&mut self, titles: &[String], body: &[Vec<String>]) {
        if self.platform.is_some() {
            return;
        }
        let sample = &body[..body.len().min(MAX_SAMPLED_ROWS)];
        let has_titles = self.identifies_students();
        let mut times = Vec::new();
        for index in 0..self.columns.len() {
            let title = titles.get(index).map(|title| letters_of(title));
            let is_other = title.is_some_and(|title| is_one_of(&title, OTHER_TITLES));
            if self.columns[index].is_some() || is_other {
                continue;
            }
            let contents = Contents::of(sample, index);
            let has_names = self.has(ColumnKind::Name) || self.has(ColumnKind::LastName);
            if contents.are_times() {
                times.push(index);
            } else if has_titles && !has_names && contents.are_names() {
                self.columns[index] = Some(self.name_column(index, sample));
            } else if has_titles && contents.are_ids() {
                self.columns[index] = Some(ColumnKind::UntitledId);
            }
        }
        if let ([index], false) = (&times[..], self.has(ColumnKind::Submitted)) {
            self.columns[*index] = Some(ColumnKind::UntitledTime);
        }
    }

    /// Two columns of names side by side are the parts of one name, in either order.
    fn name_column(&self, index: usize, body: &[Vec<String>]) -> ColumnKind {
        let is_next_free = self.columns.get(index + 1) == Some(&None);
        let has_spaces = |row: &Vec<String>| row.get(index).is_some_and(|cell| cell.contains(' '));
        if self.has(ColumnKind::FirstName) {
            ColumnKind::LastName
        } else if is_next_free
            && !body.iter().all(has_spaces)
            && Contents::of(body, index + 1).are_names()
        {
            ColumnKind::FirstName
        } else {
            ColumnKind::Name
        }
    }

    /// Moodle's titles may be in any language, so its export is known by a column of participants.
    /// The names are in the next column, unless marking is blind.
    fn detect_moodle(&mut self, titles: &[String], body: &[Vec<String>]) {
        let titled_id = self.columns.iter().position(|&c| c == Some(ColumnKind::Id));
        let first_filled = titles.iter().position(|title| is_filled(title));
        let index = titled_id.or(first_filled).unwrap_or(0);
        if titled_id.is_none() && (self.columns[index].is_some() || self.columns.len() <= 3) {
            return;
        }
        let ids = body.iter().filter_map(|row| row.get(index));
        let ids = ids.map(|id| cell_value(id)).filter(|id| !id.is_empty());
        if ids.clone().filter_map(participant_number).count() * 2 <= ids.count() {
            return;
        }
        self.platform = Some(Platform::Moodle);
        self.columns[index] = Some(ColumnKind::Id);
        // Under blind marking the next columns are the status, the grade and its maximum.
        let [next, grade, maximum] = [1, 2, 3].map(|offset| Contents::of(body, index + offset));
        let is_blind = !next.are_names() && !grade.has_words() && maximum.are_numbers();
        if !self.has(ColumnKind::Name) && !is_blind && self.columns.get(index + 1) == Some(&None) {
            self.columns[index + 1] = Some(ColumnKind::Name);
        }
    }

    /// The values in `row` that are in columns of the `wanted` kind and are not blank.
    pub fn cells<'r>(
        &self,
        row: &'r [String],
        wanted: ColumnKind,
    ) -> impl Iterator<Item = &'r str> {
        row.iter()
            .zip(&self.columns)
            .filter(move |(_, column)| **column == Some(wanted))
            .map(|(cell, _)| cell_value(cell))
            .filter(|value| !matches!(*value, "" | "-"))
    }
}

/// The number of known titles in a row. `OTHER_TITLES` count only beside a title that is about
/// students.
pub fn count_titles(row: &[String]) -> usize {
    let columns: Vec<ColumnKind> = row
        .iter()
        .filter_map(|cell| ColumnKind::titled(cell))
        .collect();
    let known = columns.len();
    if columns
        .iter()
        .all(|own| matches!(own, ColumnKind::Team | ColumnKind::Status))
    {
        return 0;
    }
    let is_other_title = |cell: &&String| is_one_of(&letters_of(cell), OTHER_TITLES);
    known + row.iter().filter(is_other_title).count()
}

fn is_from_canvas(titles: &[String]) -> bool {
    let has = |title: &str| titles.iter().any(|cell| letters_of(cell) == title);
    let is_gradebook = has("student") && has("id") && (has("section") || has("sisloginid"));
    let mut ids = titles
        .iter()
        .filter(|title| ColumnKind::titled(title) == Some(ColumnKind::Id));
    let is_group_export = ids
        .next()
        .is_some_and(|title| letters_of(title) == "canvasuserid");
    is_gradebook || is_group_export
}

/// The first of the `filled` rows that has the most known titles, if it is a header.
fn titled_row(rows: &[Vec<String>], filled: &[usize]) -> Option<usize> {
    let searched = filled.iter().copied().take(MAX_SEARCHED_ROWS);
    let best = searched.rev().max_by_key(|&row| count_titles(&rows[row]))?;
    let title_count = count_titles(&rows[best]);
    if title_count != 1 || filled.len() == 1 {
        return (title_count > 0).then_some(best);
    }
    // A single known word may be a student's name or role rather than a title.
    let has_other_titles = |&row: &usize| count_titles(&rows[row]) > 0 && rows[row] != rows[best];
    let mut top_rows = filled.iter().take(MAX_SEARCHED_ROWS_FOR_ONE_TITLE);
    let is_above_students = top_rows.any(|&row| row == best) && filled.last() != Some(&best);
    (is_above_students && !filled.iter().any(has_other_titles)).then_some(best)
}

/// A first row without ids, above a column in which every other row has an id or a login, is a
/// header in a language whose titles are not known.
fn foreign_header_row(rows: &[Vec<String>], filled: &[usize]) -> Option<usize> {
    let (&first, rest) = filled.split_first()?;
    let has_id = |row: usize, column: usize| {
        let value = rows[row].get(column).map(|cell| cell_value(cell));
        value.is_some_and(|value| looks_like_id(value) || participant_number(value).is_some())
    };
    let is_id_title = |column: usize| {
        is_filled(&rows[first][column]) && rest.iter().all(|&row| has_id(row, column))
    };
    let width = rows[first].len();
    let is_login = |row: usize, column: usize| {
        let cell = rows[row].get(column);
        cell.is_some_and(|cell| looks_like_login(cell_value(cell)))
    };
    let is_login_title = |column: usize| {
        let is_title = rows[first][column].starts_with(char::is_uppercase);
        is_title && rest.len() > 1 && rest.iter().all(|&row| is_login(row, column))
    };
    if width < 2 || rest.is_empty() || (0..width).any(|column| has_id(first, column)) {
        return None;
    }
    let is_header = (0..width).any(|column| is_id_title(column) || is_login_title(column));
    is_header.then_some(first)
}
