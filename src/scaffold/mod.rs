//! Makes a workspace or a problem from the templates in the binary. No file is ever overwritten.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::cache::Cache;
use crate::config::Workspace;
use crate::files::write_atomically;
use crate::language::{Languages, Toolchains};
use crate::text::name_key;

const EXAMPLE: &str = "largest";

macro_rules! template {
    ($path:expr) => {
        ($path, include_str!(concat!("templates/", $path)))
    };
}

macro_rules! programs {
    ($extension:literal) => {
        [
            template!(concat!("reference.", $extension)),
            template!(concat!("generator.", $extension)),
            template!(concat!("validator.", $extension)),
            template!(concat!(
                "solutions/wrong_answer/starts-at-zero.",
                $extension
            )),
        ]
    };
}

/// Every language's generator prints the same, so that these tests are up to date with each.
const DATA: [(&str, &str); 8] = [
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Template {
    Python,
    Cpp,
    Rust,
}

#[derive(Default)]
pub struct Scaffold {
    pub created: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Template {
    fn id(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::Cpp => "cpp",
            Self::Rust => "rust",
        }
    }

    /// The reference comes first.
    fn programs(self) -> [(&'static str, &'static str); 4] {
        match self {
            Self::Python => programs!("py"),
            Self::Cpp => programs!("cpp"),
            Self::Rust => programs!("rs"),
        }
    }
}

/// The examples are left out of a folder that has problems or submissions already: they would get into the grades.
pub fn init(folder: &Path, wanted: Option<Template>) -> Result<Scaffold> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let (workspace, mut scaffold) = (Workspace::open(Some(folder))?, Scaffold::default());
    let folder = folder.strip_prefix(".").unwrap_or(folder);
    let (name, settings) = template!("grader.toml");
    if !names_in(&workspace.root)
        .iter()
        .any(|taken| taken.eq_ignore_ascii_case(name))
    {
        scaffold.create(folder.join(name), settings)?;
    }
    let [problems, submissions] = ["problems", "submissions"].map(|name| folder.join(name));
    if names_in(&problems).is_empty() && names_in(&submissions).is_empty() {
        let template = scaffold.problem(&workspace, &problems.join(EXAMPLE), wanted)?;
        let [(reference, source), ..] = template.programs();
        scaffold.create(
            submissions
                .join("example-student")
                .join(reference.replace("reference", EXAMPLE)),
            source,
        )?;
    }
    Ok(scaffold)
}

pub fn new_problem(
    workspace: &Workspace,
    problems: &Path,
    name: &str,
    wanted: Option<Template>,
) -> Result<Scaffold> {
    let name = name.trim_end_matches('/');
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_ +".contains(letter);
    ensure!(
        name.starts_with(char::is_alphanumeric)
            && name.trim() == name
            && name.chars().all(is_plain),
        "`{name}` cannot name a problem; start with a letter or digit, and go on with those, `-` and `_`"
    );
    let is_alike =
        |taken: &String| name_key(taken.split('.').next().unwrap_or(taken)) == name_key(name);
    if let Some(taken) = names_in(problems).into_iter().find(is_alike) {
        bail!(
            "{} exists already; choose another name",
            problems.join(taken).display()
        );
    }
    let mut scaffold = Scaffold::default();
    scaffold.problem(workspace, &problems.join(name), wanted)?;
    Ok(scaffold)
}

impl Scaffold {
    fn problem(
        &mut self,
        workspace: &Workspace,
        folder: &Path,
        wanted: Option<Template>,
    ) -> Result<Template> {
        let cache = Arc::new(Cache::from_environment());
        let toolchains = Toolchains::new(
            &Languages::new(&workspace.languages)?,
            &workspace.root,
            &cache,
        );
        let mut all = <Template as clap::ValueEnum>::value_variants()
            .iter()
            .copied();
        let template = wanted
            .or_else(|| all.find(|it| toolchains.get(it.id()).is_ok()))
            .unwrap_or(Template::Python);
        self.warnings.extend(toolchains.get(template.id()).err());
        for (name, contents) in DATA.into_iter().chain(template.programs()) {
            self.create(folder.join(name), contents)?;
        }
        Ok(template)
    }

    fn create(&mut self, path: PathBuf, contents: &str) -> Result<()> {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists already, and is not overwritten",
            path.display()
        );
        write_atomically(&path, |out| out.write_all(contents.as_bytes()))?;
        self.created.push(path);
        Ok(())
    }
}

/// Hidden ones aside. Empty for a folder that is not there.
fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    names
        .map(|name| name.to_string_lossy().into_owned())
        .filter(|name| !name.starts_with('.'))
        .collect()
}
