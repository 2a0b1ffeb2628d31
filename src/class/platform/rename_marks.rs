//! Removes the marks that pile up in the name of a file that is sent to Canvas again and again.

use std::collections::HashMap;

use crate::submission::file_name::{split_copy_suffix, split_extension};
use crate::submission::{NameRules, Upload};

/// Leaves only the last mark on each of one student's files, so that `helper (1)-1.py` and
/// `helper-1-1.py` are read as `helper-1.py` is. Marks that tell two files apart stay.
pub fn collapse_rename_marks(uploads: &mut [Upload], rules: &NameRules) {
    let split = |upload: &Upload| {
        let (stem, extension) = split_extension(&upload.item.name);
        (unmarked(stem, rules).to_owned(), extension.to_owned())
    };
    let originals: Vec<(String, String)> = uploads.iter().map(split).collect();
    let mut counts: HashMap<_, usize> = HashMap::new();
    for original in &originals {
        *counts.entry(original).or_default() += 1;
    }
    for (upload, original @ (base, extension)) in uploads.iter_mut().zip(&originals) {
        let (stem, _) = split_extension(&upload.item.name);
        let is_only = counts[original] == 1;
        if let Some((rest, _)) = split_copy_suffix(stem)
            && is_only
            && base.len() < rest.len()
        {
            upload.item.name = format!("{base}{}{extension}", &stem[rest.len()..]);
        }
    }
}

/// The stem without its marks. A number that is part of a problem's name is no mark.
fn unmarked<'s>(mut stem: &'s str, rules: &NameRules) -> &'s str {
    while let Some((rest, _)) = split_copy_suffix(stem)
        && (stem.ends_with(')') || stem[rest.len()..].starts_with('-'))
        && rules.problem(stem).is_none()
    {
        stem = rest;
    }
    stem
}
