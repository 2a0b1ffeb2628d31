//! Reads a Polygon `<testset>`: its limits, and its tests, which are stored or to be generated.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::programs::ProgramReader;
use super::xml::{Element, resolve_path};
use crate::model::{Data, Limits};
use crate::problem::reader::testlib;
use crate::problem::reader::values::parse_in;
use crate::problem::{GeneratorCall, GeneratorOutput, Problem, Test};

/// The largest `<test-count>` that is accepted.
const MAX_TESTS: u64 = 100_000;

/// What scoring needs to know of a test.
pub struct TestScoring<'a> {
    pub group: Option<&'a str>,
    pub points: Option<f64>,
}

pub fn apply_limits(testset: Element, limits: &mut Limits) -> Result<()> {
    if let Some(milliseconds) = integer(testset, "time-limit", 1..=1_000_000_000)? {
        limits.time = Duration::from_millis(milliseconds);
    }
    limits.memory = integer(testset, "memory-limit", 1 << 20..=1 << 40)?.unwrap_or(limits.memory);
    Ok(())
}

pub fn add_tests<'a>(
    testset: Element<'a>,
    programs: &mut ProgramReader,
    problem: &mut Problem,
) -> Result<Vec<TestScoring<'a>>> {
    let elements = testset.all("tests/test");
    let stated_count = integer(testset, "test-count", 0..=MAX_TESTS)?.unwrap_or(0) as usize;
    let inputs = PathPattern::read(testset, "input-path-pattern", "tests/%02d")?;
    let answers = PathPattern::read(testset, "answer-path-pattern", "tests/%02d.a")?;
    let needs_answers = problem.reference.is_none() && !problem.rules.task.is_interactive();
    let mut command_uses: HashMap<&str, usize> = HashMap::new();
    for command in testset.attributes_at("tests/test", "cmd") {
        *command_uses.entry(command).or_default() += 1;
    }

    let checker_takes_group = testlib::checkers_take_group(&problem.rules.task);
    let mut scorings = Vec::new();
    for number in 1..=stated_count.max(elements.len()) {
        let element = elements.get(number - 1);
        let attribute = |name| element?.attribute(name);
        let group = attribute("group");
        let points = element.map_or(Ok(None), |element| element.points())?;
        scorings.push(TestScoring { group, points });

        let input = inputs.path(&problem.package.folder, number)?;
        let answer = answers.path(&problem.package.folder, number)?;
        let mut test = Test::named(input.file_name().unwrap_or_default().to_string_lossy());
        test.is_marked_as_sample = attribute("sample") == Some("true");
        test.hidden = !test.is_marked_as_sample;
        let name = testset.attribute("name").unwrap_or("tests");
        test.validator_args = testlib::group_args(name, group);
        if checker_takes_group {
            test.checker_args = test.validator_args.clone();
        }
        if input.exists() {
            test.input = Some(Data::file(input));
        } else if let Some(command) = attribute("cmd") {
            // Polygon allows one command for two tests only if it writes them to numbered files.
            let numbered = (command_uses[command] > 1).then(|| number.to_string());
            let output_file = attribute("from-file").map(Into::into).or(numbered);
            let call = generator_call(command, output_file, programs);
            test.generator = Some(call.with_context(|| format!("test {number}"))?);
        } else {
            let input = input.display();
            bail!("{input} is missing, and no command makes it; export the package anew");
        }
        test.answer = answer.exists().then_some(Data::file(answer));
        if test.answer.is_none() && needs_answers {
            bail!(
                "test {number} has no answer, and no main solution can make it; export a full \
                 package"
            );
        }
        problem.tests.push(test);
    }
    Ok(scorings)
}

/// The number in the child element with this name.
fn integer(testset: Element, name: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
    let (min, max) = range.into_inner();
    let parse = |text| {
        parse_in(text, min..=max)
            .with_context(|| format!("<{name}> must be a whole number from {min} to {max}"))
    };
    testset.text(name).map(parse).transpose()
}

/// The arguments seed the generator, so only quotes are interpreted, as Polygon's scripts do.
fn generator_call(
    command: &str,
    output_file: Option<String>,
    programs: &mut ProgramReader,
) -> Result<GeneratorCall> {
    let words = match shlex::split(command) {
        Some(words) if command.contains('"') => words,
        _ => command.split_whitespace().map(Into::into).collect(),
    };
    let mut words = words.into_iter().take_while(|word| word != ">");
    let Some(name) = words.next() else {
        bail!("its command `{command}` names no generator");
    };
    if let Some(file) = &output_file
        && (file.contains('/') || file == "..")
    {
        bail!("from-file must be a plain file name");
    }
    let mut call = GeneratorCall::new(programs.generator(&name)?, words.collect());
    call.output = output_file.map_or(GeneratorOutput::Printed, GeneratorOutput::File);
    Ok(call)
}

/// A path with one `%d` or `%02d` in it, which stands for a test's number.
struct PathPattern<'a> {
    prefix: &'a str,
    width: usize,
    suffix: &'a str,
}

impl<'a> PathPattern<'a> {
    fn read(testset: Element<'a>, name: &str, default: &'a str) -> Result<Self> {
        let pattern = testset.text(name).unwrap_or(default);
        Self::parse(pattern).with_context(|| {
            format!("the path pattern `{pattern}` must hold a number, as tests/%02d does")
        })
    }

    fn parse(pattern: &'a str) -> Option<Self> {
        let (prefix, rest) = pattern.split_once('%')?;
        let (width, suffix) = rest.split_once('d')?;
        Some(Self {
            prefix,
            width: parse_in(&format!("0{width}"), ..=20)?,
            suffix,
        })
    }

    fn path(&self, package: &Path, number: usize) -> Result<PathBuf> {
        let width = self.width;
        let path = format!("{}{number:0width$}{}", self.prefix, self.suffix);
        resolve_path(package, &path)
    }
}
