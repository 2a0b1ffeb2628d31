//! Shares Go's builds of its standard library. Without that, Go 1.20 and later would build
//! the library again for every program.
//!
//! Only the language's own seed program ever writes the shared files. Each later build gets a
//! private cache of links to them, and the sandbox lets it only read their folder. So nothing that
//! one submission leaves can reach another.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufReader, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::UNIX_EPOCH;

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use walkdir::WalkDir;

use super::compiler_job::CompilerJob;
use crate::cache::{Cache, EntryKind, Key};
use crate::language::{CompilerCache, Toolchain};
use crate::sandbox::{Runner, Sandbox, Scratch};

/// How many times the usual time limits the build of a seed program may take.
const SEED_TIME_FACTOR: u32 = 10;
const MERGED_FOLDER: &str = "all";
/// Holds the time at which Go last removed old files from its cache.
const LAST_TRIM: &str = "trim.txt";

type Slot = Arc<OnceLock<Option<Arc<SharedCache>>>>;

pub struct CompilerCaches {
    scratch: Arc<Scratch>,
    cache: Arc<Cache>,
    /// One for each toolchain, by its fingerprint.
    slots: Mutex<HashMap<Key, Slot>>,
}

pub struct SharedCache {
    pub folder: PathBuf,
    /// Where the compiler looks for it, relative to its working folder.
    place: PathBuf,
}

impl CompilerCaches {
    pub fn new(scratch: &Arc<Scratch>, cache: &Arc<Cache>) -> Self {
        Self {
            scratch: Arc::clone(scratch),
            cache: Arc::clone(cache),
            slots: Mutex::default(),
        }
    }

    /// The first caller fills the cache while the others wait. If that fails, builds go without.
    pub fn get(
        &self,
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        runner: &mut Runner,
    ) -> Option<Arc<SharedCache>> {
        let definition = toolchain.language.compiler_cache.as_ref()?;
        let slot = Arc::clone(self.slots.lock().entry(toolchain.fingerprint).or_default());
        let fill = || {
            let folder = self
                .restore_or_build(definition, toolchain, sandbox, runner)
                .ok()?;
            let place = PathBuf::from(&definition.folder);
            Some(Arc::new(SharedCache { folder, place }))
        };
        slot.get_or_init(fill).clone()
    }

    fn restore_or_build(
        &self,
        definition: &CompilerCache,
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        runner: &mut Runner,
    ) -> Result<PathBuf> {
        let key = Key::builder().key(toolchain.fingerprint);
        let key = key.bytes(&definition.seed).finish();
        let folder = self.scratch.fresh_path("compiler-cache");
        if let Some(archive) = self.cache.open(EntryKind::Program, key) {
            tar::Archive::new(BufReader::new(archive)).unpack(&folder)?;
            return Ok(folder);
        }
        build_seed(&definition.seed, toolchain, sandbox, runner)?;
        fs::rename(runner.folder().join(&definition.folder), &folder)?;
        self.cache
            .store(EntryKind::Program, key, |out| pack(&folder, out));
        Ok(folder)
    }
}

impl SharedCache {
    /// Makes the private cache for the runner's next build.
    ///
    /// Go spreads files with unique names over 256 folders. Here those are links to a single one,
    /// since making, measuring and removing them all would add a fifth to each build.
    pub fn link_into(&self, runner: &mut Runner) -> Result<()> {
        let private = runner.stage_path(&self.place)?;
        let merged = private.join(MERGED_FOLDER);
        fs::create_dir_all(&merged)?;
        for entry in WalkDir::new(&self.folder).min_depth(1).max_depth(2) {
            let entry = entry?;
            let name = entry.file_name();
            if entry.depth() == 2 {
                symlink(entry.path(), merged.join(name))?;
            } else if entry.file_type().is_dir() {
                symlink(MERGED_FOLDER, private.join(name))?;
            } else if name != LAST_TRIM {
                symlink(entry.path(), private.join(name))?;
            }
        }
        // With an older time, Go would search the merged folder 256 times for old files.
        let now = UNIX_EPOCH.elapsed()?.as_secs().to_string();
        Ok(fs::write(private.join(LAST_TRIM), now)?)
    }
}

/// It uses the language's own command, since the cached files depend on its flags.
fn build_seed(
    seed: &str,
    toolchain: &Toolchain,
    sandbox: &Sandbox,
    runner: &mut Runner,
) -> Result<()> {
    let language = &toolchain.language;
    let extension = language.extensions.first().map_or("", String::as_str);
    let sources = [Path::new("main").with_extension(extension)];
    runner.clean()?;
    fs::write(runner.stage_path(&sources[0])?, seed)?;
    let mut job = CompilerJob::new(toolchain, &language.compile, &sources[0], &sources);
    job.time_factor = SEED_TIME_FACTOR;
    ensure!(job.run(&[], sandbox, runner)?.succeeded());
    Ok(())
}

fn pack(folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let mut archive = tar::Builder::new(out);
    archive.follow_symlinks(false);
    archive.append_dir_all(".", folder)?;
    archive.finish()
}
