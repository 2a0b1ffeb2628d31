//! Turns a Jupyter notebook into the Python program that its code cells make, and finds the cell of
//! a line of that program. See the nbformat documentation, version 4.

use serde::Deserialize;

use super::lexer::tokens;
use super::token::TokenKind;
use crate::language::LexicalRules;
use crate::text::one_line;

const NOTEBOOK_MARK: &str = "# Notebook ";
const CELL_MARK: &str = "# Notebook cell ";
/// The cell magics whose body is Python.
const PYTHON_CELL_MAGICS: [&str; 4] = ["%%time", "%%timeit", "%%capture", "%%prun"];
/// Deciding whether a line starts a statement reads the cell again. This bounds the sum for a notebook.
const MAX_REREAD_BYTES: usize = 16 << 20;
const FUTURE_IMPORT: &str = "from __future__ import ";

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    source: Option<CellText>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellText {
    Whole(String),
    Lines(Vec<String>),
}

/// Each cell keeps its lines, after a comment with its number. All cells count, from 1.
pub fn notebook_program(name: &str, json: &str, rules: &LexicalRules) -> Result<String, String> {
    let notebook: Notebook = serde_json::from_str(json)
        .map_err(|error| format!("{name} is no notebook ({error}); save it again from Jupyter"))?;
    let mut header = format!("{NOTEBOOK_MARK}{}\n", one_line(name));
    let (mut program, mut reread) = (String::new(), 0);
    for (index, cell) in notebook.cells.into_iter().enumerate() {
        let text = match cell.source {
            Some(CellText::Whole(text)) => text,
            Some(CellText::Lines(lines)) => lines.concat(),
            None => continue,
        };
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let is_python = !first_word.starts_with("%%") || PYTHON_CELL_MAGICS.contains(&first_word);
        if cell.cell_type == "code" && is_python {
            program += &format!("{CELL_MARK}{}\n", index + 1);
            for line in without_magics(&text, rules, &mut reread).split_inclusive('\n') {
                // Any cell may start with this, but a program may have it only at its own start.
                if line.starts_with(FUTURE_IMPORT) && !line.contains(['(', '\\']) {
                    header += line;
                    program.push('\n');
                } else {
                    program += line;
                }
            }
        }
    }
    if program.contains("display(") {
        header += "display = print\n";
    }
    Ok(header + &program)
}

fn without_magics(cell: &str, rules: &LexicalRules, reread: &mut usize) -> String {
    // IPython removes the indentation of a cell's first line from all its lines.
    let first = cell
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];
    let margin = if first.trim_start().starts_with('#') {
        ""
    } else {
        margin
    };
    let (mut code, mut is_continued) = (String::new(), false);
    for line in cell
        .lines()
        .map(|line| line.strip_prefix(margin).unwrap_or(line))
    {
        let statement = line.trim_start();
        let replacement = python_for(statement).filter(|_| {
            *reread += code.len();
            *reread <= MAX_REREAD_BYTES && is_complete(&code, rules)
        });
        match &replacement {
            _ if is_continued => {}
            // An empty block would be a syntax error.
            Some(own) if own.is_empty() && statement != line => {
                code += &line.replace(statement, "pass")
            }
            Some(own) => code += &line.replace(statement, own),
            None => code += line,
        }
        is_continued = (is_continued || replacement.is_some()) && line.ends_with('\\');
        code.push('\n');
    }
    code
}

/// What takes the place of a line that only IPython understands, if this is one.
fn python_for(line: &str) -> Option<String> {
    if let Some(timed) = line.strip_prefix("%time ") {
        return Some(timed.trim_start().into());
    }
    let is_name = |text: &str| {
        text.chars()
            .all(|c| c.is_alphanumeric() || "_.".contains(c))
    };
    if let Some((name, value)) = line.split_once('=')
        && is_name(name.trim_end())
        && value.trim_start().starts_with(['!', '%'])
    {
        return Some(format!("{name}= None"));
    }
    let asks_for_help = line.ends_with('?') && is_name(line.trim_end_matches('?'));
    let is_magic = line.starts_with(['%', '!', '?']) || line.starts_with("pip install ");
    (is_magic || asks_for_help).then(String::new)
}

/// Whether the next line would start a statement.
fn is_complete(code: &str, rules: &LexicalRules) -> bool {
    let (mut depth, mut is_in_string) = (0, false);
    for token in tokens(code, rules) {
        depth += i32::from(token.is_one_of("( [ {")) - i32::from(token.is_one_of(") ] }"));
        is_in_string = token.kind == TokenKind::String && token.end() == code.len();
    }
    depth <= 0 && !is_in_string && !code.ends_with("\\\n")
}

/// Where the cells of a notebook are in its program.
#[derive(Clone)]
pub struct Cells {
    pub notebook: String,
    /// The line of each cell's comment, with the cell's number.
    starts: Vec<(usize, usize)>,
}

impl Cells {
    /// Whether `head`, the start of a file, is that of a notebook's program.
    pub fn are_in(head: &[u8]) -> bool {
        head.starts_with(NOTEBOOK_MARK.as_bytes())
    }

    pub fn of(program: &str) -> Option<Self> {
        let notebook = program.lines().next()?.strip_prefix(NOTEBOOK_MARK)?.into();
        let start = |(index, line): (usize, &str)| {
            Some((index + 1, line.strip_prefix(CELL_MARK)?.parse().ok()?))
        };
        let starts = program.lines().enumerate().filter_map(start).collect();
        Some(Self { notebook, starts })
    }

    /// The cell of a line of the program, and the line within that cell.
    pub fn locate(&self, line: usize) -> Option<(usize, usize)> {
        let &(start, cell) = self.starts.iter().rfind(|(start, _)| *start < line)?;
        Some((cell, line - start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    #[test]
    fn only_what_ipython_alone_understands_is_removed() {
        let languages = Languages::builtin().unwrap();
        let rules = &languages.by_id("python").unwrap().lexical;
        for (cell, expected) in [
            (
                "%matplotlib inline\n!echo it's \\\n  (\na = 1",
                "\n\n\na = 1\n",
            ),
            ("if a:\n  !ls\nlen?", "if a:\n  pass\n\n"),
            ("b = (a\n  % 2\n  != 0)", "b = (a\n  % 2\n  != 0)\n"),
            ("s = '''\n% off\n'''\n%who", "s = '''\n% off\n'''\n\n"),
            ("%time f()\nx = !ls", "f()\nx = None\n"),
            ("  a = 1\n  b = 2", "a = 1\nb = 2\n"),
        ] {
            assert_eq!(without_magics(cell, rules, &mut 0), expected, "{cell}");
        }
    }
}
