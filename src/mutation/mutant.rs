//! The reference with one change.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::changes::{Change, changes};
use super::lexer::Syntax;
use crate::build::{BuildError, Program};
use crate::judge::{Judge, Worker};
use crate::model::Source;
use crate::problem::Problem;
use crate::results::Survivor;
use crate::text::{decode, shorten};

const MAX_SOURCE: u64 = 256 << 10;

pub struct Mutant<'a> {
    reference: &'a Source,
    file: usize,
    text: Arc<str>,
    change: Change,
}

/// In the order in which to try them. Headers are left alone, since they may be anyone's.
pub fn mutants<'a>(judge: &Judge, problem: &'a Problem) -> Result<Vec<Mutant<'a>>> {
    let reference = problem
        .reference
        .as_ref()
        .context("it has no reference; add reference.<ext>")?;
    let language = judge
        .builder
        .language_of(reference)
        .map_err(|error| anyhow!("{}", error.message()))?;
    let syntax = Syntax::of(&language.id).with_context(|| {
        format!(
            "its reference is {}, not C, C++, Rust, Python or Java",
            language.name
        )
    })?;
    let mut mutants = Vec::new();
    for (file, source) in reference.files.iter().enumerate() {
        let own = judge.builder.toolchains().languages().of_file(&source.name);
        if own.and_then(|language| Syntax::of(&language.id)) == Some(syntax) {
            let (name, most) = (source.name.display(), MAX_SOURCE >> 10);
            ensure!(
                source.data.size()? <= MAX_SOURCE,
                "{name} is larger than {most} KiB"
            );
            let text: Arc<str> = decode(&source.data.read()?).replace("\r\n", "\n").into();
            let mutant = |change| Mutant {
                reference,
                file,
                text: Arc::clone(&text),
                change,
            };
            mutants.extend(changes(&text, syntax).into_iter().map(mutant));
        }
    }
    mutants.sort_by_key(|mutant| mutant.change.turn);
    Ok(mutants)
}

impl Mutant<'_> {
    /// `None` if it does not compile.
    pub fn build(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        problem: &Problem,
    ) -> Result<Option<Program>> {
        let (
            mut source,
            Change {
                span, replacement, ..
            },
        ) = (self.reference.clone(), &self.change);
        let text = [
            &self.text[..span.start],
            replacement,
            &self.text[span.end..],
        ]
        .concat();
        source.files[self.file].data = text.into_bytes().into();
        let built = judge
            .plan_solution(problem, &source)
            .and_then(|mut blueprint| {
                blueprint.skips_cache = true;
                judge.builder.build(&blueprint, &mut worker.runner)
            });
        match built {
            Ok(program) => Ok(Some(program)),
            Err(BuildError::Rejected(_)) => Ok(None),
            Err(BuildError::Fault(message)) => Err(anyhow!(message)),
        }
    }

    pub fn as_survivor(&self) -> Survivor {
        Survivor {
            file: self.reference.files[self.file].name.display().to_string(),
            line: self.change.line,
            source: shorten(
                self.text
                    .lines()
                    .nth(self.change.line - 1)
                    .unwrap_or_default()
                    .trim(),
                200,
            ),
            change: self.change.description.clone(),
            ..Survivor::default()
        }
    }
}
