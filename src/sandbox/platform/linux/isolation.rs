//! The grader's side of confinement: selects the level, and prepares each run's rules and input.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use super::landlock::{self, RulesetCache};
use super::level::Level;
use super::spawner::{self, ConfinedSpawner};
use super::system_paths::system_view;
use crate::sandbox::backend::{AccessRules, Isolation, LauncherState, ServerFiles};
use crate::sandbox::job::Access;
use crate::sandbox::view::View;

/// Most inputs fit in the small buffer, and so never pay for allocating the large one.
const SMALL_BUFFER_BYTES: usize = 4 << 10;
const LARGE_BUFFER_BYTES: usize = 128 << 10;

#[derive(Default)]
pub struct RuleCache {
    system_view: Option<View>,
    rulesets: RulesetCache,
}

impl Isolation for Level {
    type RuleCache = RuleCache;
    type Spawner = ConfinedSpawner;

    fn select<T>(attempt: impl Fn(Self) -> Result<T>) -> Result<T> {
        let attempt_landlock = |version| attempt(Self::Landlock { version });
        let landlock_error = match landlock::abi_version().and_then(attempt_landlock) {
            Ok(opened) => return Ok(opened),
            Err(error) => error,
        };
        attempt(Self::Namespaces).map_err(|namespaces_error| {
            anyhow!(
                "this machine cannot hide files from submissions, so nothing was run\n  \
                 Landlock: {landlock_error:#}\n  namespaces: {namespaces_error:#}\n\
                 Use Linux 5.13 or later with Landlock on, \
                 or pass --no-sandbox if you trust the code"
            )
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Landlock { .. } => "landlock",
            Self::Namespaces => "namespaces",
        }
    }

    /// Only under Landlock does the supervisor see `chmod`.
    fn protects_folder_mode(self) -> bool {
        self != Self::Namespaces
    }

    /// A program's own root folder takes capabilities, which a fork server must not pass on.
    fn fork_server_files(self) -> Option<ServerFiles> {
        (self != Self::Namespaces).then_some(&[
            ("fork_server_main.py", include_str!("fork_server_main.py")),
            ("fork_server.py", include_str!("fork_server.py")),
            ("fork_server_ffi.py", include_str!("fork_server_ffi.py")),
            (
                "fork_server_program.py",
                include_str!("fork_server_program.py"),
            ),
        ])
    }

    /// The seals hold even against a program that opens `/dev/stdin` for writing.
    fn read_only_copy(self, input: &mut dyn Read) -> io::Result<File> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let mut file = File::from(memfd_create("input", flags)?);
        let head = &mut input.take(SMALL_BUFFER_BYTES as u64);
        if copy_buffered(head, &file, SMALL_BUFFER_BYTES)? == SMALL_BUFFER_BYTES as u64 {
            copy_buffered(input, &file, LARGE_BUFFER_BYTES)?;
        }
        let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
        fcntl_add_seals(&file, seals)?;
        file.rewind()?;
        Ok(file)
    }

    fn rules<'a>(
        self,
        cache: &'a mut RuleCache,
        access: &Arc<Access>,
        folder: &Path,
        hidden: &[PathBuf],
    ) -> Result<AccessRules<'a>> {
        let mut view = || {
            let system = cache.system_view.get_or_insert_with(|| system_view(hidden));
            let mut view = system.with(&access.readable, hidden);
            view.readable
                .extend(access.programs_folder.iter().map(Into::into));
            if access.reads_processes && self != Self::Namespaces {
                view.readable.push("/proc".into());
            }
            view
        };
        let mut rules = AccessRules::default();
        if let Self::Landlock { version } = self {
            rules.descriptor = Some(cache.rulesets.get(version, access, folder, view)?);
        } else {
            rules.view = Some(view());
        }
        Ok(rules)
    }

    fn set_up_launcher(self, folder: &Path) -> Result<LauncherState<ConfinedSpawner>> {
        spawner::set_up(self, folder)
    }
}

fn copy_buffered(input: &mut dyn Read, file: &File, buffer_bytes: usize) -> io::Result<u64> {
    let mut writer = BufWriter::with_capacity(buffer_bytes, file);
    let count = io::copy(input, &mut writer)?;
    writer.flush()?;
    Ok(count)
}
