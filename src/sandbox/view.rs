//! The part of the file system that a program may read.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What any program may need: the shell, libraries, headers and the settings of run-times. No secrets live here.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/etc/crypto-policies",
    "/etc/ssl/openssl.cnf",
    "/sys/devices/system/cpu",
];
/// Prefixes of the folders in `/etc` where distributions move a run-time's own files.
const SETTINGS_OF: &[&str] = &["java", "mono", "python3", "pypy"];
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    /// Real files and folders, with all beneath them.
    pub readable: Vec<OsString>,
    /// The symbolic links on the way to them, as place and target.
    pub links: Vec<(OsString, OsString)>,
}

impl View {
    pub fn of_system(hidden: &[PathBuf]) -> Self {
        let settings = fs::read_dir("/etc")
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| {
                SETTINGS_OF.iter().any(|prefix| {
                    entry
                        .file_name()
                        .as_encoded_bytes()
                        .starts_with(prefix.as_bytes())
                })
            });
        let paths: Vec<_> = SYSTEM
            .iter()
            .map(PathBuf::from)
            .chain(settings.map(|entry| entry.path()))
            .collect();
        Self::default().with(&paths, hidden)
    }

    /// Paths that do not exist are left out.
    pub fn with(&self, paths: &[PathBuf], hidden: &[PathBuf]) -> Self {
        let mut view = self.clone();
        for path in paths {
            if let Some(real) = view.resolve(path, 0) {
                view.grant(&real, hidden);
            }
        }
        view
    }

    /// As `canonicalize`, noting each link.
    fn resolve(&mut self, path: &Path, depth: usize) -> Option<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part.as_os_str() == ".." {
                real.pop();
                continue;
            }
            let next = real.join(part);
            real = match fs::read_link(&next) {
                Ok(target) if depth < MAX_LINKS => {
                    self.note_link(&next, &target);
                    self.resolve(&real.join(target), depth + 1)?
                }
                Err(error) if error.raw_os_error() == Some(libc::EINVAL) => next,
                _ => return None,
            };
        }
        Some(real)
    }

    /// Rules only add, so a folder with something hidden inside is granted entry by entry, around it.
    fn grant(&mut self, real: &Path, hidden: &[PathBuf]) {
        if hidden.iter().any(|path| path == real)
            || self
                .readable
                .iter()
                .any(|granted| real.starts_with(granted))
        {
            return;
        }
        if !hidden.iter().any(|path| path.starts_with(real)) {
            return self.readable.push(real.into());
        }
        for path in fs::read_dir(real)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
        {
            match fs::read_link(&path) {
                Ok(target) => self.note_link(&path, &target),
                Err(_) => self.grant(&path, hidden),
            }
        }
    }

    fn note_link(&mut self, place: &Path, target: &Path) {
        if self.links.iter().all(|(known, _)| known != place) {
            self.links.push((place.into(), target.into()));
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
