//! Reads DMOJ's `checker` key: a built-in comparison, a Python function or a bridged program.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::programs::ProgramReader;
use crate::model::{CompareMode, Comparison, Data, Source, Tolerance};
use crate::problem::reader::programs::source_file;
use crate::problem::reader::values::tolerance;
use crate::problem::reader::yaml_table::YamlTable;
use crate::problem::{Protocol, SetterProgram};

const ADAPTER: &str = include_str!("adapter.py");
const LINE_CHECKERS: &str = include_str!("line_checkers.py");

pub enum Checker {
    Comparison(Comparison),
    /// A function that `adapter.py` calls.
    Python {
        /// The problem's file that defines it. With none, it is one of `line_checkers.py`.
        module: Option<String>,
        /// The function's name and its keyword arguments, as a list of two.
        call: Value,
    },
    /// A program of its own, which this table describes.
    Bridged(Value),
}

impl Checker {
    /// `description` is a name, or a table with the keys `name` and `args`.
    pub fn parse(description: Option<&Value>) -> Result<Self> {
        let table = match description {
            None => &json!({ "name": "standard" }),
            Some(table @ Value::Object(_)) => table,
            Some(name) => &json!({ "name": name }),
        };
        let name = YamlTable::new(table).text("name")?;
        let name = name.context("`checker` has no `name`")?;
        let args = match &table["args"] {
            args @ Value::Object(_) => args,
            _ => &json!({}),
        };
        Ok(match name.as_str() {
            "bridged" => Self::Bridged(args.clone()),
            "linecount" | "linematches" | "rstripped" => Self::Python {
                module: None,
                call: json!([name, args]),
            },
            file if file.ends_with(".py") => Self::Python {
                module: Some(name),
                call: json!(["check", args]),
            },
            _ => Self::Comparison(comparison(&name, YamlTable::new(args))?),
        })
    }

    /// A value that is equal for checkers that run the same program.
    pub fn program_identity(&self) -> Option<Value> {
        match self {
            Self::Comparison(_) => None,
            Self::Python { module, .. } => Some(json!(module)),
            Self::Bridged(table) => Some(table.clone()),
        }
    }

    /// The program to run. A comparison needs none.
    pub fn program(&self, programs: ProgramReader) -> Result<Option<SetterProgram>> {
        let module = match self {
            Self::Comparison(_) => return Ok(None),
            Self::Bridged(table) => return programs.checker(YamlTable::new(table)).map(Some),
            Self::Python { module, .. } => module,
        };
        let mut source = Source::new("DMOJ's built-in checker", Vec::new());
        let mut functions = Data::from(Vec::from(LINE_CHECKERS));
        if let Some(name) = module {
            source.label = programs.files.path(name)?.display().to_string();
            functions = programs.files.data(name)?;
        }
        source.files = vec![
            source_file("main.py", Vec::from(ADAPTER)),
            source_file("problem_checker.py", functions),
        ];
        source.entry = Some("main.py".into());
        Ok(Some(SetterProgram::new(source, Protocol::Cms)))
    }
}

/// The comparison that does what DMOJ's built-in checker of this name does.
fn comparison(name: &str, args: YamlTable) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    comparison.mode = match name {
        "standard" => CompareMode::TokensByFilledLine,
        "identical" => CompareMode::Exact,
        "unordered" => CompareMode::TokensInAnyOrder,
        "sorted" => match args.text("split_on")?.as_deref() {
            None | Some("lines") => CompareMode::LinesInAnyOrder,
            Some("whitespace") => CompareMode::TokensInAnyOrder,
            Some(other) => bail!("`split_on: {other}` is not supported; use lines or whitespace"),
        },
        "easy" => {
            comparison.ignore_case = true;
            comparison.ascii_case_only = true;
            CompareMode::CharactersInAnyOrder
        }
        "floats" | "floatsabs" | "floatsrel" => {
            comparison.tolerance = Some(float_tolerance(name, args)?);
            CompareMode::TokensByFilledLine
        }
        other => bail!("the checker `{other}` is not supported"),
    };
    Ok(comparison)
}

fn float_tolerance(name: &str, args: YamlTable) -> Result<Tolerance> {
    let digits = args.number("precision", -18.0..=300.0)?.unwrap_or(6.0) as i32;
    let bound: f64 = format!("1e{}", -digits).parse()?;
    match (name, args.text("error_mode")?.as_deref()) {
        ("floatsabs", _) | ("floats", Some("absolute")) => Ok(tolerance(bound, 0.0)),
        ("floatsrel", _) | ("floats", Some("relative")) => Ok(tolerance(0.0, bound)),
        (_, None | Some("default")) => Ok(tolerance(bound, bound)),
        (_, Some(other)) => {
            bail!("`error_mode: {other}` is not supported; use default, absolute or relative")
        }
    }
}
