//! DMOJ's `checker` key: a built-in comparison, a Python `check` function or a bridged program.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::programs;
use super::store::Store;
use crate::language::Languages;
use crate::model::{CompareMode, Comparison, Data, Source, SourceFile, Tolerance};
use crate::problem::node::Node;
use crate::problem::{Protocol, SetterProgram};

const ADAPTER: &str = include_str!("adapter.py");
const LINE_CHECKERS: &str = include_str!("line_checkers.py");

pub enum Checker {
    Comparison(Comparison),
    /// `module` is a file of the problem's, or None for one of the built-in checkers that are written in Python.
    Python {
        module: Option<String>,
        arguments: Value,
    },
    Bridged(Value),
}

pub fn of(described: Option<&Value>) -> Result<Checker> {
    let table = match described {
        None => json!({ "name": "standard" }),
        Some(table @ Value::Object(_)) => table.clone(),
        Some(name) => json!({ "name": name }),
    };
    let name = Node::new(&table)
        .text("name")?
        .context("`checker` has no `name`")?;
    let arguments = table
        .get("args")
        .filter(|args| args.is_object())
        .cloned()
        .unwrap_or_else(|| json!({}));
    let args = Node::new(&arguments);
    let plain = |mode| Comparison {
        mode,
        ..Comparison::default()
    };
    Ok(Checker::Comparison(match name.as_str() {
        "standard" => plain(CompareMode::TokensByFilledLine),
        "identical" => plain(CompareMode::Exact),
        "easy" => Comparison {
            ignore_case: true,
            ascii_case_only: true,
            ..plain(CompareMode::CharactersInAnyOrder)
        },
        "unordered" => plain(CompareMode::TokensInAnyOrder),
        "sorted" => match args.text("split_on")?.as_deref() {
            None | Some("lines") => plain(CompareMode::LinesInAnyOrder),
            Some("whitespace") => plain(CompareMode::TokensInAnyOrder),
            Some(other) => bail!("`split_on: {other}` is not supported; use lines or whitespace"),
        },
        "floats" | "floatsabs" | "floatsrel" => Comparison {
            tolerance: Some(tolerance(&name, args)?),
            ..plain(CompareMode::TokensByFilledLine)
        },
        "linecount" | "linematches" | "rstripped" => {
            return Ok(Checker::Python {
                module: None,
                arguments: json!([name, arguments]),
            });
        }
        "bridged" => return Ok(Checker::Bridged(arguments)),
        file if file.ends_with(".py") => {
            return Ok(Checker::Python {
                module: Some(name),
                arguments: json!(["check", arguments]),
            });
        }
        other => bail!("the checker `{other}` is not supported"),
    }))
}

fn tolerance(name: &str, args: Node) -> Result<Tolerance> {
    let digits = args.number("precision", -18.0, 300.0)?.unwrap_or(6.0) as i32;
    let error: f64 = format!("1e{}", -digits).parse()?;
    let (absolute, relative) = match (name, args.text("error_mode")?.as_deref()) {
        ("floatsabs", _) | ("floats", Some("absolute")) => (error, 0.0),
        ("floatsrel", _) | ("floats", Some("relative")) => (0.0, error),
        (_, None | Some("default")) => (error, error),
        (_, Some(other)) => {
            bail!("`error_mode: {other}` is not supported; use default, absolute or relative")
        }
    };
    Ok(Tolerance {
        absolute,
        relative,
        integers_exact: false,
    })
}

impl Checker {
    /// Equal for checkers that are one program.
    pub fn program(&self) -> Option<Value> {
        match self {
            Self::Comparison(_) => None,
            Self::Python { module, .. } => Some(json!(module)),
            Self::Bridged(table) => Some(table.clone()),
        }
    }

    pub fn jury(&self, store: &Store, languages: &Languages) -> Result<Option<SetterProgram>> {
        match self {
            Self::Comparison(_) => Ok(None),
            Self::Bridged(table) => programs::checker(Node::new(table), store, languages).map(Some),
            Self::Python { module, .. } => {
                let (label, checks) = match module {
                    Some(name) => (
                        store.path(name)?.display().to_string(),
                        Data::File(store.path(name)?.into()),
                    ),
                    None => (
                        "DMOJ's built-in checker".into(),
                        Vec::from(LINE_CHECKERS).into(),
                    ),
                };
                let files = [
                    ("main.py", Vec::from(ADAPTER).into()),
                    ("problem_checker.py", checks),
                ];
                let files = files.map(|(name, data)| SourceFile {
                    name: name.into(),
                    data,
                });
                let source = Source {
                    entry: Some("main.py".into()),
                    ..Source::new(label, files.into())
                };
                Ok(Some(SetterProgram {
                    source,
                    protocol: Protocol::Cms,
                }))
            }
        }
    }
}
