//! The one user and group that a program can look up. They are made up, so that `getpwuid` works
//! while the machine's own accounts stay hidden.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::process::{getegid, geteuid};

/// The name of both the user and the group.
pub const NAME: &str = "sandbox";
pub const SHELL: &str = "/bin/sh";

pub struct Account {
    pub user_id: u32,
    pub group_id: u32,
    pub home: Vec<u8>,
}

impl Account {
    /// Programs run with the ids of the grader.
    pub fn new(home: &Path) -> Self {
        Self {
            user_id: geteuid().as_raw(),
            group_id: getegid().as_raw(),
            home: home.as_os_str().as_bytes().into(),
        }
    }

    /// The contents of `/etc/passwd`. See passwd(5).
    pub fn passwd_file(&self) -> Vec<u8> {
        let before_home = format!("{NAME}:x:{}:{}::", self.user_id, self.group_id);
        let after_home = format!(":{SHELL}\n");
        [before_home.as_bytes(), &self.home, after_home.as_bytes()].concat()
    }

    /// The contents of `/etc/group`. See group(5).
    pub fn group_file(&self) -> String {
        format!("{NAME}:x:{}:\n", self.group_id)
    }
}
