//! Finds one program of a toolchain, and what it needs to read.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::cache::{Cache, EntryKind, Key};
use crate::text::shorten;

/// What a toolchain keeps beside its `bin`. The folder above is never granted whole: it may be a home folder.
const BESIDE_BIN: &[&str] = &[
    "bin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "share",
    "conf",
    "jre",
    "jmods",
    "release",
    "build.txt",
    "pyvenv.cfg",
    "x86_64-conda-linux-gnu",
    "x86_64-linux-gnu",
    "aarch64-conda-linux-gnu",
    "aarch64-linux-gnu",
];
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Questions {
    locate: Vec<String>,
    program: Option<String>,
    version: Option<Vec<String>>,
}

pub struct Tool {
    /// Not resolved further, since a program may go by the name that it is called.
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<(String, String)>,
    questions: Questions,
}

impl Tool {
    /// `name` is looked up in `PATH` or, if it has a slash, from `root`.
    pub fn find(name: &str, root: &Path) -> Option<Self> {
        let found = if name.contains('/') {
            Some(root.join(name)).filter(|path| path.is_file())
        } else {
            on_path(name)
        };
        let path = std::path::absolute(found?).ok()?;
        let questions = questions_for(&path.file_name()?.to_string_lossy());
        let mut tool = Self {
            path,
            readable: Vec::new(),
            environment: Vec::new(),
            questions,
        };
        tool.locate(root);
        for program in [Some(tool.path.clone()), tool.path.canonicalize().ok()]
            .into_iter()
            .flatten()
        {
            tool.readable.extend(installation(&program));
        }
        Some(tool)
    }

    fn locate(&mut self, root: &Path) {
        let arguments = Some(&self.questions.locate).filter(|arguments| !arguments.is_empty());
        let answer = arguments
            .and_then(|arguments| ask(&self.path, arguments, root, false))
            .unwrap_or_default();
        let mut lines = answer.lines();
        let real = lines.next().map(|line| {
            Path::new(line)
                .iter()
                .chain(self.questions.program.iter().map(AsRef::as_ref))
                .collect()
        });
        if let Some(real) = real.filter(|real: &PathBuf| real.is_absolute() && real.is_file()) {
            self.path = real;
        }
        for line in lines {
            match line.split_once('=') {
                _ if line.starts_with('/') => self.readable.push(line.into()),
                Some((name, value)) => self.environment.push((name.into(), value.into())),
                None => {}
            }
        }
    }

    /// Changes when the program is replaced, or something is installed in a folder that it reads.
    pub fn stamp(&self) -> Key {
        stamp_of([&self.path].into_iter().chain(&self.readable).cloned())
    }

    pub fn version(&self, cache: &Cache) -> String {
        let key = self.stamp();
        cache.text(EntryKind::ToolVersion, key).unwrap_or_else(|| {
            let arguments = self
                .questions
                .version
                .clone()
                .unwrap_or_else(|| vec!["--version".into()]);
            let answer = ask(&self.path, &arguments, Path::new("/"), true).unwrap_or_default();
            let is_version = |line: &&str| {
                line.contains(|letter: char| letter.is_ascii_digit())
                    && !line.contains("warning")
                    && !line.contains("option")
            };
            let Some(line) = answer.lines().find(is_version) else {
                return "unknown".into();
            };
            let version = shorten(line.trim_start_matches("info:").trim(), 100);
            cache.store_text(EntryKind::ToolVersion, key, &version);
            version
        })
    }
}

pub fn stamp_of(paths: impl Iterator<Item = PathBuf>) -> Key {
    let stamp = |path: &Path| {
        fs::metadata(path)
            .ok()
            .map(|found| (found.size(), found.mtime(), found.mtime_nsec()))
    };
    paths
        .fold(Key::builder(), |key, path| key.value((stamp(&path), path)))
        .finish()
}

fn questions_for(name: &str) -> Questions {
    let known: BTreeMap<String, Questions> =
        toml::from_str(include_str!("tools.toml")).unwrap_or_default();
    known
        .into_iter()
        .find(|(start, _)| name.starts_with(start))
        .map(|(_, questions)| questions)
        .unwrap_or_default()
}

/// Compiler caches are passed over, since they write to the home folder.
fn on_path(name: &str) -> Option<PathBuf> {
    let is_program = |path: &PathBuf| {
        fs::metadata(path).is_ok_and(|found| found.is_file() && found.mode() & 0o111 != 0)
            && path
                .canonicalize()
                .is_ok_and(|real| !real.ends_with("ccache") && !real.ends_with("sccache"))
    };
    let search = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    std::env::split_paths(&search)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(is_program)
}

fn installation(program: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let prefix = program
        .parent()
        .filter(|folder| folder.ends_with("bin"))
        .and_then(Path::parent);
    let parts = match prefix {
        Some(prefix) if prefix == home.join(".local") => {
            vec![prefix.join("lib"), prefix.join("libexec")]
        }
        Some(prefix) if !home.starts_with(prefix) => {
            BESIDE_BIN.iter().map(|part| prefix.join(part)).collect()
        }
        _ => Vec::new(),
    };
    parts
        .into_iter()
        .filter(|part| part.exists())
        .chain([program.into()])
        .collect()
}

/// Runs one of the user's own tools outside the sandbox, where its shim can find its settings.
fn ask(program: &Path, arguments: &[String], folder: &Path, with_errors: bool) -> Option<String> {
    let mut output = tempfile::tempfile()
        .or_else(|_| tempfile::tempfile_in("/var/tmp"))
        .ok()?;
    let errors = if with_errors {
        output.try_clone().ok()?.into()
    } else {
        Stdio::null()
    };
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(output.try_clone().ok()?)
        .stderr(errors);
    let (mut child, started) = (command.spawn().ok()?, Instant::now());
    while child.try_wait().ok()?.is_none() {
        if started.elapsed() > PATIENCE {
            child.kill().ok()?;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let mut bytes = Vec::new();
    output
        .rewind()
        .and_then(|()| output.take(1 << 16).read_to_end(&mut bytes))
        .ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
