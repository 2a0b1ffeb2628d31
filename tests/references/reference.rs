//! Compiles a bundled problem's reference solution, and checks what it prints for an input.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub struct Reference {
    program: PathBuf,
    _folder: TempDir,
}

impl Reference {
    /// Compiles without optimisation, so that an integer overflow panics.
    pub fn compile(problem: &str) -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let program = folder.path().join("reference");
        let problems = Path::new(env!("CARGO_MANIFEST_DIR")).join("problems");
        let status = Command::new("rustc")
            .args(["--edition", "2021", "-o"])
            .arg(&program)
            .arg(problems.join(problem).join("reference.rs"))
            .status()
            .expect("rustc should be on the PATH");
        assert!(
            status.success(),
            "the reference of {problem} does not compile"
        );
        Self {
            program,
            _folder: folder,
        }
    }

    pub fn assert_prints(&self, input: &str, expected: &str) {
        let mut child = Command::new(&self.program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let stdin = child.stdin.as_mut().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "the reference failed on\n{input}");
        let printed = String::from_utf8_lossy(&output.stdout);
        assert_eq!(printed, expected, "on\n{input}");
    }
}
