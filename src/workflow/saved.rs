//! Opens saved results, and narrows them or gives them a roster.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::course::students_called;
use super::shard::Saved;
use crate::model::results::{Document, Identity, SCHEMA, SubmissionResult};
use crate::model::{Data, MIB, Verdict};
use crate::submission::{Class, Student, enrol_graded};
use crate::text::{decode, name_key, some_of};

const LARGEST_DOCUMENT: u64 = 4096 * MIB;

/// `-` is standard input.
pub fn read(path: &Path) -> Result<Saved> {
    let (label, reader, size): (String, Box<dyn Read>, u64) = if path == Path::new("-") {
        ensure!(
            !io::stdin().is_terminal(),
            "- stands for standard input, which is the terminal; name a file"
        );
        ("standard input".into(), Box::new(io::stdin()), 0)
    } else {
        let file = Data::File(path.into());
        (path.display().to_string(), file.open()?, file.size()?)
    };
    let advice =
        || format!("{label} is not a results document; save one with `grader run -o FILE.json`");
    let too_large = || {
        format!(
            "{label} is larger than {} MiB; grade fewer at once",
            LARGEST_DOCUMENT / MIB
        )
    };
    ensure!(size <= LARGEST_DOCUMENT, too_large());
    let (mut reader, mut bytes) = (reader.take(LARGEST_DOCUMENT + 1), Vec::new());
    // The start shows most wrong files, however large they are.
    reader
        .by_ref()
        .take(4096)
        .read_to_end(&mut bytes)
        .with_context(advice)?;
    let start = decode(&bytes);
    ensure!(start.trim_start().starts_with('{'), advice());
    reader.read_to_end(&mut bytes).with_context(advice)?;
    ensure!(bytes.len() as u64 <= LARGEST_DOCUMENT, too_large());
    let text = match String::from_utf8(bytes) {
        Ok(text) if text.starts_with('{') && !text.contains('\0') => text,
        Ok(text) => decode(text.as_bytes()),
        Err(error) => decode(error.as_bytes()),
    };
    let parsed = serde_json::from_str::<Document>(&text);
    let schema = parsed
        .as_ref()
        .map(|it| it.schema)
        .or_else(|_| serde_json::from_str(&text).map(|it: Head| it.schema));
    if let Ok(schema) = schema {
        ensure!(
            schema <= SCHEMA,
            "{label} has schema {schema}, and this grader reads up to {SCHEMA}; use a newer one"
        );
        ensure!(schema > 0, advice());
    }
    let document = parsed.with_context(advice)?;
    Ok(Saved { label, document })
}

/// What every version of the document has.
#[derive(Deserialize)]
struct Head {
    schema: u32,
}

/// Keeps the results of the problems and students that are named, or of all where none is.
pub fn narrow(document: &mut Document, problems: &[String], students: &[String]) -> Result<()> {
    let graded = document
        .results
        .iter()
        .map(|result| result.problem.as_str());
    let known: BTreeSet<_> = graded
        .chain(
            document
                .problems
                .iter()
                .map(|problem| problem.name.as_str()),
        )
        .collect();
    for wanted in problems {
        let is_known = known.iter().any(|name| name_key(name) == name_key(wanted));
        ensure!(
            is_known,
            "there is no problem `{wanted}`; there are: {}",
            some_of(&Vec::from_iter(known), 20)
        );
    }
    let everyone = identities(document).into_iter().map(|(name, identity)| {
        (
            name,
            Student {
                identity,
                ..Student::default()
            },
        )
    });
    let everyone = Class {
        students: everyone.collect(),
        gradebook: document.gradebook.clone(),
        ..Class::default()
    };
    let chosen = students
        .iter()
        .map(|wanted| students_called(&everyone, wanted))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let has_problem = |name: &str| {
        problems.is_empty() || problems.iter().any(|it| name_key(it) == name_key(name))
    };
    let has_student = |name: &String| students.is_empty() || chosen.contains(name);
    document
        .results
        .retain(|result| has_problem(&result.problem) && has_student(&result.student));
    document
        .problems
        .retain(|problem| has_problem(&problem.name));
    document
        .verifications
        .retain(|verification| has_problem(&verification.problem));
    document
        .mutations
        .retain(|mutation| has_problem(&mutation.problem));
    document.students.retain(|name, _| has_student(name));
    Ok(())
}

/// Matches the students to `roster` in place of any earlier one. Those who are only on it get `MISSING`.
pub fn enrol(document: &mut Document, roster: &Path) -> Result<()> {
    let graded = identities(document);
    let class = enrol_graded(graded.clone().into_iter(), roster)?;
    let mut seen = BTreeSet::new();
    let worths = document
        .results
        .iter()
        .filter(|result| seen.insert(&result.problem));
    let worths: Vec<_> = worths
        .map(|result| (result.problem.clone(), result.max_score))
        .collect();
    for (name, student) in class
        .students
        .iter()
        .filter(|(name, _)| !graded.contains_key(*name))
    {
        document
            .results
            .extend(worths.iter().map(|(problem, worth)| {
                SubmissionResult::untested(
                    name,
                    problem,
                    *worth,
                    Verdict::Missing,
                    student.trouble.clone(),
                )
            }));
    }
    document.students = class
        .students
        .into_iter()
        .map(|(name, student)| (name, student.identity))
        .collect();
    document.gradebook = class.gradebook;
    let fresh: Vec<_> = class
        .warnings
        .into_iter()
        .filter(|warning| !document.warnings.contains(warning))
        .collect();
    document.warnings.extend(fresh);
    document.sort();
    Ok(())
}

/// Of everyone who has a result.
fn identities(document: &Document) -> BTreeMap<String, Identity> {
    let names = document.results.iter().map(|result| &result.student);
    names
        .map(|name| {
            (
                name.clone(),
                document.students.get(name).cloned().unwrap_or_default(),
            )
        })
        .collect()
}
