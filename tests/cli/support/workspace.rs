//! A throw-away workspace, with a cache and a temporary folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");
/// Both double a number.
pub const DOUBLE_C: &str = "#include <stdio.h>\nint main(void) { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", 2 * n); }\n";
pub const DOUBLE_PY: &str = "print(2 * int(input()))\n";

pub struct Course {
    /// Holds the workspace, `cache` and `tmp`.
    pub outside: TempDir,
    pub root: PathBuf,
}

pub struct Ran {
    pub stdout: String,
    pub stderr: String,
}

impl Course {
    pub fn empty() -> Self {
        let outside = tempfile::tempdir().unwrap();
        // Open to all, so that it is the sandbox that keeps programs out.
        fs::set_permissions(outside.path(), fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(outside.path().join("tmp")).unwrap();
        let course = Self {
            root: outside.path().join("course"),
            outside,
        };
        course.write("grader.toml", "");
        course
    }

    /// With the problem `double`: one test, 21 to 42, and these settings.
    pub fn new(settings: &str) -> Self {
        let course = Self::empty();
        course
            .test("1", "21\n", "42\n")
            .write("problems/double/problem.toml", settings);
        course
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Files below `folder`, each after a line `--- NAME`.
    pub fn write_all(&self, folder: &str, files: &str) -> &Self {
        for file in files.split("\n--- ").skip(1) {
            let (name, contents) = file.split_once('\n').unwrap_or((file, ""));
            self.write(
                format!("{folder}/{name}"),
                format!("{}\n", contents.trim_end()),
            );
        }
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// A test of `double`.
    pub fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("problems/double/tests/{name}.in"), input)
            .write(format!("problems/double/tests/{name}.out"), answer)
    }

    /// A submission to `double`; `file` is `STUDENT.EXTENSION`.
    pub fn submit(&self, file: &str, source: impl AsRef<[u8]>) -> &Self {
        let (student, extension) = file.rsplit_once('.').unwrap();
        self.write(format!("submissions/{student}/double.{extension}"), source)
    }

    /// `program` is the grader, or something that starts it.
    pub fn command_for(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).stdin(Stdio::null());
        command
            .env("GRADER_CACHE_DIR", self.outside.path().join("cache"))
            .env("TMPDIR", self.outside.path().join("tmp"));
        for name in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "COLUMNS",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.command_for(GRADER);
        command.args(args);
        command
    }

    /// With 512 MiB of address space and 20 s of CPU, past which it dies of a signal.
    pub fn capped(&self, args: &[&str]) -> Command {
        let mut command = self.command_for("sh");
        command
            .args([
                "-c",
                "ulimit -v 524288 && ulimit -t 20 && exec \"$@\"",
                "sh",
                GRADER,
            ])
            .args(args);
        command
    }

    #[track_caller]
    pub fn grader(&self, args: &[&str], status: i32) -> Ran {
        run(&mut self.command(args), status)
    }

    #[track_caller]
    pub fn document(&self, args: &[&str], status: i32) -> Value {
        self.grader(&[args, &["--format", "json"]].concat(), status)
            .json()
    }

    /// Of a plain run that exits with 0, as `student=VERDICT`, sorted and joined by spaces.
    #[track_caller]
    pub fn verdicts(&self) -> String {
        verdicts(&self.document(&["run"], 0))
    }
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

#[track_caller]
pub fn run(command: &mut Command, status: i32) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(
        output.status.code(),
        Some(status),
        "{command:?}\n{stdout}{stderr}"
    );
    assert!(!stderr.contains("panicked at src"), "{stderr}");
    Ran { stdout, stderr }
}

/// For a document with one problem.
pub fn by_student(document: &Value) -> BTreeMap<&str, &Value> {
    document["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| (result["student"].as_str().unwrap(), result))
        .collect()
}

pub fn verdicts(document: &Value) -> String {
    let pairs = by_student(document)
        .into_iter()
        .map(|(student, result)| format!("{student}={}", result["verdict"].as_str().unwrap()));
    pairs.collect::<Vec<_>>().join(" ")
}

/// As `verdicts`, with each student's file name alone and its score: `a.c=AC:100`.
pub fn scores(document: &Value) -> String {
    let score = |(student, result): (&str, &Value)| {
        let (name, score) = (
            student.rsplit('/').next().unwrap(),
            result["score"].as_f64().unwrap_or(f64::NAN),
        );
        format!("{name}={}:{score}", result["verdict"].as_str().unwrap())
    };
    by_student(document)
        .into_iter()
        .map(score)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    assert!(
        words.iter().all(|word| text.contains(word)),
        "not all of {words:?} are in:\n{text}"
    );
}

/// A C program with this body, and the usual headers.
pub fn c_main(body: &str) -> String {
    let headers = "errno fcntl pthread signal stdio stdlib string time unistd sys/file sys/mman sys/prctl sys/resource \
                   sys/socket sys/stat sys/syscall sys/wait";
    let includes: String = headers
        .split_whitespace()
        .map(|name| format!("#include <{name}.h>\n"))
        .collect();
    let (before, body) = body.split_once("MAIN").unwrap_or(("", body));
    format!("#define _GNU_SOURCE\n{includes}{before}\nint main(void) {{ {body}\nreturn 0; }}\n")
}

/// Whether the programs are installed. If not, the test says that it is skipped, or in CI fails.
pub fn has(programs: &[&str]) -> bool {
    let search = std::env::var_os("PATH").unwrap();
    let is_absent =
        |name: &&&str| !std::env::split_paths(&search).any(|folder| folder.join(name).is_file());
    programs
        .iter()
        .find(is_absent)
        .is_none_or(|name| skip(&format!("{name} is not installed")))
}

/// Always false.
pub fn skip(reason: &str) -> bool {
    assert!(
        std::env::var_os("CI").is_none(),
        "{reason}, and in CI no test may skip"
    );
    // Past the test harness, which hides what a passing test prints.
    let line = format!(
        "SKIPPED {}: {reason}\n",
        std::thread::current().name().unwrap_or_default()
    );
    std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    false
}
