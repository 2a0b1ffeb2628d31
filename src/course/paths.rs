//! Resolves the paths on the command line, and the default ones, against the workspace.

use std::path::{Path, PathBuf};

use crate::config::Workspace;

/// The folder that was given on the command line, or else the workspace's `problems`.
pub fn problems_folder(workspace: &Workspace, given: Option<&Path>) -> PathBuf {
    match given {
        Some(path) => locate(workspace, path),
        None => default_folder(workspace, "problems"),
    }
}

/// The path is relative if the workspace is the current folder, so that reports name files as the
/// user would.
pub fn default_folder(workspace: &Workspace, name: &str) -> PathBuf {
    if std::env::current_dir().is_ok_and(|here| here == workspace.root) {
        return name.into();
    }
    workspace.root.join(name)
}

/// As [`default_folder`], for the workspace's own folder.
pub fn root_folder(workspace: &Workspace) -> PathBuf {
    default_folder(workspace, ".").components().collect()
}

/// A path is taken from the current folder or, if it exists only there, from the workspace.
pub fn locate(workspace: &Workspace, path: &Path) -> PathBuf {
    let inside = workspace.root.join(path);
    if !path.exists() && inside.exists() {
        return inside;
    }
    path.into()
}
