//! JUnit XML: a suite for each submission and a case for each test. `JE` is an error, not a failure.

use std::io::{self, Write};

use super::markup::Escaped;
use super::terminal::plain_text;
use super::wording::{INCOMPLETE, filled, out_of, reason, test_reason};
use super::{hidden, show};
use crate::results::{Document, SubmissionResult, Verdict};
use crate::text::one_line;

struct Case {
    name: String,
    seconds: f64,
    verdict: Verdict,
    message: String,
    details: String,
}

/// How many cases there are in all, and how many end in each way.
#[derive(Default)]
struct Counts {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    seconds: f64,
}

impl Counts {
    fn add(mut self, case: &Case) -> Self {
        self.tests += 1;
        self.seconds += case.seconds;
        match case.verdict {
            Verdict::Ac => {}
            Verdict::Skipped => self.skipped += 1,
            Verdict::Je => self.errors += 1,
            _ => self.failures += 1,
        }
        self
    }

    fn attributes(&self) -> String {
        let Self {
            tests,
            failures,
            errors,
            skipped,
            seconds,
        } = self;
        format!(
            r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}""#
        )
    }
}

pub fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let cases_of = |result| cases(&hidden::for_ci(result, document));
    let interruption = document
        .incomplete
        .then(|| whole("run", Verdict::Je, INCOMPLETE.into(), ""));
    let findings = document.findings().map(|finding| {
        let name = format!(
            "{}/{}",
            finding.problem,
            finding.test.as_deref().unwrap_or_default()
        );
        whole(
            &name,
            if finding.judge_error {
                Verdict::Je
            } else {
                Verdict::Wa
            },
            finding.to_string(),
            "",
        )
    });
    let own: Vec<_> = interruption.into_iter().chain(findings).collect();
    // The counts come first, so the cases are made twice rather than all kept.
    let all = document
        .results
        .iter()
        .flat_map(cases_of)
        .fold(Counts::default(), |counts, case| counts.add(&case));
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="grader" {}>"#,
        own.iter().fold(all, Counts::add).attributes()
    )?;
    for result in &document.results {
        let score = format!(
            "{} {}",
            result.verdict,
            out_of(result.trusted_score(), result.max_score)
        );
        suite(
            &format!("{}/{}", result.student, result.problem),
            &cases_of(result),
            &score,
            out,
        )?;
    }
    if !own.is_empty() || !document.unmatched.is_empty() {
        let files = document
            .unmatched
            .iter()
            .map(|file| format!("not graded: {}: {}\n", file.path, file.reason));
        suite("grader", &own, &files.collect::<String>(), out)?;
    }
    writeln!(out, "</testsuites>")
}

fn whole(name: &str, verdict: Verdict, message: String, details: &str) -> Case {
    Case {
        name: name.into(),
        seconds: 0.0,
        verdict,
        message,
        details: details.into(),
    }
}

fn cases(result: &SubmissionResult) -> Vec<Case> {
    let message = filled(&result.message).unwrap_or_default();
    match result.as_expected {
        Some(true) => return vec![whole("as expected", Verdict::Ac, String::new(), "")],
        Some(false) => {
            let verdict = if result.verdict == Verdict::Je {
                Verdict::Je
            } else {
                Verdict::Wa
            };
            let details = plain_text(|screen| show::overview(result, screen));
            return vec![whole("as expected", verdict, message.into(), &details)];
        }
        None => {}
    }
    let tests = result.tests.iter().map(|test| Case {
        name: test.name.to_string(),
        seconds: test.cpu_ms.max(0.0) / 1000.0,
        verdict: test.verdict,
        message: test_reason(test).into(),
        details: if test.verdict.is_failure() {
            plain_text(|screen| show::detail(test, screen))
        } else {
            String::new()
        },
    });
    let is_untold = result.tests.is_empty()
        || (result.verdict.is_failure() && result.deciding_test().is_none());
    let name = if result.verdict == Verdict::Ce {
        "compile"
    } else {
        "submission"
    };
    is_untold
        .then(|| whole(name, result.verdict, reason(result), message))
        .into_iter()
        .chain(tests)
        .collect()
}

fn suite(name: &str, cases: &[Case], output: &str, out: &mut dyn Write) -> io::Result<()> {
    let attribute = |text: &str| Escaped(&one_line(text)).to_string();
    let suite = attribute(name);
    let counts = cases.iter().fold(Counts::default(), Counts::add);
    writeln!(
        out,
        r#"  <testsuite name="{suite}" {}>"#,
        counts.attributes()
    )?;
    for Case {
        name,
        seconds,
        verdict,
        message,
        details,
    } in cases
    {
        write!(
            out,
            r#"    <testcase classname="{suite}" name="{}" time="{seconds:.3}""#,
            attribute(name)
        )?;
        let (message, details) = (attribute(message), Escaped(details.trim()));
        match verdict {
            Verdict::Ac => writeln!(out, "/>")?,
            Verdict::Skipped => writeln!(out, r#"><skipped message="{message}"/></testcase>"#)?,
            _ => {
                let tag = if *verdict == Verdict::Je {
                    "error"
                } else {
                    "failure"
                };
                writeln!(
                    out,
                    r#"><{tag} type="{verdict}" message="{message}">{details}</{tag}></testcase>"#
                )?;
            }
        }
    }
    writeln!(
        out,
        "    <system-out>{}</system-out>\n  </testsuite>",
        Escaped(output)
    )
}

#[cfg(test)]
mod tests {
    use crate::report::Format;
    use crate::report::fixtures::{awkward_class, class, render};

    #[test]
    fn every_kind_of_failure_is_there_and_counted() {
        let text = render(Format::Junit, &class());
        let xml = roxmltree::Document::parse(&text).unwrap();
        let kinds = |tag| {
            Vec::from_iter(
                xml.descendants()
                    .filter(|n| n.has_tag_name(tag))
                    .flat_map(|n| n.attribute("type")),
            )
        };
        assert_eq!(
            (kinds("failure"), kinds("error")),
            (vec!["TLE", "CE", "WA", "MISSING"], vec!["JE"])
        );
        let counts =
            ["tests", "failures", "errors"].map(|name| xml.root_element().attribute(name).unwrap());
        assert_eq!(counts, ["10", "4", "1"]);
    }

    #[test]
    fn any_text_stays_text() {
        let text = render(Format::Junit, &awkward_class());
        let xml = roxmltree::Document::parse(&text).unwrap();
        let failure = xml
            .descendants()
            .find(|node| node.has_tag_name("failure"))
            .unwrap();
        assert!(
            failure
                .attribute("message")
                .unwrap()
                .starts_with("::error::a ##[error]b <b>c</script> ]]> &\"")
        );
    }
}
