//! Creates a workspace (`grader init`) or a problem (`grader new`) from the templates embedded in
//! the binary. No file is ever overwritten.

mod assignments;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use crate::cache::Cache;
use crate::config::Workspace;
use crate::files::write_atomically;
use crate::language::{Languages, Toolchains};
use crate::text::name_key;
pub use assignments::Assignment;

/// The name of the example problem in a new workspace.
const EXAMPLE_PROBLEM: &str = "largest";

/// The relative path and the contents of a file under `templates/`.
type TemplateFile = (&'static str, &'static str);

/// Embeds the [`TemplateFile`] whose path is the concatenation of the arguments.
macro_rules! template {
    ($($part:literal),+) => {
        (concat!($($part),+), include_str!(concat!("templates/", $($part),+)))
    };
}

/// Embeds a problem's programs in one language, with the reference solution first.
macro_rules! programs {
    ($extension:literal) => {
        [
            template!("reference.", $extension),
            template!("generator.", $extension),
            template!("validator.", $extension),
            template!("solutions/wrong_answer/starts-at-zero.", $extension),
        ]
    };
}

/// The files that are the same in every language. All the generators print the same input, so the
/// generated test is up to date with each of them.
const COMMON_FILES: [TemplateFile; 8] = [
    template!("problem.toml"),
    template!("statement.md"),
    template!("tests/sample/1.in"),
    template!("tests/sample/1.out"),
    template!("tests/negative.in"),
    template!("tests/negative.out"),
    template!("tests/random/1.in"),
    template!("tests/random/1.out"),
];

/// The languages that have templates, in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Template {
    Python,
    Cpp,
    Rust,
}

impl Template {
    fn language_id(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::Cpp => "cpp",
            Self::Rust => "rust",
        }
    }

    fn programs(self) -> [TemplateFile; 4] {
        match self {
            Self::Python => programs!("py"),
            Self::Cpp => programs!("cpp"),
            Self::Rust => programs!("rs"),
        }
    }
}

/// The files that were created, and a warning if their language is not installed.
#[derive(Default)]
pub struct Scaffold {
    pub created: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Makes `folder` a workspace. The example problem and student are left out if the folder already
/// has problems or submissions, because they would show up in the grades.
pub fn init(folder: &Path, language: Option<Template>) -> Result<Scaffold> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let workspace = Workspace::open(Some(folder))?;
    let folder = folder.strip_prefix(".").unwrap_or(folder);
    let mut scaffold = Scaffold::default();

    let (settings_name, settings) = template!("grader.toml");
    let is_settings_file = |name: &String| name.eq_ignore_ascii_case(settings_name);
    if !visible_names(&workspace.root).iter().any(is_settings_file) {
        scaffold.create_file(folder.join(settings_name), settings)?;
    }

    let problems = folder.join("problems");
    let submissions = folder.join("submissions");
    if visible_names(&problems).is_empty() && visible_names(&submissions).is_empty() {
        let example = problems.join(EXAMPLE_PROBLEM);
        let template = scaffold.create_problem(&workspace, &example, language)?;
        let [(reference_name, source), ..] = template.programs();
        let file_name = reference_name.replace("reference", EXAMPLE_PROBLEM);
        scaffold.create_file(submissions.join("example-student").join(file_name), source)?;
    }
    Ok(scaffold)
}

/// Creates the problem `name` in the folder `problems`.
pub fn new_problem(
    workspace: &Workspace,
    problems: &Path,
    name: &str,
    language: Option<Template>,
    assignment: Option<Assignment>,
) -> Result<Scaffold> {
    let name = name.trim_end_matches('/');
    let is_allowed = |c: char| c.is_alphanumeric() || "-_ +".contains(c);
    let starts_and_ends_well = name.starts_with(char::is_alphanumeric) && name.trim() == name;
    ensure!(
        starts_and_ends_well && name.chars().all(is_allowed),
        "`{name}` cannot name a problem; start with a letter or digit, and go on with those, \
         `-` and `_`"
    );
    for existing in visible_names(problems) {
        let stem = existing.split('.').next().unwrap_or(&existing);
        if name_key(stem) == name_key(name) {
            let path = problems.join(existing);
            bail!("{} exists already; choose another name", path.display());
        }
    }
    let mut scaffold = Scaffold::default();
    let folder = problems.join(name);
    let Some(assignment) = assignment else {
        scaffold.create_problem(workspace, &folder, language)?;
        return Ok(scaffold);
    };
    let toolchain = toolchains_of(workspace)?.get(assignment.language_id());
    scaffold.warnings.extend(toolchain.err());
    for (name, contents) in assignment.files() {
        scaffold.create_file(folder.join(name), contents)?;
    }
    Ok(scaffold)
}

impl Scaffold {
    /// Writes the example problem in `language`, or else in the first language that is installed.
    /// Returns the language that it used.
    fn create_problem(
        &mut self,
        workspace: &Workspace,
        folder: &Path,
        language: Option<Template>,
    ) -> Result<Template> {
        let toolchains = toolchains_of(workspace)?;
        let is_installed = |template: &Template| toolchains.get(template.language_id()).is_ok();
        let template = language
            .or_else(|| {
                Template::value_variants()
                    .iter()
                    .copied()
                    .find(is_installed)
            })
            .unwrap_or(Template::Python);
        if let Err(reason) = toolchains.get(template.language_id()) {
            self.warnings.push(reason);
        }
        for (name, contents) in COMMON_FILES.into_iter().chain(template.programs()) {
            self.create_file(folder.join(name), contents)?;
        }
        Ok(template)
    }

    fn create_file(&mut self, path: PathBuf, contents: &str) -> Result<()> {
        if path.symlink_metadata().is_ok() {
            bail!("{} exists already, and is not overwritten", path.display());
        }
        write_atomically(&path, |out| out.write_all(contents.as_bytes()))?;
        self.created.push(path);
        Ok(())
    }
}

fn toolchains_of(workspace: &Workspace) -> Result<Toolchains> {
    let cache = Arc::new(Cache::from_environment());
    let languages = Languages::new(&workspace.languages)?;
    Ok(Toolchains::new(&languages, &workspace.root, &cache))
}

/// Lists the names in `folder` that do not start with a dot. A missing folder has none.
fn visible_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| !name.starts_with('.')).collect()
}
