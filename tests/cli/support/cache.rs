//! Looks into a workspace's cache.

use std::path::PathBuf;

use walkdir::WalkDir;

use super::Workspace;

pub fn cache_files(workspace: &Workspace) -> Vec<PathBuf> {
    let entries = WalkDir::new(workspace.sibling("cache"))
        .into_iter()
        .flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path).collect()
}

/// Counts the cached files of one kind, such as `programs`.
pub fn count_cached(workspace: &Workspace, kind: &str) -> usize {
    let is_of_kind = |path: &&PathBuf| path.parent().unwrap().ends_with(kind);
    cache_files(workspace).iter().filter(is_of_kind).count()
}
