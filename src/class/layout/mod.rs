//! Decides whose each file and folder is, under the paths given on the command line.
//!
//! `path` looks at each of those paths, and `folder` at what a folder or archive holds. Both ask
//! `shape` and `wrapper` what they are looking at, and record their decisions in the `UploadCollector`.

mod collector;
mod folder;
mod path;
mod shape;
mod wrapper;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use jiff::tz::TimeZone;

use super::owner::OwnedUpload;
use crate::submission::{DiscoveryNotes, Lister, NameRules};
use collector::UploadCollector;

/// How the paths were read.
#[derive(Debug, Default)]
pub struct LayoutReading {
    /// Set if another layout fits too. It applies to every result.
    pub doubt: Option<crate::results::Review>,
}

pub fn find_uploads(
    paths: &[PathBuf],
    _stated: Option<crate::model::Layout>,
    rules: &NameRules,
    zone: &TimeZone,
    lister: &mut Lister,
    notes: &mut DiscoveryNotes,
) -> Result<(Vec<OwnedUpload>, LayoutReading)> {
    let mut collector = UploadCollector {
        rules,
        zone,
        lister,
        notes,
        uploads: Vec::new(),
    };
    let mut seen = HashSet::new();
    for given in paths {
        let item = path::item_at(given)?;
        if !seen.insert(item.path.clone()) {
            continue;
        }
        let contents = path::open(&item, collector.lister);
        // Among several paths, one that cannot be opened is taken for one student's.
        if let (Err(refusal), [_]) = (&contents, paths) {
            bail!("{}: {}", item.label, refusal.reason);
        }
        path::visit_path(&mut collector, item, contents.ok());
    }
    Ok((collector.uploads, LayoutReading::default()))
}
