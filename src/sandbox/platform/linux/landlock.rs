//! Hides the file system with Landlock. The grader builds a ruleset once for each program, and the
//! launcher's child enters it before `exec`. See landlock(7).

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreatedAttr, Scope,
};
use libc::{SYS_landlock_add_rule, SYS_landlock_create_ruleset, SYS_landlock_restrict_self, c_int};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::bypass::check;
use super::system_paths::DEVICES;
use crate::sandbox::job::Access;
use crate::sandbox::view::View;

/// The first ABI version that controls truncation.
pub const ABI_WITH_TRUNCATE: u32 = 3;
/// The first ABI version that keeps signals inside the sandbox. Later versions add nothing that
/// seccomp leaves open.
pub const ABI_WITH_SIGNAL_SCOPE: u32 = 6;
/// The only files in `/proc` that a program may read, besides those of its own process.
const READABLE_PROC_FILES: &[&str] = &["/proc/cpuinfo", "/proc/meminfo", "/proc/stat"];
/// Each run adds a rule for its own `/proc` folder, so a ruleset is rebuilt after this many runs.
const RUNS_PER_RULESET: u32 = 32;
/// Maximum number of programs whose rulesets one runner keeps.
const MAX_CACHED_RULESETS: usize = 3;

/// The ABI version to use. `GRADER_LANDLOCK_ABI` lowers it, to try what an older kernel would do.
pub fn abi_version() -> Result<u32> {
    const VERSION_QUERY: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory.
    let offered = unsafe { libc::syscall(SYS_landlock_create_ruleset, 0, 0, VERSION_QUERY) };
    if offered < 1 {
        return Err(io::Error::last_os_error()).context("the kernel does not offer it");
    }
    let requested = std::env::var("GRADER_LANDLOCK_ABI").unwrap_or_default();
    let version = (offered as u32).min(requested.parse().unwrap_or(u32::MAX));
    Ok(version.clamp(1, ABI_WITH_SIGNAL_SCOPE))
}

/// The rulesets of the last few programs, with the most recently used one last.
#[derive(Default)]
pub struct RulesetCache(Vec<CachedRuleset>);

struct CachedRuleset {
    /// The address of this value identifies the program.
    access: Arc<Access>,
    view: View,
    ruleset: OwnedFd,
    runs: u32,
}

impl RulesetCache {
    /// Returns the ruleset for one run. `make_view` is called only if `access` is not in the cache.
    pub fn get(
        &mut self,
        version: u32,
        access: &Arc<Access>,
        folder: &Path,
        make_view: impl FnOnce() -> View,
    ) -> Result<BorrowedFd<'_>> {
        let build =
            |view: &View| build(version, view, folder).context("cannot prepare the Landlock rules");
        let is_same_program = |cached: &CachedRuleset| Arc::ptr_eq(&cached.access, access);
        let mut cached = if let Some(index) = self.0.iter().position(is_same_program) {
            self.0.remove(index)
        } else {
            let view = make_view();
            CachedRuleset {
                access: Arc::clone(access),
                ruleset: build(&view)?,
                view,
                runs: 0,
            }
        };
        if cached.runs == RUNS_PER_RULESET {
            cached.ruleset = build(&cached.view)?;
            cached.runs = 0;
        }
        cached.runs += 1;
        if self.0.len() == MAX_CACHED_RULESETS {
            self.0.remove(0);
        }
        Ok(self.0.push_mut(cached).ruleset.as_fd())
    }
}

/// Builds a ruleset that allows reading `view` and writing to `folder`.
pub fn build(version: u32, view: &View, folder: &Path) -> Result<OwnedFd> {
    let abi = ABI::from(version as i32);
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(abi))?;
    if version >= ABI_WITH_SIGNAL_SCOPE {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    let mut ruleset = ruleset.create()?;
    let mut allow =
        |path: &Path, mut rights: BitFlags<AccessFs>, tolerated: &[Errno]| -> Result<()> {
            let file = match open_path(path) {
                Err(error) if tolerated.contains(&error) => return Ok(()),
                other => other?,
            };
            // The kernel refuses a rule for a file that has rights which only folders can have.
            if !FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode).is_dir() {
                rights &= AccessFs::from_file(abi);
            }
            (&mut ruleset).add_rule(PathBeneath::new(file, rights))?;
            Ok(())
        };
    // A rule that is silently left out would make a right program fail.
    for path in &view.readable {
        allow(Path::new(path), AccessFs::from_read(abi), &[Errno::NOENT])?;
    }
    // A container may mask these files and devices.
    let masked = [Errno::NOENT, Errno::ACCESS];
    for path in READABLE_PROC_FILES {
        allow(Path::new(path), AccessFs::from_read(abi), &masked)?;
    }
    let read_write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    for device in DEVICES {
        allow(
            Path::new(device),
            read_write & AccessFs::from_all(abi),
            &masked,
        )?;
    }
    let make_devices = AccessFs::MakeChar | AccessFs::MakeBlock;
    allow(folder, AccessFs::from_all(abi) & !make_devices, &[])?;
    Option::from(ruleset).context("the kernel made no ruleset")
}

/// Confines the calling process, which keeps the right to read its own folder in `/proc`. It runs
/// between `vfork` and `exec`, so it neither allocates nor locks.
pub fn enter(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    /// The allowed rights, and the folder beneath which they apply.
    #[repr(C, packed)]
    struct PathBeneathAttr(u64, c_int);
    const RULE_PATH_BENEATH: c_int = 1;

    let ruleset = ruleset.as_raw_fd();
    if let Ok(own_folder) = open_path(c"/proc/self") {
        let rights = AccessFs::ReadFile | AccessFs::ReadDir;
        let rule = PathBeneathAttr(rights.bits(), own_folder.as_raw_fd());
        // SAFETY: `rule` has the layout of `landlock_path_beneath_attr` and outlives the call.
        unsafe { libc::syscall(SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &rule, 0) };
    }
    // SAFETY: the call takes a descriptor and flags, and touches no memory.
    check(unsafe { libc::syscall(SYS_landlock_restrict_self, ruleset, 0) }).map(drop)
}

/// Opens a descriptor that only names a file or folder.
fn open_path(path: impl rustix::path::Arg) -> rustix::io::Result<OwnedFd> {
    rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
}
