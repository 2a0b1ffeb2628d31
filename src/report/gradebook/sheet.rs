//! A view of a gradebook that has a header row, for finding its columns.

use anyhow::{Result, bail};

use crate::results::Gradebook;
use crate::text::{abbreviated_list, name_key, one_line};

/// The most columns that an error offers as choices.
const MAX_LISTED_COLUMNS: usize = 40;

#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub header: &'a [String],
    /// The rows below the header.
    pub body: &'a [Vec<String>],
    /// The index of the header in the gradebook's rows.
    pub header_row: usize,
}

impl<'a> Sheet<'a> {
    /// Returns `None` if the gradebook has no header, as a plain list of names does not.
    pub fn new(gradebook: &'a Gradebook) -> Option<Self> {
        let header_row = gradebook.header_row?;
        let (header, body) = gradebook.rows.get(header_row..)?.split_first()?;
        Some(Self {
            header,
            body,
            header_row,
        })
    }

    /// The indexes of the columns for which `condition` holds.
    pub fn columns_where(self, condition: impl Fn(usize) -> bool) -> Vec<usize> {
        let columns = 0..self.header.len();
        columns.filter(|&column| condition(column)).collect()
    }

    pub fn columns_named(self, title: &str) -> Vec<usize> {
        self.columns_where(|column| name_key(&self.header[column]) == name_key(title))
    }

    /// The one column in `matches`. If there is none, the error lists the `choices`. `description`
    /// says what was looked for, and follows the words "no column".
    pub fn only_column(
        self,
        matches: &[usize],
        description: &str,
        choices: &[usize],
    ) -> Result<usize> {
        let (how_many, listed) = match matches {
            &[column] => return Ok(column),
            [] => ("no column", choices),
            _ => ("more than one column", matches),
        };
        let quoted_title = |&column: &usize| format!("`{}`", one_line(&self.header[column]));
        let titles: Vec<String> = listed.iter().map(quoted_title).collect();
        let titles: Vec<&str> = titles.iter().map(String::as_str).collect();
        bail!(
            "the gradebook given with --roster has {how_many} {description}; choose one with \
             --column: {}",
            abbreviated_list(&titles, MAX_LISTED_COLUMNS)
        )
    }
}
