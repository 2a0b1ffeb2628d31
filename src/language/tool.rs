//! Finds one program of a toolchain, such as `g++`, with its version and the files that it reads.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde::Deserialize;

use super::installed::metadata_fingerprint;
use super::lexical::CodePattern;
use crate::cache::{Cache, EntryKind, Key};
use crate::model::Data;
use crate::text::shorten;

/// The folders in which programs are looked for if `PATH` is not set.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// What an installation keeps in the folder that holds its `bin`. That folder is never made
/// readable as a whole, since it may be a home folder.
const INSTALLATION_PARTS: &str = "bin lib lib32 lib64 libexec include share conf jre jmods release \
                                  build.txt pyvenv.cfg x86_64-conda-linux-gnu x86_64-linux-gnu \
                                  aarch64-conda-linux-gnu aarch64-linux-gnu ssl/openssl.cnf";
/// The time after which a tool that was asked about itself is killed.
const QUERY_TIMEOUT: Duration = Duration::from_secs(30);
/// The maximum number of bytes that are read of a tool's answer.
const MAX_ANSWER_BYTES: u64 = 64 << 10;

/// How to ask a tool about itself: its table in `tools.toml`.
#[derive(Default, Deserialize)]
struct ToolQueries {
    /// The arguments with which a shim, such as pyenv's or rustup's, prints the path of the real
    /// program. Each further line is a folder to read, or `NAME=value` for the environment.
    locate: Option<Vec<String>>,
    /// If `locate` prints a folder, this is the path of the real program within it.
    program: Option<String>,
    /// The arguments with which it prints its version, if they are not `--version`.
    version: Option<Vec<String>>,
    /// How to read the answer to `locate`, if it is a list of the installed versions.
    listing: Option<VersionListing>,
}

#[derive(Deserialize)]
struct VersionListing {
    /// Matches the line of a usable version, with the groups `version` and `folder`. The last counts.
    pattern: CodePattern,
    /// What must be readable in that folder. The first is the real program.
    parts: Vec<String>,
    /// The environment variable that names the folder.
    variable: String,
}

/// Which output streams of a tool make up its answer.
enum Capture {
    Stdout,
    StdoutAndStderr,
}

pub struct Tool {
    /// Links are not resolved, since a program may behave according to the name it is called by.
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<(String, String)>,
    /// The folders from which it imports modules, as it has named them.
    module_folders: Vec<PathBuf>,
    queries: ToolQueries,
    /// The version that the tool listed as installed.
    listed_version: Option<String>,
}

impl Tool {
    /// Looks for `name` in `PATH` or, if it has a slash, relative to `workspace`.
    pub fn find(name: &str, workspace: &Path) -> io::Result<Option<Self>> {
        let path = if name.contains('/') {
            Some(workspace.join(name)).filter(|path| path.is_file())
        } else {
            search_path_for(name)
        };
        let Some(path) = path else { return Ok(None) };
        let mut tool = Self {
            queries: queries_for(&path.file_name().unwrap_or_default().to_string_lossy()),
            path: std::path::absolute(path)?,
            readable: Vec::new(),
            environment: Vec::new(),
            module_folders: Vec::new(),
            listed_version: None,
        };
        tool.resolve_shim(workspace)?;
        tool.readable.extend_from_slice(&tool.module_folders);
        tool.readable.extend(installation_of(&tool.path));
        if let Ok(target) = tool.path.canonicalize() {
            tool.readable.extend(installation_of(&target));
        }
        Ok(Some(tool))
    }

    /// The tool, followed by the interpreter that its `#!` line names. Empty if there is no such tool.
    pub fn find_with_interpreter(name: &str, workspace: &Path) -> io::Result<Vec<Self>> {
        let Some(tool) = Self::find(name, workspace)? else {
            return Ok(Vec::new());
        };
        let head = Data::file(&tool.path).head(256).unwrap_or_default();
        let interpreter = match interpreter_of(&String::from_utf8_lossy(&head)) {
            Some(name) => Self::find(name, workspace)?,
            None => None,
        };
        Ok([tool].into_iter().chain(interpreter).collect())
    }

    /// Asks the tool where the real program is and what it needs. The answer may depend on the
    /// workspace, which can have a file such as `.python-version`.
    fn resolve_shim(&mut self, workspace: &Path) -> io::Result<()> {
        let Some(arguments) = &self.queries.locate else {
            return Ok(());
        };
        let answer = self.query(arguments, workspace, Capture::Stdout)?;
        if self.queries.listing.is_some() {
            self.read_listing(&answer);
            return Ok(());
        }
        let mut lines = answer.lines();
        let mut real_path: PathBuf = Path::new(lines.next().unwrap_or_default()).iter().collect();
        real_path.extend(&self.queries.program);
        if real_path.is_absolute() && real_path.is_file() {
            self.path = real_path;
        }
        for line in lines {
            if line.starts_with('/') {
                self.module_folders.push(line.into());
            } else if let Some((name, value)) = line.split_once('=') {
                self.environment.push((name.into(), value.into()));
            }
        }
        Ok(())
    }

    fn read_listing(&mut self, answer: &str) {
        let Some(listing) = &self.queries.listing else {
            return;
        };
        let mut lines = answer.lines().rev();
        let Some(line) = lines.find_map(|line| listing.pattern.0.captures(line)) else {
            return;
        };
        let folder = &line["folder"];
        self.readable.extend(
            listing
                .parts
                .iter()
                .map(|part| Path::new(folder).join(part)),
        );
        self.path = Path::new(folder).join(&listing.parts[0]);
        self.environment
            .push((listing.variable.clone(), folder.into()));
        self.listed_version = Some(format!("{} {}", listing.parts[0], &line["version"]));
    }

    /// False if the tool lists its installed versions, and none of them is usable.
    pub fn is_usable(&self) -> bool {
        self.queries.listing.is_none() || self.listed_version.is_some()
    }

    /// Changes when the program is replaced, or a module is installed for it.
    pub fn fingerprint(&self) -> Key {
        metadata_fingerprint([&self.path].into_iter().chain(&self.module_folders))
    }

    /// The line in which the tool gives its version, or `unknown`.
    pub fn version(&self, cache: &Cache) -> String {
        if let Some(version) = &self.listed_version {
            return version.clone();
        }
        // The program may be a script that stays the same when the rest is upgraded.
        let key = metadata_fingerprint([&self.path].into_iter().chain(&self.readable));
        if let Some(version) = cache.text(EntryKind::ToolVersion, key) {
            return version;
        }
        let usual_arguments = ["--version".into()];
        let arguments = self.queries.version.as_deref().unwrap_or(&usual_arguments);
        let answer = self.query(arguments, Path::new("/"), Capture::StdoutAndStderr);
        let is_version = |line: &&str| {
            let has_digit = line.bytes().any(|byte| byte.is_ascii_digit());
            has_digit && !line.contains("warning") && !line.contains("option")
        };
        let Some(line) = answer.iter().flat_map(|text| text.lines()).find(is_version) else {
            return "unknown".into();
        };
        let version = shorten(line.trim_start_matches("info:").trim(), 100);
        cache.store_text(EntryKind::ToolVersion, key, &version);
        version
    }

    /// Runs the tool and returns what it prints. It is the user's own program, and runs outside the
    /// sandbox so that a shim can find its settings.
    fn query(&self, arguments: &[String], folder: &Path, capture: Capture) -> io::Result<String> {
        let output = tempfile::tempfile().or_else(|_| tempfile::tempfile_in("/var/tmp"));
        let mut output = output?;
        let stderr = match capture {
            Capture::Stdout => Stdio::null(),
            Capture::StdoutAndStderr => output.try_clone()?.into(),
        };
        let mut child = Command::new(&self.path)
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(stderr)
            .spawn()?;
        let started = Instant::now();
        while child.try_wait()?.is_none() {
            if started.elapsed() > QUERY_TIMEOUT {
                child.kill()?;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        let mut bytes = Vec::new();
        output.rewind()?;
        output.take(MAX_ANSWER_BYTES).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// The program that a `#!` line names, looking past `env` and its options and variables.
pub fn interpreter_of(head: &str) -> Option<&str> {
    let mut words = head.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let first = words.next()?;
    if first.ends_with("/env") {
        return words.find(|word| !word.starts_with('-') && !word.contains('='));
    }
    Some(first)
}

fn queries_for(tool_name: &str) -> ToolQueries {
    let tables = toml::from_str::<BTreeMap<String, ToolQueries>>(include_str!("tools.toml"));
    let mut tables = tables.unwrap_or_default().into_iter();
    let table = tables.find(|(prefix, _)| tool_name.starts_with(prefix));
    table.unwrap_or_default().1
}

/// Finds a program in `PATH`. Compiler caches are skipped, since they write to the home folder.
fn search_path_for(name: &str) -> Option<PathBuf> {
    let is_executable = |file: fs::Metadata| file.is_file() && file.mode() & 0o111 != 0;
    let is_no_cache = |target: PathBuf| !target.ends_with("ccache") && !target.ends_with("sccache");
    let search_path = env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
    env::split_paths(&search_path)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .filter(|path| fs::metadata(path).is_ok_and(is_executable))
        .find(|path| path.canonicalize().is_ok_and(is_no_cache))
}

/// The files and folders that were installed with a program, and the program itself.
fn installation_of(program: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if let Some(bin) = program.parent().filter(|folder| folder.ends_with("bin"))
        && let Some(prefix) = bin.parent()
    {
        let home = env::home_dir().unwrap_or_default();
        if prefix == home.join(".local") {
            paths.extend([prefix.join("lib"), prefix.join("libexec")]);
        } else if !home.starts_with(prefix) {
            paths.extend(INSTALLATION_PARTS.split(' ').map(|part| prefix.join(part)));
        }
    }
    paths.retain(|path| path.exists());
    paths.push(program.into());
    paths
}
