//! Reads BAPCtools' `generators/generators.yaml`, which describes how the files in `data/` are made.

mod case;
mod node;
mod tree;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::programs::ProgramReader;
use crate::model::Source;
use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::yaml;
use crate::problem::{
    ANSWER_FILE, AnswerSource, GenerationPlan, GeneratorCall, GeneratorOutput, IMAGE_EXTENSIONS,
    INPUT_FILE, Problem, Recipe, TEXT_EXTENSIONS, Test, stored_file,
};
use case::{CaseRule, SolutionRule};
pub use case::{count_values, is_case};
pub use node::Node;
pub use tree::children;

/// What the file describes.
#[derive(Default)]
pub struct Described {
    /// Each has a name, a recipe, a source for its answer and perhaps a generator, but no data.
    pub cases: Vec<Test>,
    /// The path below `data/` of each group that has settings, and their text.
    pub group_settings: Vec<(String, String)>,
    pub path: PathBuf,
    data_folder: PathBuf,
}

struct Reader<'a> {
    programs: ProgramReader<'a>,
    root: &'a Node,
    folder: FolderListing,
    data_folder: &'a Path,
    /// The programs that have been read, by the text that names them.
    sources: HashMap<String, Arc<Source>>,
}

/// `None` if the package has no such file.
pub fn read(programs: ProgramReader) -> Result<Option<Described>> {
    let package = &programs.context.listing;
    let folder = package.subfolder("generators")?;
    let Some(path) = folder.file("generators.yaml").map(Path::to_path_buf) else {
        return Ok(None);
    };
    let root = &yaml::read_untyped(&path)?;
    let in_file = || path.display().to_string();
    let rules = tree::read_rules(root, &programs.metadata.constants).with_context(in_file)?;
    for warning in &rules.warnings {
        programs.context.warn_in(&path, warning);
    }
    let data_folder = package
        .folder("data")
        .map_or(package.path.join("data"), Into::into);
    let mut reader = Reader {
        programs,
        root,
        folder,
        data_folder: &data_folder,
        sources: HashMap::new(),
    };
    let read_case = |rule: &CaseRule| {
        reader
            .case(rule)
            .with_context(|| format!("data/{}", rule.name))
    };
    let cases = rules.cases.iter().map(read_case).collect::<Result<_>>();
    Ok(Some(Described {
        cases: cases.with_context(in_file)?,
        group_settings: rules.group_settings,
        path,
        data_folder,
    }))
}

impl Described {
    /// What `regen` writes. The cases take the settings of the problem's tests of the same names.
    pub fn into_plan(self, problem: &Problem) -> GenerationPlan {
        let graded: HashMap<_, _> = problem
            .tests
            .iter()
            .map(|test| (&test.name, test))
            .collect();
        let mut plan = GenerationPlan::default();
        for (group, text) in self.group_settings {
            let path = self.data_folder.join(group).join("test_group.yaml");
            plan.files.push((path, text.into_bytes().into()));
        }
        for case in self.cases {
            let Some(recipe) = &case.recipe else { continue };
            if !has_input(&case) {
                let aliases = recipe.aliases.iter();
                let copies =
                    aliases.filter_map(|(own, other)| Some((own, recipe.given.get(other)?)));
                for (extension, data) in recipe.given.iter().chain(copies) {
                    plan.files.push((recipe.path_of(extension), data.clone()));
                }
                continue;
            }
            let settings = graded.get(&case.name).copied();
            plan.tests.push(Test {
                input: stored_file(&recipe.input_path),
                answer: stored_file(&recipe.answer_path),
                name: case.name,
                generator: case.generator,
                answer_source: case.answer_source,
                recipe: case.recipe,
                skips_validation: settings.is_none(),
                ..settings.cloned().unwrap_or_default()
            });
        }
        plan
    }
}

/// A sample that only the statement shows has none.
pub fn has_input(case: &Test) -> bool {
    let is_given = |recipe: &Arc<Recipe>| recipe.given.contains_key(INPUT_FILE);
    case.generator.is_some() || case.recipe.as_ref().is_some_and(is_given)
}

impl Reader<'_> {
    fn case(&mut self, rule: &CaseRule) -> Result<Test> {
        let path_of = |name: &str, extension| self.data_folder.join(format!("{name}.{extension}"));
        let mut recipe = Recipe {
            input_path: path_of(&rule.name, INPUT_FILE),
            answer_path: path_of(&rule.name, ANSWER_FILE),
            aliases: rule.aliases.clone(),
            original: rule.original.as_ref().map(|name| path_of(name, INPUT_FILE)),
            ..Recipe::default()
        };
        if let Some(stem) = &rule.copy {
            for extension in TEXT_EXTENSIONS.into_iter().chain(IMAGE_EXTENSIONS) {
                let path = self.in_package(&format!("generators/{stem}.{extension}"))?;
                recipe
                    .given
                    .extend(stored_file(&path).map(|data| (extension.into(), data)));
            }
            ensure!(
                !recipe.given.is_empty(),
                "there is no generators/{stem}.in to copy; add it"
            );
        }
        for (extension, text) in &rule.literals {
            recipe
                .given
                .insert(extension.clone(), text.clone().into_bytes().into());
        }
        let mut case = Test::named(&*rule.name);
        if let Some(command) = &rule.command {
            let source = self.program(&format!("generators/{}", command.program))?;
            case.generator = Some(GeneratorCall {
                retries: command.attempts[1..].to_vec(),
                output: GeneratorOutput::TestcaseFiles,
                ..GeneratorCall::new(source, command.attempts[0].clone())
            });
        }
        case.answer_source = self.answer_source(rule, &recipe)?;
        case.recipe = Some(Arc::new(recipe));
        ensure!(
            has_input(&case) || rule.name.starts_with("sample/"),
            "it has no input; add its .in"
        );
        Ok(case)
    }

    fn answer_source(&mut self, rule: &CaseRule, recipe: &Recipe) -> Result<AnswerSource> {
        let name = rule.original.as_ref().unwrap_or(&rule.name);
        let is_solved = ["sample/", "secret/", "fuzz/"]
            .iter()
            .any(|own| name.starts_with(own));
        Ok(match &rule.solution {
            _ if !is_solved || recipe.given.contains_key(ANSWER_FILE) => AnswerSource::Nothing,
            _ if self.programs.metadata.is_interactive_or_multi_pass() => AnswerSource::Empty,
            _ if !self.programs.metadata.answer_is_output => AnswerSource::Nothing,
            SolutionRule::Absent => AnswerSource::Nothing,
            SolutionRule::Unstated => AnswerSource::Reference,
            SolutionRule::Path(path) => AnswerSource::Solution(self.program(path.trim())?),
        })
    }

    /// `name` is a path from the package's root, or ends in a key of the file's `generators`.
    fn program(&mut self, name: &str) -> Result<Arc<Source>> {
        if let Some(known) = self.sources.get(name) {
            return Ok(Arc::clone(known));
        }
        let path = self.in_package(name)?;
        let key = name.strip_prefix("generators/");
        let listed = key.and_then(|key| self.root.get("generators")?.value(key));
        let mut paths = Vec::new();
        for file in listed.map_or(&[][..], Node::items) {
            let file = file.text().context("`generators` must list files")?;
            paths.push(self.in_package(&format!("generators/{file}"))?);
        }
        if paths.is_empty() {
            paths.push(path.clone());
        }
        for path in &paths {
            ensure!(path.exists(), "there is no {}; add it", path.display());
        }
        let source = Arc::new(self.programs.generator(&path, &paths, &self.folder)?);
        self.sources.insert(name.into(), Arc::clone(&source));
        Ok(source)
    }

    fn in_package(&self, name: &str) -> Result<PathBuf> {
        let mut path = PathBuf::new();
        for part in Path::new(name).components() {
            match part {
                Component::Normal(part) => path.push(part),
                Component::ParentDir => ensure!(path.pop(), "{name} lies outside the package"),
                _ => {}
            }
        }
        Ok(self.programs.context.folder().join(path))
    }
}
