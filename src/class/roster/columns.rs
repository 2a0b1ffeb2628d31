//! Finds a roster's header, and what each column holds.

use super::Entry;
use crate::class::naming::is_one_of;
use crate::class::platform::Platform;
use crate::class::spelling::words_of;

/// Titles without letter case, accents, spaces or punctuation.
const TITLES: [(Column, &str); 6] = [
    (
        Column::Name,
        "student students name names fullname studentname displayname learner vollstandigername \
        nomcomplet nombrecompleto nomecompleto volledigenaam 姓名 氏名 이름 фио",
    ),
    (
        Column::FirstName,
        "firstname first givenname forename vorname prenom nombre nome voornaam имя",
    ),
    (
        Column::LastName,
        "lastname last surname familyname nachname nom nomdefamille apellido apellidos cognome \
        sobrenome achternaam фамилия",
    ),
    (
        Column::Id,
        "id identifier userid canvasid canvasuserid identifiant identificador",
    ),
    (
        Column::OtherId,
        "sisuserid sisloginid sid studentid studentnumber studentno idnumber orgdefinedid username user \
        login loginid netid github githubusername rosteridentifier email emailaddress mail emailadresse \
        matrikelnummer 学号",
    ),
    (
        Column::Submitted,
        "submitted submittedat submissiontime submissiontimestamp lastmodifiedsubmission",
    ),
];
/// Titles that say nothing of a student, but show that a row is the header.
const OTHER_TITLES: &str = "section grade status group score points total";
/// Canvas's rows that are no students.
const NOT_STUDENTS: &str = "pointspossible studenttest";
const SUMMARY_ROWS: &str = "total totals grandtotal average mean median count";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Name,
    FirstName,
    LastName,
    Id,
    OtherId,
    Submitted,
}

#[derive(Default)]
pub struct Columns {
    pub header_row: Option<usize>,
    pub platform: Option<Platform>,
    /// Empty where there are no known titles. Each cell is then judged by its looks.
    kinds: Vec<Option<Column>>,
}

fn letters_of(cell: &str) -> String {
    words_of(cell, true).concat()
}

fn column_titled(title: &str) -> Option<Column> {
    let letters = letters_of(title);
    TITLES
        .iter()
        .find(|(_, titles)| is_one_of(&letters, titles))
        .map(|&(column, _)| column)
}

pub fn titles_in(row: &[String]) -> usize {
    let known = row
        .iter()
        .filter(|cell| column_titled(cell).is_some())
        .count();
    known
        + row
            .iter()
            .filter(|cell| known > 0 && is_one_of(&letters_of(cell), OTHER_TITLES))
            .count()
}

/// A cell without what spreadsheets and platforms put round an id: `="007"`, `'007`, `#007`.
fn bare(cell: &str) -> &str {
    let cell = cell.trim().trim_start_matches('\u{feff}');
    let quoted = cell
        .trim_start_matches('=')
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    quoted
        .unwrap_or(cell)
        .trim_start_matches(['\'', '#'])
        .trim()
}

fn looks_like_id(cell: &str) -> bool {
    !cell.contains(' ') && cell.contains(|letter: char| letter == '@' || letter.is_ascii_digit())
}

/// The number in Moodle's `Participant 123`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_word = word.chars().count() >= 8 || word.ends_with(' ') || !word.is_ascii();
    (is_word && word.len() < cell.len() && !word.contains(char::is_numeric))
        .then(|| &cell[word.len()..])
}

impl Columns {
    pub fn find(rows: &[Vec<String>]) -> Self {
        let filled: Vec<usize> = (0..rows.len())
            .filter(|&at| rows[at].iter().any(|cell| !bare(cell).is_empty()))
            .collect();
        let titled = filled
            .iter()
            .copied()
            .take(30)
            .rev()
            .max_by_key(|&at| titles_in(&rows[at]));
        let is_header = |&at: &usize| match titles_in(&rows[at]) {
            0 => false,
            // One word may be a student's name or role rather than a title.
            1 => {
                let is_alone = filled
                    .iter()
                    .all(|&other| titles_in(&rows[other]) == 0 || rows[other] == rows[at]);
                is_alone
                    && filled.iter().take(4).any(|&near| near == at)
                    && filled.last() != Some(&at)
                    || filled.len() == 1
            }
            _ => true,
        };
        let header_row = titled
            .filter(is_header)
            .or_else(|| untitled_header(rows, &filled));
        let Some(header) = header_row else {
            return Self::default();
        };
        let mut kinds: Vec<_> = rows[header]
            .iter()
            .map(|title| column_titled(title))
            .collect();
        let has_title = |title: &str| rows[header].iter().any(|cell| letters_of(cell) == title);
        let is_canvas = has_title("student")
            && has_title("id")
            && (has_title("section") || has_title("sisloginid"));
        let mut platform = is_canvas.then_some(Platform::Canvas);
        let first = rows[header]
            .iter()
            .position(|title| !bare(title).is_empty())
            .unwrap_or(0);
        let id_column = kinds
            .iter()
            .position(|&kind| kind == Some(Column::Id))
            .unwrap_or(first);
        let ids = || {
            rows[header + 1..]
                .iter()
                .filter_map(|row| row.get(id_column))
                .map(|id| bare(id))
                .filter(|id| !id.is_empty())
        };
        let may_be_id =
            kinds[id_column] == Some(Column::Id) || kinds[id_column].is_none() && kinds.len() > 3;
        if may_be_id && ids().filter_map(participant).count() * 2 > ids().count() {
            platform = Some(Platform::Moodle);
            kinds[id_column] = Some(Column::Id);
            if let (false, Some(next @ None)) = (
                kinds.contains(&Some(Column::Name)),
                kinds.get_mut(id_column + 1),
            ) {
                *next = Some(Column::Name);
            }
        }
        // In German `Name` beside `Vorname` is the last name.
        if kinds.contains(&Some(Column::FirstName)) && !kinds.contains(&Some(Column::LastName)) {
            kinds
                .iter_mut()
                .filter(|kind| **kind == Some(Column::Name))
                .for_each(|kind| *kind = Some(Column::LastName));
        }
        if kinds
            .iter()
            .flatten()
            .all(|&kind| kind == Column::Submitted)
        {
            kinds.clear();
        }
        Self {
            header_row,
            platform,
            kinds,
        }
    }

    /// The filled cells of a kind.
    pub fn cells<'r>(&self, row: &'r [String], kind: Column) -> impl Iterator<Item = &'r str> {
        let of_kind = row
            .iter()
            .zip(&self.kinds)
            .filter(move |(_, own)| **own == Some(kind));
        of_kind
            .map(|(cell, _)| bare(cell))
            .filter(|cell| !matches!(*cell, "" | "-"))
    }

    /// None for a row that is no student's.
    pub fn entry(&self, cells: &[String], row: usize) -> Option<Entry> {
        let is_comment = cells.first().is_some_and(|cell| cell.starts_with("# "));
        let mut filled = cells
            .iter()
            .map(|cell| letters_of(cell))
            .filter(|letters| !letters.is_empty());
        if is_comment
            || filled
                .next()
                .is_none_or(|first| self.header_row.is_some() && is_one_of(&first, SUMMARY_ROWS))
        {
            return None;
        }
        let entry = if self.kinds.is_empty() {
            entry_by_looks(cells)
        } else {
            self.entry_by_titles(cells)
        };
        let is_filler = entry
            .names
            .first()
            .is_some_and(|name| is_one_of(&letters_of(name), NOT_STUDENTS));
        let has_id = entry.id.is_some() || !entry.other_ids.is_empty();
        // The row of points possible has its title in the teacher's language, indented, and no id.
        let is_canvas_filler =
            self.platform == Some(Platform::Canvas) && !has_id && cells[0].starts_with("  ");
        let is_student = (has_id || !entry.names.is_empty()) && !is_filler && !is_canvas_filler;
        is_student.then_some(Entry { row, ..entry })
    }

    fn entry_by_titles(&self, row: &[String]) -> Entry {
        let all = |kind| self.cells(row, kind).map(String::from);
        let parts: Vec<String> = all(Column::FirstName)
            .take(1)
            .chain(all(Column::LastName).take(1))
            .collect();
        let mut names: Vec<String> = all(Column::Name)
            .chain((!parts.is_empty()).then(|| parts.join(" ")))
            .collect();
        // Under a lone title, an unquoted `Quill, Ada` is still one name.
        if self.kinds == [Some(Column::Name)] && !names.is_empty() {
            names = entry_by_looks(row)
                .names
                .into_iter()
                .chain(names)
                .take(1)
                .collect();
        }
        let id = self.cells(row, Column::Id).next();
        let id = id.map(|id| {
            participant(id)
                .filter(|_| self.platform == Some(Platform::Moodle))
                .unwrap_or(id)
        });
        Entry {
            names,
            id: id.map(Into::into),
            other_ids: all(Column::OtherId).collect(),
            ..Entry::default()
        }
    }
}

/// A first row of words, above a column in which every other row has an id, is a header in some other language.
fn untitled_header(rows: &[Vec<String>], filled: &[usize]) -> Option<usize> {
    let (&first, rest) = filled.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let has_id = |row: &[String], at: usize| {
        row.get(at)
            .is_some_and(|cell| looks_like_id(bare(cell)) || participant(bare(cell)).is_some())
    };
    let is_title = |at: usize| {
        !bare(&rows[first][at]).is_empty() && rest.iter().all(|&row| has_id(&rows[row], at))
    };
    let width = rows[first].len();
    (width > 1 && !(0..width).any(|at| has_id(&rows[first], at)) && (0..width).any(is_title))
        .then_some(first)
}

/// `Ada Quill`, `Quill, Ada`, `aq12` or `Ada Quill,1001,ada@example.org`.
fn entry_by_looks(row: &[String]) -> Entry {
    let cells = row
        .iter()
        .map(|cell| bare(cell))
        .filter(|cell| !cell.is_empty());
    let (ids, words): (Vec<&str>, Vec<&str>) = cells.partition(|cell| looks_like_id(cell));
    let mut names: Vec<String> = words.iter().take(2).map(|&word| word.into()).collect();
    if names.len() == 2 {
        names.insert(0, names.join(", "));
    }
    let id = ids
        .iter()
        .find(|id| id.bytes().all(|byte| byte.is_ascii_digit()))
        .map(|&id| id.into());
    let other_ids = ids
        .into_iter()
        .filter(|&other| id.as_deref() != Some(other))
        .map(Into::into)
        .collect();
    Entry {
        names,
        id,
        other_ids,
        ..Entry::default()
    }
}
