//! The command line, and the only module that prints.
//!
//! `command` lists the commands. Each has a file of its name, with its `Arguments` and an `execute`
//! function. The other files are shared by these. A doc comment on an item that clap derives from
//! is help text, so remarks for programmers on such items are ordinary comments.

mod cache;
mod cluster;
mod command;
mod completions;
mod console;
mod deadline;
mod doctor;
mod duration;
mod empty_class;
mod export;
mod feedback;
mod flags;
mod gradescope;
mod handout;
mod init;
mod list;
mod man;
mod mark;
mod marks_flag;
mod new;
mod output;
mod process;
mod progress;
mod regen;
mod reorder;
mod report;
mod report_name;
mod run;
mod schema;
mod show;
mod similarity;
mod statement;
mod status;
mod stress;
mod summary;
mod table_or_json;
mod thresholds;
mod usage_tips;
mod verify;
mod watch;
mod windows_path;

use std::process::ExitCode;
use std::sync::atomic::Ordering;

use command::Command;
use process::Interrupt;
use status::Status;

pub fn main() -> ExitCode {
    let command = Command::from_command_line();
    let interrupt = Interrupt::default();
    let outcome = process::prepare(&interrupt).and_then(|()| command.execute(&interrupt));
    let is_interrupted = interrupt.load(Ordering::Relaxed);
    let status = match outcome {
        Ok(_) if is_interrupted => Status::Interrupted,
        // The error is most likely a result of the interrupt.
        Err(_) if is_interrupted => {
            console::warn("interrupted before there was anything to report");
            Status::Interrupted
        }
        Ok(status) => status,
        Err(error) => {
            let message = format!("{error:#}");
            console::error(&message);
            if let Some(advice) = windows_path::advice_for_error(&message) {
                console::note(&advice);
            }
            Status::NothingDone
        }
    };
    ExitCode::from(status as u8)
}
