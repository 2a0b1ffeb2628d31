//! The `junit` format: XML with a suite for each submission and a case for each test. A `JE` is an
//! error, and every other failing verdict is a failure.

use std::borrow::Cow;
use std::io::{self, Write};

use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use crate::report::format::ReportFormat;
use crate::report::marks::mark_texts;
use crate::report::markup::sanitize;
use crate::report::options::RenderOptions;
use crate::report::redact;
use crate::report::submission::{draw_overview, draw_test};
use crate::report::terminal::plain_text;
use crate::report::wording::{INCOMPLETE, failure_reason, non_blank, score_of, test_reason};
use crate::results::{Document, SubmissionResult, Verdict};
use crate::text::{one_line, printable};

pub const FORMAT: ReportFormat = ReportFormat {
    extensions: &["xml"],
    ..ReportFormat::new("junit", "JUnit XML, for a CI system", write)
};

/// The XML is collected in memory, one suite at a time, so that it can be sanitized.
type XmlWriter = Writer<Vec<u8>>;

struct TestCase {
    name: String,
    verdict: Verdict,
    message: String,
    /// The text inside a `failure` or `error` element.
    details: String,
    seconds: f64,
}

impl TestCase {
    fn new(name: &str, verdict: Verdict, message: &str) -> Self {
        Self {
            name: name.into(),
            verdict,
            message: message.into(),
            details: String::new(),
            seconds: 0.0,
        }
    }
}

/// The counts and the time that JUnit gives for a suite and for the whole report.
#[derive(Default)]
struct Totals {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    seconds: f64,
}

impl Totals {
    fn add(&mut self, cases: &[TestCase]) {
        for case in cases {
            self.tests += 1;
            self.seconds += case.seconds;
            match case.verdict {
                Verdict::Ac => {}
                Verdict::Skipped => self.skipped += 1,
                Verdict::Je => self.errors += 1,
                _ => self.failures += 1,
            }
        }
    }

    fn attributes(&self, name: &str) -> [(&'static str, Cow<'static, str>); 6] {
        [
            ("name", one_line(name).into()),
            ("tests", self.tests.to_string().into()),
            ("failures", self.failures.to_string().into()),
            ("errors", self.errors.to_string().into()),
            ("skipped", self.skipped.to_string().into()),
            ("time", format!("{:.3}", self.seconds).into()),
        ]
    }
}

fn write(document: &Document, _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    // The totals come first, so a submission's cases are made twice rather than all kept in memory.
    let cases_of = |result| submission_cases(&redact::for_ci(result, document));
    let run_cases = run_cases(document);
    let mut totals = Totals::default();
    for result in &document.results {
        totals.add(&cases_of(result));
    }
    totals.add(&run_cases);

    let xml = &mut Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = BytesStart::new("testsuites").with_attributes(totals.attributes("grader"));
    xml.write_event(Event::Start(root))?;
    for result in &document.results {
        let name = format!("{}/{}", result.student, result.problem);
        let output = [
            vec![format!("{} {}", result.verdict, score_of(result))],
            mark_texts(result),
        ]
        .concat()
        .join("\n");
        write_suite(xml, &name, &cases_of(result), &output)?;
        flush(xml, out)?;
    }
    if !run_cases.is_empty() || !document.unmatched.is_empty() {
        let files = document.unmatched.iter();
        let output: String = files.map(|file| format!("not graded: {file}\n")).collect();
        write_suite(xml, "grader", &run_cases, &output)?;
    }
    xml.write_event(Event::End(BytesEnd::new("testsuites")))?;
    flush(xml, out)?;
    Ok(writeln!(out)?)
}

fn flush(xml: &mut XmlWriter, out: &mut dyn Write) -> Result<()> {
    let text = String::from_utf8(std::mem::take(xml.get_mut()))?;
    Ok(out.write_all(sanitize(&text).as_bytes())?)
}

/// The cases that belong to no submission: an interruption, and the failed checks of `verify`.
fn run_cases(document: &Document) -> Vec<TestCase> {
    let mut cases = Vec::new();
    if document.incomplete {
        cases.push(TestCase::new("run", Verdict::Je, INCOMPLETE));
    }
    for finding in document.findings() {
        let test = finding.test.as_deref().unwrap_or_default();
        let name = format!("{}/{test}", finding.problem);
        let verdict = if finding.judge_error {
            Verdict::Je
        } else {
            Verdict::Wa
        };
        cases.push(TestCase::new(&name, verdict, &finding.to_string()));
    }
    cases
}

fn submission_cases(result: &SubmissionResult) -> Vec<TestCase> {
    if result.is_solution() {
        return vec![solution_case(result)];
    }
    let mut cases = Vec::new();
    // A verdict that no test accounts for, such as `CE` or `MISSING`, gets a case of its own.
    let is_unexplained = result.verdict.is_failure() && result.deciding_test().is_none();
    if result.tests.is_empty() || is_unexplained {
        let name = match result.verdict {
            Verdict::Ce => "compile",
            _ => "submission",
        };
        let mut case = TestCase::new(name, result.verdict, &failure_reason(result));
        case.details = non_blank(&result.message).unwrap_or_default().into();
        cases.push(case);
    }
    for test in &result.tests {
        let mut case = TestCase::new(&test.name, test.verdict, test_reason(test));
        case.seconds = test.cpu_ms.max(0.0) / 1000.0;
        if test.verdict.is_failure() {
            case.details = plain_text(|screen| draw_test(test, screen));
        }
        cases.push(case);
    }
    cases
}

/// One of the setter's solutions is a single case, which passes if its verdict is as expected.
fn solution_case(result: &SubmissionResult) -> TestCase {
    let verdict = match result.verdict {
        _ if !result.is_unexpected() => return TestCase::new("as expected", Verdict::Ac, ""),
        Verdict::Je => Verdict::Je,
        _ => Verdict::Wa,
    };
    let message = non_blank(&result.message).unwrap_or_default();
    let mut case = TestCase::new("as expected", verdict, message);
    case.details = plain_text(|screen| draw_overview(result, screen));
    case
}

fn write_suite(xml: &mut XmlWriter, name: &str, cases: &[TestCase], output: &str) -> Result<()> {
    let mut totals = Totals::default();
    totals.add(cases);
    let suite = xml.create_element("testsuite");
    let suite = suite.with_attributes(totals.attributes(name));
    suite.write_inner_content(|xml| {
        for case in cases {
            write_case(xml, name, case)?;
        }
        let element = xml.create_element("system-out");
        element.write_text_content(BytesText::new(&printable(output)))?;
        Ok(())
    })?;
    Ok(())
}

fn write_case(xml: &mut XmlWriter, suite: &str, case: &TestCase) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attribute(("classname", &*one_line(suite)))
        .with_attribute(("name", &*one_line(&case.name)))
        .with_attribute(("time", &*format!("{:.3}", case.seconds)));
    match case.verdict {
        Verdict::Ac => element.write_empty()?,
        _ => element.write_inner_content(|xml| write_outcome(xml, case))?,
    };
    Ok(())
}

/// Writes the element that says why a case did not pass.
fn write_outcome(xml: &mut XmlWriter, case: &TestCase) -> io::Result<()> {
    let message = ("message", &*one_line(&case.message));
    let tag = match case.verdict {
        Verdict::Skipped => {
            let element = xml.create_element("skipped").with_attribute(message);
            return element.write_empty().map(drop);
        }
        Verdict::Je => "error",
        _ => "failure",
    };
    xml.create_element(tag)
        .with_attributes([("type", case.verdict.code()), message])
        .write_text_content(BytesText::new(&printable(case.details.trim())))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{class, class_with_special_characters, render};

    /// The values of one attribute in all the elements with this tag.
    fn attributes(xml: &str, tag: &str, attribute: &str) -> Vec<String> {
        let xml = roxmltree::Document::parse(xml).unwrap();
        let elements = xml.descendants().filter(|node| node.has_tag_name(tag));
        let values = elements.filter_map(|node| node.attribute(attribute));
        values.map(String::from).collect()
    }

    #[test]
    fn every_kind_of_failure_is_listed_and_counted() {
        let xml = render(FORMAT, &class());
        let failures = attributes(&xml, "failure", "type");
        assert_eq!(failures, ["TLE", "CE", "WA", "MISSING"]);
        assert_eq!(attributes(&xml, "error", "type"), ["JE"]);
        for (name, total) in [("tests", "10"), ("failures", "4"), ("errors", "1")] {
            assert_eq!(attributes(&xml, "testsuites", name), [total]);
        }
    }

    #[test]
    fn any_text_stays_text() {
        let xml = render(FORMAT, &class_with_special_characters());
        let start = "::error::a ##[error]b <b>c</script> ]]> &\"";
        assert!(attributes(&xml, "failure", "message")[0].starts_with(start));
    }
}
