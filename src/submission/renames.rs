//! Puts the names that a program's author knows back into messages about its build and its runs.

use std::path::Path;

use regex_lite::{Captures, Regex, escape};

use crate::model::{Data, SourceFile};
use crate::syntax::Cells;

#[derive(Clone, Default)]
pub struct Renames {
    /// The files that were renamed for the build, each as its new name and its original one.
    names: Vec<(String, String)>,
    /// The original name of each program that was made from a notebook, with its cells.
    notebooks: Vec<(String, Cells)>,
}

impl Renames {
    pub(super) fn new(names: Vec<(String, String)>) -> Self {
        Self {
            names,
            notebooks: Vec::new(),
        }
    }

    /// Notes which of the build's `files` were notebooks.
    pub fn find_notebooks(&mut self, files: &[SourceFile]) {
        for file in files {
            if let Data::Bytes(bytes) = &file.data
                && Cells::are_in(bytes)
                && let Some(cells) = Cells::of(&String::from_utf8_lossy(bytes))
            {
                let name = self.original_of(&file.name).unwrap_or(&file.name);
                self.notebooks.push((name.display().to_string(), cells));
            }
        }
    }

    pub fn notebook_names(&self) -> impl Iterator<Item = String> {
        self.notebooks
            .iter()
            .map(|(_, cells)| cells.notebook.clone())
    }

    /// Gives the notebook and its cell wherever a message has a line of a notebook's program.
    pub fn name_cells(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for (script, cells) in &self.notebooks {
            let place = Regex::new(&format!(r#"\b{}(",)? line (\d+)"#, escape(script)));
            let in_cell = |found: &Captures| match found[2]
                .parse()
                .ok()
                .and_then(|line| cells.locate(line))
            {
                Some((cell, line)) => {
                    let separator = found.get(1).map_or("", |own| own.as_str());
                    format!("{}{separator} cell {cell}, line {line}", cells.notebook)
                }
                None => found[0].into(),
            };
            if let Ok(place) = place {
                message = place.replace_all(&message, in_cell).into();
            }
        }
        message
    }

    pub fn original_of(&self, name: &Path) -> Option<&Path> {
        let rename = self.names.iter().find(|(new, _)| name == new);
        rename.map(|(_, original)| original.as_ref())
    }

    /// Puts the original names back into a message of the compiler or the program.
    pub fn undo_in(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for (new, original) in &self.names {
            let mut pieces = message.split(new.as_str());
            let mut restored = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let is_inside_word = restored.ends_with(|c: char| c.is_alphanumeric() || c == '_');
                restored += if is_inside_word { new } else { original };
                restored += piece;
            }
            message = restored;
        }
        self.name_cells(&message)
    }
}
