//! Computes the part of the file system that a program may read, from the paths that it is granted
//! and the paths that must stay hidden.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Maximum number of nested symbolic links that are followed in one path.
const MAX_LINK_DEPTH: usize = 40;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    /// Canonical paths of files and folders. All that lies beneath a folder is readable too.
    pub readable: Vec<OsString>,
    /// The path and the target of each symbolic link on the way to the readable paths.
    pub links: Vec<(OsString, OsString)>,
}

impl View {
    /// Returns this view with `paths` added. Paths that do not exist are left out.
    pub fn with(&self, paths: &[PathBuf], hidden: &[PathBuf]) -> Self {
        let mut view = self.clone();
        for path in paths {
            if let Some(canonical) = view.resolve(path, 0) {
                view.grant(&canonical, hidden);
            }
        }
        view
    }

    /// Canonicalizes a path, and records each link that it follows.
    fn resolve(&mut self, path: &Path, depth: usize) -> Option<PathBuf> {
        let mut resolved = PathBuf::new();
        for component in path.components() {
            if component == Component::ParentDir {
                resolved.pop();
                continue;
            }
            let next = resolved.join(component);
            resolved = match fs::read_link(&next) {
                Ok(target) if depth < MAX_LINK_DEPTH => {
                    self.record_link(&next, &target);
                    self.resolve(&resolved.join(target), depth + 1)?
                }
                // `EINVAL` means that the path exists and is not a link.
                Err(error) if error.raw_os_error() == Some(libc::EINVAL) => next,
                _ => return None,
            };
        }
        Some(resolved)
    }

    /// Access rules can only allow, so a folder that holds a hidden path is granted entry by entry.
    fn grant(&mut self, path: &Path, hidden: &[PathBuf]) {
        let is_hidden = hidden.iter().any(|secret| secret == path);
        let is_granted = self.readable.iter().any(|above| path.starts_with(above));
        if is_hidden || is_granted {
            return;
        }
        if !hidden.iter().any(|secret| secret.starts_with(path)) {
            self.readable.push(path.into());
            return;
        }
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            let child = entry.path();
            match fs::read_link(&child) {
                Ok(target) => self.record_link(&child, &target),
                Err(error) if error.raw_os_error() == Some(libc::EINVAL) => {
                    self.grant(&child, hidden)
                }
                Err(_) => {}
            }
        }
    }

    fn record_link(&mut self, link: &Path, target: &Path) {
        if self.links.iter().all(|(known, _)| known != link) {
            self.links.push((link.into(), target.into()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_folder_inside_a_granted_one_is_left_out_and_so_are_links_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for path in ["tools/bin", "tools/share/doc", "tools/share/course/venv"] {
            fs::create_dir_all(root.join(path)).unwrap();
        }
        std::os::unix::fs::symlink("share/course", root.join("tools/shortcut")).unwrap();
        let wanted = [root.join("tools"), root.join("tools/share/course/venv")];
        let mut granted = View::default()
            .with(&wanted, &[root.join("tools/share/course")])
            .readable;
        granted.sort();
        assert_eq!(
            granted,
            ["tools/bin", "tools/share/course/venv", "tools/share/doc"].map(|path| root.join(path))
        );
    }
}
