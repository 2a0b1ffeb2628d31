//! Turns DMOJ's cases and batches into tests and their scoring.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::checkers::{self, Checker};
use super::store::Store;
use super::{matching, programs};
use crate::language::Languages;
use crate::model::{CompareMode, Data, Source};
use crate::problem::node::{Node, number};
use crate::problem::{GeneratorCall, Group, Member, Problem, Stop, Test};

const DEFAULT_OUTPUT_LIMIT: u64 = 24 << 20;
const MAX_POINTS: f64 = 1e9;

struct Reader<'a> {
    problem: &'a mut Problem,
    store: &'a Store,
    languages: &'a Languages,
    /// The cases come from patterns, so an absent `out` is a lost file and not an empty answer.
    are_matched: bool,
    batches: usize,
    single_cases: usize,
    /// What every case must share with the first, since a problem has it once.
    shared: Option<Shared>,
    /// Nearly always one, built once.
    generators: Vec<(Value, Arc<Source>)>,
}

#[derive(PartialEq)]
struct Shared {
    checker_program: Option<Value>,
    binary: bool,
    named_files: [Option<String>; 2],
}

pub fn add(problem: &mut Problem, root: Node, store: &Store, languages: &Languages) -> Result<()> {
    let (cases, are_matched) = match root.get("test_cases") {
        Some(Value::Array(cases)) => (cases.clone(), false),
        None | Some(Value::Object(_)) => (
            matching::cases(
                Node::new(root.get("test_cases").unwrap_or(&Value::Null)),
                store,
            )?,
            true,
        ),
        Some(_) => bail!("`test_cases` must be a list of cases, or a table of patterns"),
    };
    problem.scoring.stop = Stop::AtWorthlessFailure;
    let (batches, single_cases, shared, generators) = Default::default();
    let mut reader = Reader {
        problem,
        store,
        languages,
        are_matched,
        batches,
        single_cases,
        shared,
        generators,
    };
    for (key, cases) in [
        ("pretest_test_cases", root.list("pretest_test_cases")?),
        ("test_cases", &cases),
    ] {
        for (case, position) in cases.iter().zip(1..) {
            let member = reader.member(root.child(case), key == "test_cases");
            let member = member.with_context(|| format!("item {position} of `{key}`"))?;
            reader.problem.scoring.members.push(member);
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn member(&mut self, node: Node, scores: bool) -> Result<Member> {
        let points = if scores {
            node.number("points", 0.0, MAX_POINTS)?.unwrap_or(1.0)
        } else {
            0.0
        };
        if node.value.get("batched").is_none() {
            self.single_cases += 1;
            return Ok(Member::Test {
                index: self.test(node, self.single_cases.to_string(), points, 0)?,
                points,
            });
        }
        self.batches += 1;
        let name = format!("batch{}", self.batches);
        let mut tests = Vec::new();
        for (case, position) in node.list("batched")?.iter().zip(1..) {
            ensure!(
                case.get("batched").is_none(),
                "a batch cannot hold another batch"
            );
            tests.push(self.test(
                node.child(case),
                format!("{name}/{position}"),
                points,
                self.batches,
            )?);
        }
        ensure!(!tests.is_empty(), "the batch has no cases");
        let need = |batch: &Value| match number(batch) {
            Some(batch) if batch >= 1.0 && batch < self.batches as f64 && batch.fract() == 0.0 => {
                Ok(format!("batch{batch}"))
            }
            _ => bail!("the dependency {batch} is not the number of an earlier batch"),
        };
        let needs = node
            .list("dependencies")?
            .iter()
            .map(need)
            .collect::<Result<_>>()?;
        Ok(Group::all(&name, tests, points).needing(needs).into())
    }

    fn test(&mut self, case: Node, name: String, points: f64, batch: usize) -> Result<usize> {
        ensure!(
            case.value.is_object(),
            "a case must be a table such as {{in: 1.in, out: 1.out}}"
        );
        let index = self.problem.tests.len();
        let mut test = Test {
            name: name.into(),
            ..Test::default()
        };
        let binary = case.flag("binary_data")?;
        // An interactor has the last word in DMOJ.
        let checker = checkers::of(
            case.get("checker")
                .filter(|_| self.problem.rules.task.interactor().is_none()),
        )?;
        match &checker {
            Checker::Comparison(comparison) => test.comparison = *comparison,
            Checker::Python { arguments, .. } => {
                let problem = &self.problem.name;
                let facts = json!({
                    "point_value": points, "case_position": index, "batch": batch,
                    "binary_data": binary, "problem_id": problem,
                });
                test.checker_args = vec![arguments.to_string(), facts.to_string()];
            }
            Checker::Bridged(_) => {}
        }
        self.share(
            Shared {
                checker_program: checker.program(),
                binary,
                named_files: named_files(case)?,
            },
            &checker,
        )?;
        let output = case
            .number("output_limit_length", 1.0, 1e12)?
            .map_or(DEFAULT_OUTPUT_LIMIT, |bytes| bytes as u64);
        self.problem.rules.limits.output = if index == 0 {
            output
        } else {
            output.max(self.problem.rules.limits.output)
        };
        self.add_data(&mut test, case)?;
        if let (CompareMode::Exact, false, Some(Data::File(path))) =
            (test.comparison.mode, binary, &test.answer)
        {
            test.answer = Some(
                with_last_newline(path)
                    .with_context(|| format!("cannot read {}", path.display()))?,
            );
        }
        self.problem.tests.push(test);
        Ok(index)
    }

    fn share(&mut self, own: Shared, checker: &Checker) -> Result<()> {
        if let Some(first) = &self.shared {
            ensure!(
                own.checker_program == first.checker_program,
                "checker programs that differ by case are not supported"
            );
            ensure!(
                own == *first,
                "`binary_data` or `symlinks` that differ by case are not supported"
            );
            return Ok(());
        }
        if let Some(checker) = checker
            .jury(self.store, self.languages)
            .context("checker")?
        {
            self.problem.rules.task.add_checker(checker);
        }
        self.problem.rules.binary = own.binary;
        let [input, output] = own.named_files.clone();
        self.problem.rules.task.name_files(input, output);
        self.shared = Some(own);
        Ok(())
    }

    fn add_data(&mut self, test: &mut Test, case: Node) -> Result<()> {
        let store = self.store;
        let file = |key| -> Result<_> {
            let name = case.text(key)?.filter(|name| !name.is_empty());
            name.map(|name| Ok(Data::File(store.path(&name)?.into())))
                .transpose()
        };
        (test.input, test.answer) = (file("in")?, file("out")?);
        let (mut args, stdin) = (case.texts("generator_args")?, file("generator_in")?);
        let empty = || Data::from(Vec::new());
        let Some(generator) = case.get("generator") else {
            let is_compared = self.problem.rules.task.uses_comparison();
            let is_whole = test.input.is_some() && (test.answer.is_some() || !is_compared);
            if let (true, false, Some(only)) = (
                self.are_matched,
                is_whole,
                case.text("in")?.or(case.text("out")?),
            ) {
                bail!("{only} has no file to pair with; add it, or list the cases");
            }
            test.input.get_or_insert_with(empty);
            test.answer.get_or_insert_with(empty);
            return Ok(());
        };
        if test.input.is_some() {
            ensure!(
                args.is_empty() && stdin.is_none(),
                "a case has both `in` and the generator's arguments; keep one"
            );
            ensure!(
                test.answer.is_some(),
                "a case with `in` whose answer comes from the generator is not supported"
            );
            return Ok(());
        }
        if args.is_empty() {
            args = Node::new(generator).texts("args")?;
        }
        let (generator, answer_on_stderr) = (
            self.generator(generator).context("generator")?,
            test.answer.is_none(),
        );
        test.generator = Some(GeneratorCall {
            stdin,
            answer_on_stderr,
            ..GeneratorCall::new(generator, args)
        });
        Ok(())
    }

    fn generator(&mut self, described: &Value) -> Result<Arc<Source>> {
        if let Some((_, source)) = self
            .generators
            .iter()
            .rev()
            .take(16)
            .find(|(known, _)| known == described)
        {
            return Ok(Arc::clone(source));
        }
        let table = if described.is_object() {
            described.clone()
        } else {
            json!({ "source": described })
        };
        let source = Arc::new(programs::source(
            Node::new(&table),
            ["source", "language"],
            self.store,
            self.languages,
        )?);
        self.generators
            .push((described.clone(), Arc::clone(&source)));
        Ok(source)
    }
}

/// The names under which the standard streams are also files.
fn named_files(case: Node) -> Result<[Option<String>; 2]> {
    let streams = Node::new(case.get("file_io").unwrap_or(&Value::Null));
    let mut names = [streams.text("input")?, streams.text("output")?];
    for (name, target) in case
        .get("symlinks")
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
    {
        let stream = match target.as_str() {
            Some("/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0") => 0,
            Some("/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1") => 1,
            _ => bail!(
                "`symlinks` to {target} are not supported, only those to /dev/stdin and /dev/stdout"
            ),
        };
        ensure!(
            names[stream].replace(name.clone()).is_none(),
            "two `symlinks` to one stream are not supported"
        );
    }
    for name in names.iter().flatten() {
        crate::config::FileName::try_from(name.clone()).map_err(anyhow::Error::msg)?;
    }
    Ok(names)
}

/// DMOJ ends every answer with a newline, which shows only where bytes are compared.
fn with_last_newline(path: &Path) -> std::io::Result<Data> {
    let stored = Data::File(path.into());
    let mut last = [b'\n'];
    if let Some(offset) = stored.size()?.checked_sub(1) {
        File::open(path)?.read_exact_at(&mut last, offset)?;
    }
    if last == [b'\n'] {
        return Ok(stored);
    }
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(
        &mut crate::text::normalized_input(stored.open()?),
        &mut bytes,
    )?;
    Ok(bytes.into())
}
