//! The list of the grader's commands, and the call that carries out each one.

use anyhow::Result;
use clap::{CommandFactory, Parser};

use super::process::Interrupt;
use super::reorder::with_command_first;
use super::status::Status;
use super::usage_tips::with_tip;
use super::{
    cache, completions, doctor, export, gradescope, handout, init, list, man, mark, new, regen,
    report, run, schema, show, similarity, statement, stress, verify, watch,
};

/// Grades programming submissions against test data, in a sandbox.
///
/// With no command, `grader` does the same as `grader run`.
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXAMPLES, max_term_width = 100)]
pub enum Command {
    /// Grade submissions
    Run(run::Arguments),
    /// Show why one submission got its verdict
    Show(show::Arguments),
    /// Give marks and comments by hand, in a browser
    Mark(mark::Arguments),
    /// List the problems and submissions that are found, and the files that are not matched
    List(list::Arguments),
    /// Make a workspace with an example problem
    Init(init::Arguments),
    /// Add a working example problem for you to edit
    New(new::Arguments),
    /// Write the generated inputs and the expected outputs
    Regen(regen::Arguments),
    /// Make reports from saved results, or merge them, without grading again
    Report(report::Arguments),
    /// Check that the problems' tests and solutions agree
    Verify(verify::Arguments),
    /// Find an input on which a program fails, and shrink it
    Stress(stress::Arguments),
    /// Rank pairs of submissions by the code that they share
    Similarity(similarity::Arguments),
    /// Grade again whenever a file is saved
    Watch(watch::Arguments),
    /// Check which languages and sandbox protections work on this machine
    Doctor(doctor::Arguments),
    /// Show or clear the builds and results that are kept between runs
    Cache(cache::Arguments),
    /// Write the statements as a page, with their limits and samples
    Statement(statement::Arguments),
    /// Write a problem as a package for a contest system
    Export(export::Arguments),
    /// Pack the statements and the visible tests for students
    Handout(handout::Arguments),
    /// Pack the problems as a Gradescope autograder
    Gradescope(gradescope::Arguments),
    /// Print the script that completes commands and flags in a shell
    Completions(completions::Arguments),
    /// Print or install the manual pages
    Man(man::Arguments),
    /// Print the JSON Schema of the results or of a settings file
    Schema(schema::Arguments),
    #[command(hide = true)]
    Probe(doctor::ProbeArguments),
}

const EXAMPLES: &str = "\
Examples:
  grader                                  grade submissions/ on problems/
  grader run week1.zip -o grades.csv      grade a course platform's download
  grader show ada sum                     see where ada's sum goes wrong

Exit status: 0 done, 1 a check failed, 2 nothing was graded, 3 a judge error, 130 interrupted";

impl Command {
    /// Ends the process if the command line is invalid, or asks for help or the version.
    pub fn from_command_line() -> Self {
        let grader = Self::command();
        let words = with_command_first(&grader, std::env::args_os().collect());
        Self::try_parse_from(&words).unwrap_or_else(|error| with_tip(error, &grader, &words).exit())
    }

    pub fn execute(self, interrupt: &Interrupt) -> Result<Status> {
        match self {
            Self::Run(arguments) => run::execute(&arguments, interrupt),
            Self::Show(arguments) => show::execute(&arguments, interrupt),
            Self::Mark(arguments) => mark::execute(&arguments, interrupt),
            Self::Handout(arguments) => handout::execute(&arguments, interrupt),
            Self::Statement(arguments) => statement::execute(&arguments, interrupt),
            Self::Export(arguments) => export::execute(&arguments, interrupt),
            Self::List(arguments) => list::execute(&arguments),
            Self::Init(arguments) => init::execute(&arguments),
            Self::New(arguments) => new::execute(&arguments),
            Self::Regen(arguments) => regen::execute(&arguments, interrupt),
            Self::Report(arguments) => report::execute(&arguments),
            Self::Verify(arguments) => verify::execute(&arguments, interrupt),
            Self::Stress(arguments) => stress::execute(&arguments, interrupt),
            Self::Similarity(arguments) => similarity::execute(&arguments),
            Self::Watch(arguments) => watch::execute(&arguments, interrupt),
            Self::Doctor(arguments) => doctor::execute(&arguments, interrupt),
            Self::Cache(arguments) => cache::execute(&arguments),
            Self::Gradescope(arguments) => gradescope::execute(&arguments),
            Self::Completions(arguments) => completions::execute(&arguments, Self::command()),
            Self::Man(arguments) => man::execute(&arguments, Self::command()),
            Self::Schema(arguments) => schema::execute(&arguments),
            Self::Probe(arguments) => Ok(doctor::execute_probe(&arguments)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_is_found_among_flags_and_their_values() {
        let reordered = |line: &str| {
            let words = line.split(' ').map(Into::into).collect();
            with_command_first(&Command::command(), words).join(" ".as_ref())
        };
        assert_eq!(
            reordered("grader -C list --no-cache show a b"),
            "grader show -C list --no-cache a b"
        );
        assert_eq!(reordered("grader -p list"), "grader run -p list");
        assert_eq!(reordered("grader week1.zip"), "grader run week1.zip");
        assert_eq!(reordered("grader --help"), "grader --help");
    }
}
