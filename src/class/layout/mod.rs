//! Decides whose each file and folder is, under the paths given on the command line.
//!
//! A layout that the user stated is read by `stated`. Otherwise `path` looks at each of those paths,
//! and `folder` at what a folder or archive holds. Both weigh its names with `shape` and `wrapper`,
//! and `reading` marks a close decision for review.

mod collector;
mod folder;
mod path;
mod reading;
mod shape;
mod stated;
mod wrapper;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use jiff::tz::TimeZone;

use super::owner::OwnedUpload;
use crate::model::Layout;
use crate::submission::{DiscoveryNotes, Lister, NameRules};
use collector::UploadCollector;
pub use reading::LayoutReading;

pub fn find_uploads(
    paths: &[PathBuf],
    stated: Option<Layout>,
    workspace_problem: Option<&Path>,
    rules: &NameRules,
    zone: &TimeZone,
    lister: &mut Lister,
    notes: &mut DiscoveryNotes,
) -> Result<(Vec<OwnedUpload>, LayoutReading)> {
    let mut collector = UploadCollector {
        rules,
        stated,
        workspace_problem,
        zone,
        lister,
        notes,
        uploads: Vec::new(),
        doubt: None,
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
    let UploadCollector { uploads, doubt, .. } = collector;
    if let Some(doubt) = &doubt {
        notes.warn(doubt.message.clone());
    }
    let layouts = match stated {
        Some(layout) => vec![layout],
        None => reading::layouts_of(&uploads),
    };
    Ok((uploads, LayoutReading { layouts, doubt }))
}
