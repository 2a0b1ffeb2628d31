//! Hides the file system with Landlock. The runner prepares a ruleset once for each program; the child enters it.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreatedAttr, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::namespaces::DEVICES;
use crate::sandbox::Access;
use crate::sandbox::view::View;

/// Signals are scoped from this version on. Later versions add nothing that seccomp leaves open.
pub const SCOPES_SIGNALS: u32 = 6;
pub const HANDLES_TRUNCATE: u32 = 3;
const MACHINE_FACTS: &[&str] = &["/proc/cpuinfo", "/proc/meminfo", "/proc/stat"];
/// Each run adds a rule for its own `/proc` folder, so a ruleset is replaced after this many.
const RUNS_PER_RULESET: u32 = 32;
const KEPT_RULESETS: usize = 3;

/// The version to use. `GRADER_LANDLOCK_ABI` lowers it, to try what an older kernel would do.
pub fn landlock_version() -> Result<u32> {
    const VERSION_QUERY: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, VERSION_QUERY) };
    if version < 1 {
        return Err(io::Error::last_os_error()).context("the kernel does not offer it");
    }
    let asked = std::env::var("GRADER_LANDLOCK_ABI")
        .ok()
        .and_then(|text| text.parse().ok());
    Ok((version as u32)
        .min(asked.unwrap_or(u32::MAX))
        .clamp(1, SCOPES_SIGNALS))
}

#[derive(Default)]
pub struct Rulesets {
    /// The latest last.
    kept: Vec<Prepared>,
}

struct Prepared {
    access: Arc<Access>,
    view: View,
    ruleset: OwnedFd,
    runs: u32,
}

impl Rulesets {
    pub fn get(
        &mut self,
        version: u32,
        access: &Arc<Access>,
        folder: &Path,
        view: impl FnOnce() -> View,
    ) -> Result<BorrowedFd<'_>> {
        let build =
            |view: &View| build(version, view, folder).context("cannot prepare the Landlock rules");
        let mut prepared = match self
            .kept
            .iter()
            .position(|kept| Arc::ptr_eq(&kept.access, access))
        {
            Some(at) => self.kept.remove(at),
            None => {
                let view = view();
                Prepared {
                    access: Arc::clone(access),
                    ruleset: build(&view)?,
                    view,
                    runs: 0,
                }
            }
        };
        if prepared.runs == RUNS_PER_RULESET {
            (prepared.ruleset, prepared.runs) = (build(&prepared.view)?, 0);
        }
        prepared.runs += 1;
        self.kept
            .drain(..self.kept.len().saturating_sub(KEPT_RULESETS - 1));
        Ok(self.kept.push_mut(prepared).ruleset.as_fd())
    }
}

fn build(version: u32, view: &View, folder: &Path) -> Result<OwnedFd> {
    let abi = ABI::from(version as i32);
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(abi))?;
    if version >= SCOPES_SIGNALS {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    let mut ruleset = ruleset.create()?;
    let mut allow = |path: &Path, rights: BitFlags<AccessFs>| -> Result<()> {
        let place = match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Err(Errno::NOENT | Errno::ACCESS) => return Ok(()),
            other => other?,
        };
        let is_folder = FileType::from_raw_mode(rustix::fs::fstat(&place)?.st_mode).is_dir();
        let possible = if is_folder {
            AccessFs::from_all(abi)
        } else {
            AccessFs::from_file(abi)
        };
        (&mut ruleset).add_rule(PathBeneath::new(place, rights & possible))?;
        Ok(())
    };
    for path in view
        .readable
        .iter()
        .map(Path::new)
        .chain(MACHINE_FACTS.iter().map(Path::new))
    {
        allow(path, AccessFs::from_read(abi))?;
    }
    for device in DEVICES {
        allow(
            Path::new(device),
            AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate,
        )?;
    }
    allow(
        folder,
        AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock),
    )?;
    Option::from(ruleset).context("the kernel made no ruleset")
}

/// Confines the calling process, which keeps the right to read its own folder in `/proc`.
pub fn enter(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    #[repr(C, packed)]
    struct PathBeneathRule(u64, libc::c_int);
    const PATH_BENEATH: libc::c_int = 1;
    if let Ok(own) = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
    {
        let rule = PathBeneathRule(
            (AccessFs::ReadFile | AccessFs::ReadDir).bits(),
            own.as_raw_fd(),
        );
        // SAFETY: `rule` has the layout of `landlock_path_beneath_attr` and outlives the call.
        unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                ruleset.as_raw_fd(),
                PATH_BENEATH,
                &rule,
                0,
            )
        };
    }
    // SAFETY: the call takes a descriptor and flags, and touches no memory.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Goes through the whole sequence once, in case a container lets only part of it through.
pub fn trial_ruleset(version: u32, folder: &Path) -> Result<OwnedFd> {
    build(version, &View::default(), folder)
}
