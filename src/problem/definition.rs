//! The `Problem` type: what every package format is read into.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::check::Check;
use super::expectation::Expectation;
use super::scoring::Group;
use super::secret_folders::{is_secret_name, visible_secrets_warning};
use super::task::{SetterProgram, Task};
use super::test_case::Test;
use super::unit_tests::UnitTests;
use crate::config::Moment;
use crate::language::Languages;
use crate::model::{Data, Fingerprint, Include, Limits, ProjectCommands, Source};
use crate::submission::SolutionRules;
use crate::syntax::file_words;

/// Every field is part of the problem's [fingerprint](Self::fingerprint) unless it is marked
/// `skip`, so skip only what cannot change a result.
#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub name: String,
    #[serde(skip)]
    pub package: Package,
    #[serde(skip)]
    pub title: Option<String>,
    pub rules: JudgingRules,
    /// Students hand in the outputs for its tests, and no program.
    pub is_output_only: bool,
    /// Set if the package has no time limit, and one must be derived from its solutions.
    pub derived_time: Option<DerivedTime>,
    /// In running order. A test that several groups share is listed once.
    pub tests: Vec<Test>,
    pub unit_tests: Option<UnitTests>,
    pub scoring: Group,
    pub checks: Vec<Check>,
    /// The points of the tests and of the checks.
    pub max_score: f64,
    /// The setter's files that are built together with a submission.
    pub includes: Vec<Include>,
    /// The ids of the languages that the package names or has a driver for. Empty stands for all.
    pub supported_languages: Vec<String>,
    pub building: Building,
    /// The solution that supplies the answers that are not stored.
    pub reference: Option<Source>,
    #[serde(skip)]
    pub authoring: Authoring,
    #[serde(skip)]
    pub marking: Marking,
}

/// How a problem counts towards a grade, besides by its tests.
#[derive(Clone, Debug, Default)]
pub struct Marking {
    /// The most points of each item that is marked by hand.
    pub rubric: BTreeMap<String, f64>,
    pub weight: Option<f64>,
    pub deadline: Option<Moment>,
}

/// What the teacher has set about how solutions are built.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Building {
    /// Absent if they are the workspace's.
    #[serde(skip)]
    pub languages: Option<Arc<Languages>>,
    /// Stands for `languages` in the fingerprint.
    pub language_settings: String,
    /// The ids of the languages in which a solution may be written. Empty allows all.
    pub allowed_languages: Vec<String>,
    pub project: Option<ProjectCommands>,
    /// The words of the problem's commands that may name installed programs.
    pub programs: BTreeSet<String>,
    /// Included sources and headers lie in the working folder too, and not only included data.
    pub stages_all_includes: bool,
}

/// Where a problem was read from.
#[derive(Clone, Debug)]
pub struct Package {
    pub folder: PathBuf,
    /// The name of its format, as `grader list` shows it.
    pub format: &'static str,
    /// Whether it has a workspace's own layout, so that `regen` and `--save` may write into it.
    pub writable: bool,
}

/// What decides the result of one program on one test, apart from the program and the test.
/// The result cache is keyed by all of it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct JudgingRules {
    pub task: Task,
    pub limits: Limits,
    /// Test files are used byte for byte. Otherwise their encoding and line ends are normalized.
    pub binary: bool,
    /// The limits of checkers and interactors, if the package sets them.
    pub checker_limits: Option<Limits>,
}

/// What only the setter's commands use: `verify`, `regen` and `stress`.
#[derive(Clone, Debug, Default)]
pub struct Authoring {
    pub validators: Vec<SetterProgram>,
    /// The generator that `stress` uses, with `stress_args` as its arguments.
    pub generator: Option<Arc<Source>>,
    pub stress_args: Vec<String>,
    /// The names of the tests that `[[generate]]` entries describe.
    pub generated_tests: HashSet<String>,
    /// Present if another tool's package describes how its test files are made.
    pub generation: Option<GenerationPlan>,
    /// The settings that all tests share, for judging an input that belongs to no test.
    pub test_defaults: Test,
    pub solutions: Vec<Solution>,
    /// Warnings about the solutions and validators in the package that cannot be used.
    pub skipped_programs: Vec<String>,
    /// Files in the tests' folders that belong to no test.
    pub stray_files: Vec<PathBuf>,
    /// The unused files that reading has warned of already, so that `verify` need not.
    pub reported_files: HashSet<PathBuf>,
}

/// The files that `regen` writes into another tool's package.
#[derive(Clone, Debug, Default)]
pub struct GenerationPlan {
    /// Each has a recipe, and its stored input and answer if those exist. Not all are graded.
    pub tests: Vec<Test>,
    /// The other files, such as the settings of groups.
    pub files: Vec<(PathBuf, Data)>,
    /// The file that lists the SHA-256 of each input and answer, if the format has one.
    pub checksums: Option<PathBuf>,
}

/// The time limit is the slowest accepted solution's time × `multiplier`, rounded up to a multiple
/// of `resolution` seconds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct DerivedTime {
    pub multiplier: f64,
    pub resolution: f64,
}

/// One of the setter's own solutions, with the result that it should get.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Its path inside the problem's folder.
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
}

impl Problem {
    /// A batch problem with the default limits, worth 100 points, without tests or programs.
    pub fn new(name: &str, folder: &Path, format: &'static str) -> Self {
        Self {
            name: name.into(),
            package: Package {
                folder: folder.into(),
                format,
                writable: false,
            },
            title: None,
            rules: JudgingRules::default(),
            is_output_only: false,
            derived_time: None,
            tests: Vec::new(),
            unit_tests: None,
            scoring: Group::default(),
            checks: Vec::new(),
            max_score: 100.0,
            includes: Vec::new(),
            supported_languages: Vec::new(),
            building: Building::default(),
            reference: None,
            marking: Marking::default(),
            authoring: Authoring {
                stress_args: vec!["{seed}".into()],
                ..Authoring::default()
            },
        }
    }

    /// Whether it is another tool's package, which was made and timed on another machine.
    pub fn is_foreign(&self) -> bool {
        !matches!(self.package.format, "native" | "loose")
    }

    /// A hash of everything in the problem that can change a result. It is the same on every
    /// machine, as long as no time limit has been derived yet.
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        // Generators and solutions count only where they run during grading.
        let ungenerated = self.tests.iter().filter(|test| test.input.is_none());
        let generators: Vec<_> = ungenerated.map(|test| &test.generator).collect();
        let solutions = self
            .authoring
            .solutions
            .iter()
            .map(|solution| &solution.source);
        let timed_solutions = self.derived_time.map(|_| Vec::from_iter(solutions));
        Fingerprint::of(&(self, generators, timed_solutions))
    }

    /// What each test adds to the score, or `None` if only its group as a whole has points.
    pub fn points_of_tests(&self) -> Vec<Option<f64>> {
        let mut points = vec![Some(0.0); self.tests.len()];
        self.scoring.add_test_points(Some(1.0), &mut points);
        points
    }

    pub fn solution_rules(&self) -> SolutionRules<'_> {
        SolutionRules {
            includes: &self.includes,
            supported_languages: &self.supported_languages,
            allowed_languages: &self.building.allowed_languages,
            project: self.building.project.as_ref(),
            library: self
                .unit_tests
                .as_ref()
                .filter(|own| own.are_only_tests)
                .map(|own| &*own.library),
        }
    }

    /// Whether a solution is all that is in its folder, and not one program with an entry point.
    pub fn takes_projects(&self) -> bool {
        let rules = self.solution_rules();
        rules.project.is_some() || rules.library.is_some()
    }

    pub fn visible_secrets_warning(&self) -> Option<String> {
        let visible = self.tests.iter().filter(|test| !test.hidden);
        visible_secrets_warning(&self.name, visible.map(|test| &*test.name))
    }

    /// What to tell a setter whose reference may end with a status other than 0 on purpose.
    pub fn status_advice(&self, test: &Test) -> Option<String> {
        let could_name_status =
            !self.is_foreign() && !self.rules.task.is_interactive() && test.unit.is_none();
        (could_name_status && test.effects.status.is_none()).then(|| {
            format!("if the program is meant to exit with a status other than 0, write that status in tests/{}.status", test.name)
        })
    }

    /// The names of the tests and then of the checks, as a result lists them.
    pub fn test_names(&self) -> impl Iterator<Item = &str> {
        let tests = self.tests.iter().map(|test| &*test.name);
        tests.chain(self.checks.iter().map(|check| &*check.name))
    }

    /// Its solutions, and its reference, which must reproduce the stored answers.
    pub fn solutions_with_reference(&self) -> Vec<Solution> {
        let mut solutions = self.authoring.solutions.clone();
        if let Some(source) = &self.reference
            && solutions
                .iter()
                .all(|other| other.source.label != source.label)
        {
            let path = Path::new(&source.label);
            let name = path.strip_prefix(&self.package.folder).unwrap_or(path);
            let reference = Solution {
                name: name.display().to_string(),
                source: source.clone(),
                expectation: Expectation::accepted("the reference to reproduce the stored answers"),
            };
            solutions.insert(0, reference);
        }
        solutions
    }

    /// The indexes of the tests that a statement shows.
    pub fn samples(&self) -> Vec<usize> {
        let is_sample = |test: &Test| {
            let name = test.name.to_lowercase();
            let is_named = ["sample", "example"]
                .iter()
                .any(|word| name.starts_with(word));
            let is_secret = test.hidden || name.split('/').any(is_secret_name);
            (is_named || test.is_marked_as_sample) && !is_secret && test.unit.is_none()
        };
        let indexes = 0..self.tests.len();
        indexes
            .filter(|&index| is_sample(&self.tests[index]))
            .collect()
    }

    /// Lets a test that has no expected output run all the same. It then earns no points.
    pub fn run_unanswered_tests(&mut self) {
        if self.reference.is_some() || self.rules.task.is_interactive() || self.is_foreign() {
            return;
        }
        for test in &mut self.tests {
            test.is_unchecked = !test.has_expectation();
        }
        let (unchecked, checked): (Vec<_>, Vec<_>) =
            (0..self.tests.len()).partition(|&index| self.tests[index].is_unchecked);
        if !unchecked.is_empty() {
            let mut scoring = Group::each("", checked, self.max_score);
            scoring.add_tests(unchecked, 0.0);
            self.set_scoring(scoring);
        }
    }

    /// The highest memory limit of any test.
    pub fn max_memory(&self) -> u64 {
        let own = self.tests.iter().filter_map(|test| test.memory_limit);
        own.fold(self.rules.limits.memory, u64::max)
    }

    /// Sets the scoring, and makes the maximum score what its tests add up to.
    pub(super) fn set_scoring(&mut self, scoring: Group) {
        self.max_score = scoring.max_points();
        self.scoring = scoring;
    }
}

impl Building {
    /// Makes the programs that a `sh` command may name available to solutions.
    pub(super) fn add_command(&mut self, command: &str) {
        let could_be_program = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic()) && !word.contains(['/', '*', '%'])
        };
        self.programs
            .extend(file_words(command).filter(could_be_program).map(Into::into));
    }
}

impl Authoring {
    /// Records a program that cannot be used. `role` has its article, as in "a solution".
    pub(super) fn skip(&mut self, role: &str, error: &anyhow::Error) {
        let warning = format!("{role} is left out: {error:#}");
        self.skipped_programs.push(warning);
    }
}

#[cfg(test)]
mod tests {
    use crate::problem::test_package::TestPackage;

    const FILES: [(&str, &str); 5] = [
        ("tests/1.in", "1 2\n"),
        ("tests/1.out", "3\n"),
        ("checker.py", "exit(0)\n"),
        ("validator.py", "exit(0)\n"),
        ("solutions/accepted/sum.py", "print(3)\n"),
    ];

    /// Whether the fingerprint of a copy of the package, with this file written, is different.
    fn changes_fingerprint(name: &str, text: &str) -> bool {
        let packages = [
            TestPackage::of(&FILES),
            TestPackage::of(&FILES).with(name, text),
        ];
        let [old, new] = packages.map(|package| package.problem().fingerprint().unwrap());
        old != new
    }

    #[test]
    fn the_fingerprint_covers_what_can_change_a_result() {
        for (name, text) in [
            ("tests/1.in", "2 1\n"),
            ("tests/1.out", "4\n"),
            ("tests/1.args", "-v\n"),
            ("tests/1.files/data.txt", ""),
            ("tests/1.cmd", "program"),
            ("tests/1.status", "2"),
            ("tests/1.stderr", ""),
            ("tests/1.expected-files/total.txt", ""),
            ("problem.toml", "tests.1.time_limit = 1"),
            ("problem.toml", "checks.leaks.memory = true"),
            ("problem.toml", "run = './sum'"),
            ("problem.toml", "languages.c.flags = '-O0'"),
            ("problem.toml", "ignore_prompts = true"),
            ("checker.py", "exit(1)\n"),
            ("interactor.py", ""),
            ("reference.py", ""),
            ("include/helper.py", ""),
            ("problem.toml", "memory_limit = 100"),
            ("problem.toml", "points = 7"),
            ("problem.toml", "output_file = 'sum.out'"),
        ] {
            assert!(changes_fingerprint(name, text), "{name}: {text}");
        }
    }

    #[test]
    fn a_file_that_cannot_be_read_gives_no_fingerprint() {
        let package = TestPackage::of(&FILES);
        let problem = package.problem();
        std::fs::remove_file(package.path().join("tests/1.out")).unwrap();
        let error = problem.fingerprint().unwrap_err().to_string();
        assert!(
            error.starts_with("cannot read") && error.contains("1.out"),
            "{error}"
        );
    }

    #[test]
    fn the_fingerprint_ignores_the_folder_and_what_only_the_setter_uses() {
        for name in ["validator.py", "generator.py", "solutions/accepted/sum.py"] {
            assert!(!changes_fingerprint(name, "print(1)\n"), "{name}");
        }
    }
}
