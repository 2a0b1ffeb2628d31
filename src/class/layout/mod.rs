//! Decides whose each file and folder is, under the paths given on the command line.
//!
//! `path` looks at each of those paths, and `folder` at what a folder or archive holds. Both ask
//! `shape` and `wrapper` what they are looking at, and record their decisions in the `Survey`.

mod folder;
mod path;
mod shape;
mod survey;
mod wrapper;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use jiff::tz::TimeZone;

use super::owner::OwnedUpload;
use crate::submission::{Findings, Lister, NameRules};
use survey::Survey;

pub fn find_uploads(
    paths: &[PathBuf],
    rules: &NameRules,
    zone: &TimeZone,
    lister: &mut Lister,
    findings: &mut Findings,
) -> Result<Vec<OwnedUpload>> {
    let mut survey = Survey {
        rules,
        zone,
        lister,
        findings,
        uploads: Vec::new(),
    };
    let mut seen = HashSet::new();
    for given in paths {
        let item = path::item_at(given)?;
        if !seen.insert(item.path.clone()) {
            continue;
        }
        let contents = path::open(&item, survey.lister);
        // Among several paths, one that cannot be opened is taken for one student's.
        if let (Err(refusal), [_]) = (&contents, paths) {
            bail!("{}: {}", item.label, refusal.reason);
        }
        path::visit_path(&mut survey, item, contents.ok());
    }
    Ok(survey.uploads)
}
