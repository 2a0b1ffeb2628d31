//! The tests of a `<testset>`, stored or to be generated, and its limits.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::assets::Assets;
use super::xml::{Element, inside};
use crate::model::Data;
use crate::problem::{GeneratorCall, Problem, Test};

const MAX_TESTS: u64 = 100_000;

/// What the scoring needs to know of a test.
#[derive(Default)]
pub struct Case<'a> {
    pub group: Option<&'a str>,
    pub points: Option<f64>,
}

pub fn read<'a>(
    testset: Element<'a>,
    assets: &Assets,
    problem: &mut Problem,
) -> Result<Vec<Case<'a>>> {
    if let Some(milliseconds) = number(testset, "time-limit", 1, 1_000_000_000)? {
        problem.rules.limits.time = Duration::from_millis(milliseconds);
    }
    problem.rules.limits.memory =
        number(testset, "memory-limit", 1 << 20, 1 << 40)?.unwrap_or(problem.rules.limits.memory);
    let listed = testset.all("tests/test");
    let count = number(testset, "test-count", 0, MAX_TESTS)?
        .unwrap_or(0)
        .max(listed.len() as u64) as usize;
    let inputs = Pattern::new(testset.text("input-path-pattern").unwrap_or("tests/%02d"))?;
    let answers = Pattern::new(
        testset
            .text("answer-path-pattern")
            .unwrap_or("tests/%02d.a"),
    )?;
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for command in listed.iter().filter_map(|test| test.attribute("cmd")) {
        *uses.entry(command).or_default() += 1;
    }

    let mut cases = Vec::new();
    for number in 1..=count {
        let element = listed.get(number - 1);
        let attribute = |name| element.and_then(|element| element.attribute(name));
        let case = Case {
            group: attribute("group"),
            points: element.map_or(Ok(None), |test| test.points())?,
        };
        let (input, answer) = (
            inputs.path(problem, number)?,
            answers.path(problem, number)?,
        );
        let name = input
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into();
        let mut test = Test {
            name,
            hidden: attribute("sample") != Some("true"),
            ..Test::default()
        };
        if input.exists() {
            test.input = Some(Data::File(input));
        } else {
            let lost = || {
                format!(
                    "{} is missing, and no command makes it; export the package anew",
                    input.display()
                )
            };
            let command = attribute("cmd").with_context(lost)?;
            // Polygon allows one command for two tests only if it writes them as files.
            let shared = (uses[command] > 1).then(|| number.to_string());
            let output_file = attribute("from-file").map(Into::into).or(shared);
            test.generator = Some(
                recipe(command, output_file, assets).with_context(|| format!("test {number}"))?,
            );
        }
        test.answer = answer.exists().then_some(Data::File(answer));
        let is_answered = test.answer.is_some()
            || problem.reference.is_some()
            || problem.rules.task.interactor().is_some();
        ensure!(
            is_answered,
            "test {number} has no answer, and no main solution can make it; export a full package"
        );
        test.validator_args = vec![
            "--testset".into(),
            testset.attribute("name").unwrap_or("tests").into(),
        ];
        test.validator_args.extend(
            case.group
                .iter()
                .flat_map(|&group| ["--group".into(), group.into()]),
        );
        problem.tests.push(test);
        cases.push(case);
    }
    Ok(cases)
}

fn number(testset: Element, name: &str, least: u64, most: u64) -> Result<Option<u64>> {
    let read = |text: &str| {
        text.parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
    };
    let wrong = || format!("<{name}> must be a whole number from {least} to {most}");
    testset
        .text(name)
        .map(|text| read(text).with_context(wrong))
        .transpose()
}

/// The arguments seed the generator, so only quotes are interpreted, as Polygon's scripts do.
fn recipe(command: &str, output_file: Option<String>, assets: &Assets) -> Result<GeneratorCall> {
    let quoted = command
        .contains('"')
        .then(|| shlex::split(command))
        .flatten();
    let mut args = quoted.unwrap_or_else(|| command.split_whitespace().map(Into::into).collect());
    args.truncate(
        args.iter()
            .position(|word| word == ">")
            .unwrap_or(args.len()),
    );
    ensure!(
        !args.is_empty(),
        "its command `{command}` names no generator"
    );
    let is_plain = |name: &String| !name.contains('/') && name != "..";
    ensure!(
        output_file.as_ref().is_none_or(is_plain),
        "from-file must be a plain file name"
    );
    Ok(GeneratorCall {
        output_file,
        ..GeneratorCall::new(assets.generator(&args.remove(0))?, args)
    })
}

/// A path with one `%d` or `%02d` in it.
struct Pattern<'a> {
    before: &'a str,
    width: usize,
    after: &'a str,
}

impl<'a> Pattern<'a> {
    fn new(pattern: &'a str) -> Result<Self> {
        let parse = || {
            let (before, rest) = pattern.split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = format!("0{width}")
                .parse()
                .ok()
                .filter(|width| *width <= 20)?;
            Some(Self {
                before,
                width,
                after,
            })
        };
        parse().with_context(|| {
            format!("the path pattern `{pattern}` must hold a number, as tests/%02d does")
        })
    }

    fn path(&self, problem: &Problem, number: usize) -> Result<PathBuf> {
        let Self {
            before,
            width,
            after,
        } = *self;
        inside(
            &problem.package.folder,
            &format!("{before}{number:0width$}{after}"),
        )
    }
}
