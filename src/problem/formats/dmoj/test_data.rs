//! Finds the input and the answer of a DMOJ case: in files, or from a generator.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::programs::ProgramReader;
use crate::model::{Data, Source};
use crate::problem::reader::yaml_table::YamlTable;
use crate::problem::{GeneratorCall, GeneratorOutput, Test};
use crate::text::normalized_input;

/// How many of the latest generators are searched for one that a case uses again.
const MAX_REMEMBERED_GENERATORS: usize = 16;

pub struct DataReader<'a> {
    programs: ProgramReader<'a>,
    /// Each generator's description and source, so that it is built once. There is rarely a second.
    generators: Vec<(Value, Arc<Source>)>,
}

impl<'a> DataReader<'a> {
    pub fn new(programs: ProgramReader<'a>) -> Self {
        Self {
            programs,
            generators: Vec::new(),
        }
    }

    /// Sets the test's input, answer and generator, as far as the case names them.
    pub fn read(&mut self, case: YamlTable, test: &mut Test) -> Result<()> {
        test.input = self.file(case, "in")?;
        test.answer = self.file(case, "out")?;
        let mut args = case.texts("generator_args")?;
        let stdin = self.file(case, "generator_in")?;
        let Some(description) = case.get("generator") else {
            return Ok(());
        };
        if test.input.is_some() {
            if !args.is_empty() || stdin.is_some() {
                bail!("a case has both `in` and the generator's arguments; keep one");
            }
            if test.answer.is_none() {
                bail!("a case with `in` whose answer comes from the generator is not supported");
            }
            return Ok(());
        }
        if args.is_empty() {
            args = YamlTable::new(description).texts("args")?;
        }
        let generator = self.generator(description).context("generator")?;
        test.generator = Some(GeneratorCall {
            stdin,
            output: match test.answer {
                Some(_) => GeneratorOutput::Printed,
                None => GeneratorOutput::AnswerOnStderr,
            },
            ..GeneratorCall::new(generator, args)
        });
        Ok(())
    }

    fn file(&self, case: YamlTable, key: &str) -> Result<Option<Data>> {
        match case.text(key)? {
            Some(name) if !name.is_empty() => self.programs.files.data(&name).map(Some),
            _ => Ok(None),
        }
    }

    /// `description` is a table, or only the names of the generator's files.
    fn generator(&mut self, description: &Value) -> Result<Arc<Source>> {
        let mut latest = self.generators.iter().rev().take(MAX_REMEMBERED_GENERATORS);
        if let Some((_, source)) = latest.find(|(known, _)| known == description) {
            return Ok(Arc::clone(source));
        }
        let table = match description {
            Value::Object(_) => description,
            files => &json!({ "source": files }),
        };
        let source = Arc::new(self.programs.generator(YamlTable::new(table))?);
        self.generators.push((description.clone(), source.clone()));
        Ok(source)
    }
}

/// The answer at `path` as DMOJ reads it, which is with a newline at its end.
pub fn with_final_newline(path: &Path) -> io::Result<Data> {
    let stored = Data::file(path);
    let mut last = [b'\n'];
    if let Some(offset) = stored.size()?.checked_sub(1) {
        File::open(path)?.read_exact_at(&mut last, offset)?;
    }
    if last == [b'\n'] {
        return Ok(stored);
    }
    let mut bytes = Vec::new();
    normalized_input(stored.open()?).read_to_end(&mut bytes)?;
    Ok(bytes.into())
}
