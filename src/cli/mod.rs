//! The command line: one file for each command. Only this module prints.

mod arguments;
mod cache;
mod console;
mod describe;
mod doctor;
mod flags;
mod gradescope;
mod init;
mod list;
mod mutate;
mod new;
mod output;
mod progress;
mod regen;
mod report;
mod run;
mod show;
mod similarity;
mod split;
mod status;
mod stress;
mod summary;
mod verify;
mod watch;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{CommandFactory, Parser};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use status::Status;

/// Grades programming submissions against test data, in a sandbox.
///
/// A bare `grader` is `grader run`.
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXAMPLES, max_term_width = 100)]
enum Command {
    /// Grade submissions
    Run(run::Arguments),
    /// Show why one submission got its verdict
    Show(show::Arguments),
    /// List the problems and submissions that are found, and the files that are not matched
    List(list::Arguments),
    /// Make a workspace with an example problem
    Init(init::Arguments),
    /// Add a problem that already works, to be changed into your own
    New(new::Arguments),
    /// Write the generated inputs and the expected outputs
    Regen(regen::Arguments),
    /// Merge saved results and render them, running nothing
    Report(report::Arguments),
    /// Check the problems themselves
    Verify(verify::Arguments),
    /// Find an input on which a program fails, and shrink it
    Stress(stress::Arguments),
    /// Rank pairs of submissions by the code that they share
    Similarity(similarity::Arguments),
    /// Grade again whenever a file is saved
    Watch(watch::Arguments),
    /// Try each language and each protection on this machine
    Doctor(doctor::Arguments),
    /// Show or clear what is kept between runs
    Cache(cache::Arguments),
    /// Pack the problems as a Gradescope autograder
    Gradescope(gradescope::Arguments),
    /// Print the script that completes commands and flags in a shell
    Completions(describe::Completions),
    /// Print or install the manual pages
    Man(describe::Manual),
    /// Print the JSON Schema of the results or of a settings file
    Schema(describe::Schema),
    #[command(hide = true)]
    Probe(doctor::ProbeArguments),
}

const EXAMPLES: &str = "\
Examples:
  grader                                  grade submissions/ on problems/
  grader run week1.zip -o grades.csv      grade a course platform's download
  grader show ada sum                     see where ada's sum goes wrong

Exit status: 0 done, 1 a check failed, 2 nothing was graded, 3 a judge error, 130 interrupted";

/// Set by Ctrl-C, or when the grader is told to end.
type Interrupt = Arc<AtomicBool>;

pub fn main() -> ExitCode {
    let command = Command::parse_from(arguments::with_command_first(
        &Command::command(),
        std::env::args_os().collect(),
    ));
    let interrupt = Interrupt::default();
    let status = match prepare_process(&interrupt).and_then(|()| command.execute(&interrupt)) {
        _ if interrupt.load(Ordering::Relaxed) => Status::Interrupted,
        Ok(status) => status,
        Err(error) => {
            console::error(&format!("{error:#}"));
            Status::NothingDone
        }
    };
    ExitCode::from(status as u8)
}

impl Command {
    fn execute(self, interrupt: &Interrupt) -> Result<Status> {
        match self {
            Self::Run(arguments) => run::execute(&arguments, interrupt),
            Self::Show(arguments) => show::execute(&arguments, interrupt),
            Self::List(arguments) => list::execute(&arguments),
            Self::Similarity(arguments) => similarity::execute(&arguments),
            Self::Init(arguments) => init::execute(&arguments),
            Self::New(arguments) => new::execute(&arguments),
            Self::Regen(arguments) => regen::execute(&arguments, interrupt),
            Self::Report(arguments) => report::execute(&arguments),
            Self::Stress(arguments) => stress::execute(&arguments, interrupt),
            Self::Verify(arguments) => verify::execute(&arguments, interrupt),
            Self::Watch(arguments) => watch::execute(&arguments, interrupt),
            Self::Doctor(arguments) => doctor::execute(&arguments, interrupt),
            Self::Cache(arguments) => cache::execute(&arguments),
            Self::Gradescope(arguments) => gradescope::execute(&arguments),
            Self::Completions(arguments) => describe::completions(&arguments),
            Self::Man(arguments) => describe::manual(&arguments),
            Self::Schema(arguments) => describe::schema(&arguments),
            Self::Probe(arguments) => Ok(doctor::probe(&arguments)),
        }
    }
}

fn prepare_process(interrupt: &Interrupt) -> Result<()> {
    let hang_up = (!crate::sandbox::is_ignored(SIGHUP)).then_some(SIGHUP);
    let (mut signals, interrupt) = (
        Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?,
        Arc::clone(interrupt),
    );
    thread::Builder::new().spawn(move || {
        let mut first = None;
        for _ in &mut signals {
            interrupt.store(true, Ordering::Relaxed);
            // A second Ctrl-C ends the grader at once, but not the echo that `timeout` sends to the whole group.
            if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(300) {
                signal_hook::low_level::exit(Status::Interrupted as i32);
            }
        }
    })?;
    // Caught, so that a file size limit is an error and not the grader's death; and an inherited
    // "ignore" for SIGCHLD would make every wait fail.
    for signal in [SIGXFSZ, libc::SIGCHLD] {
        signal_hook::flag::register(signal, Interrupt::default())?;
    }
    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    let _ = rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit {
            current: files.maximum,
            ..files
        },
    );
    Ok(())
}
