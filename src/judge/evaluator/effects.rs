//! Judges what a run left besides its output: standard error, and files in its working folder.

use std::fs;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use super::comparison::compare;
use super::interface::Assessment;
use crate::cache::Key;
use crate::check;
use crate::check::protocol::CheckerResult;
use crate::judge::attempt::Attempt;
use crate::judge::case::{is_binary, open_expected_file};
use crate::model::{CompareMode, SourceFile};
use crate::results::{Compared, Verdict};
use crate::sandbox::{ExitReason, Limit, RunOutcome, open_untrusted_in};
use crate::text::one_line;

/// The first difference from what the test expects, if there is one. What is too large to compare
/// changes the `outcome` instead.
pub fn assess_effects(
    attempt: Attempt<'_>,
    folder: &Path,
    outcome: &mut RunOutcome,
) -> io::Result<Option<Assessment>> {
    let effects = &attempt.case.test.effects;
    let too_large = ExitReason::Exceeded(Limit::Output);
    if let Some(expected) = &effects.stderr {
        if outcome.stderr.len() as u64 > attempt.limits.output {
            outcome.exit_reason = too_large;
            return Ok(None);
        }
        let printed = attempt.program.without_folder(&outcome.stderr);
        let mut assessment = compare(attempt, expected, &mut &printed[..])?;
        // A message without numbers would otherwise equal no message at all.
        if assessment.result.verdict == Verdict::Ac
            && attempt.case.test.comparison.mode == CompareMode::Numbers
            && printed.trim_ascii().is_empty()
            && !expected.read()?.trim_ascii().is_empty()
        {
            assessment = rejection("expected a message, got none".into());
        }
        if assessment.result.verdict != Verdict::Ac {
            return Ok(Some(about(Compared::Stderr, assessment)));
        }
    }
    for expected in &effects.files {
        let assessment = match open_untrusted_in(folder, &expected.name)? {
            None => {
                let mut assessment = rejection(describe_absence(folder, &expected.name));
                let content = open_expected_file(attempt.problem, &expected.data)?;
                assessment.evidence.expected = check::excerpt(content)?;
                assessment
            }
            Some(file) if file.metadata()?.len() > attempt.limits.output => {
                outcome.exit_reason = too_large;
                return Ok(None);
            }
            Some(file) => compare_file(attempt, expected, file)?,
        };
        if assessment.result.verdict != Verdict::Ac {
            let name = expected.name.to_string_lossy().into();
            return Ok(Some(about(Compared::File(name), assessment)));
        }
    }
    Ok(None)
}

fn compare_file(
    attempt: Attempt<'_>,
    expected: &SourceFile,
    mut file: fs::File,
) -> io::Result<Assessment> {
    // The comparison reads the expected file as text, so it may reject a copy in another encoding.
    if Key::of_stream(&mut file)? == Key::of_stream(expected.data.open()?)? {
        return Ok(Assessment::new(CheckerResult::ACCEPTED));
    }
    file.rewind()?;
    if !is_binary(&expected.data)? {
        return compare(attempt, &expected.data, &mut file);
    }
    let sizes = (expected.data.size()?, file.metadata()?.len());
    let pairs = BufReader::new(expected.data.open()?).bytes();
    for (offset, pair) in pairs.zip(BufReader::new(file).bytes()).enumerate() {
        let (expected, actual) = (pair.0?, pair.1?);
        if expected != actual {
            let message = format!("offset {offset}: expected {expected:#04x}, got {actual:#04x}");
            return Ok(rejection(message));
        }
    }
    Ok(rejection(format!(
        "expected {} bytes, got {}",
        sizes.0, sizes.1
    )))
}

fn describe_absence(folder: &Path, name: &Path) -> String {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name());
    match names.filter(|own| own.eq_ignore_ascii_case(name)).min() {
        Some(own) if own == name => "it is not a regular file".into(),
        Some(own) => format!("the program wrote {} instead", own.display()),
        None => "the program did not write it".into(),
    }
}

fn rejection(message: String) -> Assessment {
    Assessment::new(CheckerResult::rejected(Some(message)))
}

/// Says in the message and in the evidence that it is not the output that differs.
fn about(compared: Compared, mut assessment: Assessment) -> Assessment {
    let message = assessment.result.message.take().unwrap_or_default();
    assessment.result.message = Some(format!("{}: {message}", one_line(&compared.to_string())));
    // A difference stands for a line of the output.
    assessment.difference = None;
    assessment.evidence.compared = Some(compared);
    assessment
}
