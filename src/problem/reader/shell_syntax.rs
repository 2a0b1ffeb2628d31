//! Refuses a teacher's command that `sh` cannot run, since it would fail every student alike.

use std::process::{Command, Stdio};

use crate::syntax::bash_only_command;
use crate::text::one_line;

/// The error is the cause, with its remedy.
pub fn check_syntax(command: &str) -> Result<(), String> {
    let remedy = "correct it, or use bash -c '…'";
    if let Some(word) = bash_only_command(command) {
        return Err(format!(
            "commands are run by sh, which has no `{word}`; {remedy}"
        ));
    }
    // With `-n`, the shell parses the command and runs none of it.
    let mut shell = Command::new("/bin/sh");
    match shell
        .args(["-n", "-c", "--", command])
        .stdin(Stdio::null())
        .output()
    {
        Ok(output) if output.status.code() == Some(2) => {
            let message = one_line(String::from_utf8_lossy(&output.stderr).trim());
            Err(format!("the command is not valid ({message}); {remedy}"))
        }
        // A shell that cannot be started is reported when the command is run.
        _ => Ok(()),
    }
}
