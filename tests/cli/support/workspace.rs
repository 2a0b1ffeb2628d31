//! A temporary workspace with a cache and a temporary folder of its own, and the grader run in it.
//!
//! Arguments are given as one string, which is split as a shell would split it. No shell runs.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::process::{GRADER, Output, run};
use super::results::verdicts;

/// Variables of the test's own environment that would change what the grader prints.
const OUTPUT_VARIABLES: [&str; 4] = [
    "GITHUB_ACTIONS",
    "GITHUB_STEP_SUMMARY",
    "COLUMNS",
    "CLICOLOR_FORCE",
];

pub struct Workspace {
    /// Holds the workspace, which is named `course`, and beside it the folders `cache` and `tmp`.
    pub parent: TempDir,
    pub root: PathBuf,
}

impl Workspace {
    /// Creates a workspace that has only an empty `grader.toml`.
    pub fn empty() -> Self {
        let parent = tempfile::tempdir().unwrap();
        // Everyone may read it, so that only the sandbox keeps programs out.
        fs::set_permissions(parent.path(), Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(parent.path().join("tmp")).unwrap();
        let root = parent.path().join("course");
        let workspace = Self { parent, root };
        workspace.write("grader.toml", "");
        workspace
    }

    /// Creates a workspace with the problem `double`, which has these settings and one test, with
    /// the input 21 and the answer 42.
    pub fn new(settings: &str) -> Self {
        let workspace = Self::empty();
        workspace.add_test("1", "21\n", "42\n");
        workspace.write("problems/double/problem.toml", settings);
        workspace
    }

    /// Returns the absolute form of a path inside the workspace.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    /// Returns the path of a file or folder beside the workspace, such as `cache`.
    pub fn sibling(&self, path: impl AsRef<Path>) -> PathBuf {
        self.parent.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn write_executable(&self, path: &str, contents: &str) -> &Self {
        self.write(path, contents);
        fs::set_permissions(self.path(path), Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Writes several files below `folder`. In `files`, each comes after a line `--- NAME`.
    pub fn write_all(&self, folder: &str, files: &str) -> &Self {
        for file in files.split("\n--- ").skip(1) {
            let (name, contents) = file.split_once('\n').unwrap_or((file, ""));
            let contents = format!("{}\n", contents.trim_end());
            self.write(format!("{folder}/{name}"), contents);
        }
        self
    }

    /// Writes a file of `size` bytes that begins with `start`. The rest takes no disk space.
    pub fn write_sparse(&self, path: &str, start: &str, size: u64) -> &Self {
        self.write(path, start);
        let file = File::options().write(true).open(self.path(path)).unwrap();
        file.set_len(size).unwrap();
        self
    }

    /// Fills `folder` with `count` empty files. They are hard links, which are quicker to make.
    pub fn write_many(&self, folder: &str, extension: &str, count: usize) -> &Self {
        let path = |number| self.path(format!("{folder}/f{number}.{extension}"));
        self.write(path(0), "");
        for number in 1..count {
            fs::hard_link(path(0), path(number)).unwrap();
        }
        self
    }

    /// Adds a test to the problem `double`.
    pub fn add_test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("problems/double/tests/{name}.in"), input)
            .write(format!("problems/double/tests/{name}.out"), answer)
    }

    /// Adds a submission to the problem `double`. `file` has the form `STUDENT.EXTENSION`.
    pub fn submit(&self, file: &str, source: impl AsRef<[u8]>) -> &Self {
        let (student, extension) = file.rsplit_once('.').unwrap();
        self.write(format!("submissions/{student}/double.{extension}"), source)
    }

    /// Prepares to run `program`, which is the grader or something that starts it, in the
    /// workspace.
    pub fn command_for(&self, program: impl AsRef<Path>, args: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(args).unwrap());
        command.current_dir(&self.root).stdin(Stdio::null());
        command.env("GRADER_CACHE_DIR", self.sibling("cache"));
        command.env("TMPDIR", self.sibling("tmp"));
        for name in OUTPUT_VARIABLES {
            command.env_remove(name);
        }
        command
    }

    /// Prepares to run the grader.
    pub fn command(&self, args: &str) -> Command {
        self.command_for(GRADER, args)
    }

    /// Prepares to run the grader from a shell, after the shell command `setup`, such as `ulimit`.
    pub fn command_after(&self, setup: &str, args: &str) -> Command {
        let mut command = self.command_for("sh", "-c");
        command.args([&format!("{setup} && exec \"$@\""), "sh", GRADER]);
        command.args(shlex::split(args).unwrap());
        command
    }

    /// Prepares to run the grader with 512 MiB of address space and 20 s of CPU time. Beyond those,
    /// it dies of a signal.
    pub fn limited_command(&self, args: &str) -> Command {
        self.command_after("ulimit -v 524288 && ulimit -t 20", args)
    }

    /// Runs the grader, and asserts that it exits with `status`.
    #[track_caller]
    pub fn grader(&self, args: &str, status: i32) -> Output {
        run(&mut self.command(args), status)
    }

    /// Like [`Self::grader`], but asks for JSON and parses it.
    #[track_caller]
    pub fn json(&self, args: &str, status: i32) -> Value {
        self.grader(&format!("{args} --format json"), status).json()
    }

    /// Grades the workspace, which must succeed, and returns the verdicts as in `ada=AC bo=WA`.
    #[track_caller]
    pub fn verdicts(&self) -> String {
        verdicts(&self.json("run", 0))
    }
}

/// Returns a value for `PATH` in which `folder` is searched first.
pub fn search_path_with(folder: &Path) -> String {
    format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())
}

/// Makes `python3` the one for which pytest is installed, if there is one.
pub fn prefer_python_with_pytest(command: &mut Command) {
    let search_path = std::env::var_os("PATH").unwrap();
    if let Some(folder) =
        std::env::split_paths(&search_path).find(|own| own.join("pytest").is_file())
    {
        command.env("PATH", search_path_with(&folder));
    }
}
