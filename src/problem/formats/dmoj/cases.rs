//! Turns DMOJ's cases and batches into tests and their scoring.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::case_patterns::match_cases;
use super::checkers::Checker;
use super::programs::ProgramReader;
use super::test_data::{DataReader, with_final_newline};
use crate::model::{CompareMode, Data};
use crate::problem::reader::values::plain_file_name;
use crate::problem::reader::yaml_table::{YamlTable, as_number};
use crate::problem::{Group, Member, Problem, Stop, Test};

/// DMOJ's output limit in bytes for a case that states none.
const DEFAULT_OUTPUT_LIMIT: u64 = 24 << 20;
/// How many points a case or batch may be worth.
const MAX_POINTS: f64 = 1e9;

pub fn add_cases(init: YamlTable, programs: ProgramReader, problem: &mut Problem) -> Result<()> {
    let listed = init.get("test_cases").and_then(Value::as_array);
    let cases = match init.get("test_cases") {
        Some(Value::Array(cases)) => cases,
        None | Some(Value::Object(_)) => &match_cases(init.table("test_cases"), programs.files)?,
        Some(_) => bail!("`test_cases` must be a list of cases, or a table of patterns"),
    };
    let mut reader = CaseReader {
        problem,
        programs,
        data: DataReader::new(programs),
        from_patterns: listed.is_none(),
        batch_count: 0,
        single_count: 0,
        common: None,
    };
    let mut root = Group::default();
    for (case, number) in init.list("pretest_test_cases")?.iter().zip(1..) {
        let member = reader.read_member(init.child(case), 0.0);
        let member = member.with_context(|| format!("item {number} of `pretest_test_cases`"))?;
        root.members.push(member);
    }
    for (case, number) in cases.iter().zip(1..) {
        let item = || format!("item {number} of `test_cases`");
        let case = init.child(case);
        let points = case.number("points", 0.0..=MAX_POINTS).with_context(item)?;
        let member = reader.read_member(case, points.unwrap_or(1.0));
        root.members.push(member.with_context(item)?);
    }
    root.stop = Stop::AtZeroPointFailure;
    problem.set_scoring(root);
    Ok(())
}

struct CaseReader<'a> {
    problem: &'a mut Problem,
    programs: ProgramReader<'a>,
    data: DataReader<'a>,
    /// The cases come from patterns, so an absent `out` is a lost file and not an empty answer.
    from_patterns: bool,
    batch_count: usize,
    /// How many cases outside batches have been read.
    single_count: usize,
    /// The first case's settings, which every other case must share.
    common: Option<CommonSettings>,
}

/// What DMOJ sets for each case, but a problem here has only once.
#[derive(PartialEq)]
struct CommonSettings {
    checker_program: Option<Value>,
    binary: bool,
    /// The names of the files that stand for standard input and output.
    stream_files: [Option<String>; 2],
}

impl CaseReader<'_> {
    /// Reads a batch or a single case.
    fn read_member(&mut self, table: YamlTable, points: f64) -> Result<Member> {
        if table.value.get("batched").is_some() {
            return self.read_batch(table, points).map(Member::Group);
        }
        self.single_count += 1;
        let index = self.add_test(table, &self.single_count.to_string(), points, 0)?;
        Ok(Member::Test { index, points })
    }

    fn read_batch(&mut self, batch: YamlTable, points: f64) -> Result<Group> {
        self.batch_count += 1;
        let number = self.batch_count;
        let mut tests = Vec::new();
        for (case, position) in batch.list("batched")?.iter().zip(1..) {
            if case.get("batched").is_some() {
                bail!("a batch cannot hold another batch");
            }
            let name = format!("batch{number}/{position}");
            tests.push(self.add_test(batch.child(case), &name, points, number)?);
        }
        ensure!(!tests.is_empty(), "the batch has no cases");
        let mut group = Group::all(&format!("batch{number}"), tests, points);
        let is_earlier = |other: &f64| (1.0..number as f64).contains(other) && other.fract() == 0.0;
        for dependency in batch.list("dependencies")? {
            let Some(earlier) = as_number(dependency).filter(is_earlier) else {
                bail!("the dependency {dependency} is not the number of an earlier batch");
            };
            group.needs.push(format!("batch{earlier}"));
        }
        Ok(group)
    }

    /// Returns the test's index. `batch` is the number of its batch, or 0 if it is in none.
    fn add_test(
        &mut self,
        case: YamlTable,
        name: &str,
        points: f64,
        batch: usize,
    ) -> Result<usize> {
        if !case.value.is_object() {
            bail!("a case must be a table such as {{in: 1.in, out: 1.out}}");
        }
        let index = self.problem.tests.len();
        let mut test = Test::named(name);
        // DMOJ never shows a case's data.
        test.hidden = true;
        let binary = case.flag("binary_data")?;
        // In DMOJ an interactor decides alone, whatever checker is named.
        let checker = if self.problem.rules.task.is_interactive() {
            Checker::parse(None)?
        } else {
            Checker::parse(case.get("checker"))?
        };
        match &checker {
            Checker::Comparison(comparison) => test.comparison = *comparison,
            Checker::Python { call, .. } => {
                let facts = json!({
                    "point_value": points, "case_position": index, "batch": batch,
                    "binary_data": binary, "problem_id": self.problem.name,
                });
                test.checker_args = vec![call.to_string(), facts.to_string()];
            }
            Checker::Bridged(_) => {}
        }
        self.apply_common_settings(case, &checker)?;
        self.apply_output_limit(case)?;
        self.data.read(case, &mut test)?;
        if case.get("generator").is_none() {
            self.fill_in_absent_files(case, &mut test)?;
        }
        // The final newline shows only where bytes are compared.
        if test.comparison.mode == CompareMode::Exact
            && !binary
            && let Some(path) = test.answer.as_ref().and_then(Data::path)
        {
            let cannot_read = || format!("cannot read {}", path.display());
            test.answer = Some(with_final_newline(path).with_context(cannot_read)?);
        }
        self.problem.tests.push(test);
        Ok(index)
    }

    /// Gives the first case's settings to the problem, and checks that later cases agree.
    fn apply_common_settings(&mut self, case: YamlTable, checker: &Checker) -> Result<()> {
        let own = CommonSettings {
            checker_program: checker.program_identity(),
            binary: case.flag("binary_data")?,
            stream_files: stream_files(case)?,
        };
        if let Some(first) = &self.common {
            if own.checker_program != first.checker_program {
                bail!("checker programs that differ by case are not supported");
            }
            if own != *first {
                bail!("`binary_data` or `symlinks` that differ by case are not supported");
            }
            return Ok(());
        }
        let rules = &mut self.problem.rules;
        rules.binary = own.binary;
        if let Some(batch) = rules.task.batch_mut() {
            batch.checkers = Vec::from_iter(checker.program(self.programs).context("checker")?);
            [batch.input_file, batch.output_file] = own.stream_files.clone();
        }
        self.common = Some(own);
        Ok(())
    }

    /// The largest limit of any case holds for all.
    fn apply_output_limit(&mut self, case: YamlTable) -> Result<()> {
        let stated = case.number("output_limit_length", 1.0..=1e12)?;
        let bytes = stated.map_or(DEFAULT_OUTPUT_LIMIT, |bytes| bytes as u64);
        let limits = &mut self.problem.rules.limits;
        if self.problem.tests.is_empty() || bytes > limits.output {
            limits.output = bytes;
        }
        Ok(())
    }

    /// In a listed case, an absent input or answer is empty.
    fn fill_in_absent_files(&self, case: YamlTable, test: &mut Test) -> Result<()> {
        let lacks_answer = test.answer.is_none() && self.problem.rules.task.uses_comparison();
        if self.from_patterns
            && (test.input.is_none() || lacks_answer)
            && let Some(present) = case.text("in")?.or(case.text("out")?)
        {
            bail!("{present} has no file to pair with; add it, or list the cases");
        }
        test.input.get_or_insert_with(|| Vec::new().into());
        test.answer.get_or_insert_with(|| Vec::new().into());
        Ok(())
    }
}

/// The names under which standard input and standard output are also files.
fn stream_files(case: YamlTable) -> Result<[Option<String>; 2]> {
    let file_io = case.table("file_io");
    let mut input = file_io.text("input")?;
    let mut output = file_io.text("output")?;
    let symlinks = case.get("symlinks").and_then(Value::as_object);
    for (name, target) in symlinks.into_iter().flatten() {
        let stream = match target.as_str() {
            Some("/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0") => &mut input,
            Some("/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1") => &mut output,
            _ => bail!(
                "`symlinks` to {target} are not supported, only those to /dev/stdin and /dev/stdout"
            ),
        };
        if stream.replace(name.clone()).is_some() {
            bail!("two `symlinks` to one stream are not supported");
        }
    }
    let input = input.map(plain_file_name).transpose()?;
    let output = output.map(plain_file_name).transpose()?;
    Ok([input, output])
}
