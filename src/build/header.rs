//! A precompiled `<bits/stdc++.h>`. Compiling that header is most of the time that a typical C++
//! solution takes to build.
//!
//! It is used only where that include is the first thing in the only source, and it is made with
//! the flags of the compile command. The templates that the header itself uses are instantiated in it,
//! before the program's own code. They would miss overloads that a program adds to `namespace std`,
//! so such a program gets no header. A program that specialises one of them fails to compile, so
//! every rejected program is compiled again without the header.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use regex::bytes::Regex;

use super::compiler_job::CompilerJob;
use super::plan::BuildPlan;
use crate::cache::{Cache, EntryKind, Key};
use crate::language::{Language, Languages, Toolchain};
use crate::model::{Source, SourceFile};
use crate::sandbox::{Runner, Sandbox, Scratch, open_untrusted};
use crate::submission::read_normalized;
use crate::syntax::leading_include;

const HEADER: &str = "bits/stdc++.h";
const COMPILED_HEADER: &str = "bits/stdc++.h.gch";
/// The compiler reads this text if it cannot use the compiled header, or meets the include again.
const WRAPPER: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";
const SOURCE: &str = "#include <bits/stdc++.h>\nextern int __grader_end_of_header;\n";
const PLUGIN: &str = include_str!("instantiate_templates.cpp");
/// Maximum bytes at the start of a source that are searched for the include.
const MAX_SCANNED_BYTES: u64 = 8 << 10;
/// A program with a larger file is not searched for [`LIBRARY_NAMESPACE`], and gets no header.
const MAX_FILE_BYTES: u64 = 1 << 20;
/// The start of a block such as `namespace std {`. A comment or a line continuation after the name
/// counts too, since the brace could follow it.
const LIBRARY_NAMESPACE: &str = r"(?-u)\bnamespace\s+(std\b|__)[\w:\s]*[{/\\]";
const LINKER_FLAG_PREFIXES: [&str; 4] = ["-l", "-Wl,", "-static", "-fuse-ld"];

pub struct PrecompiledHeader {
    scratch: Arc<Scratch>,
    cache: Arc<Cache>,
    /// Enough builds are expected for compiling the header to save time.
    is_enabled: AtomicBool,
    /// The folder of each toolchain's header, or `None` while a worker makes it. The lock is held
    /// while the cache is read, which is brief, but not while a header is compiled.
    folders: Mutex<HashMap<Key, Option<PathBuf>>>,
}

impl PrecompiledHeader {
    pub fn new(scratch: &Arc<Scratch>, cache: &Arc<Cache>) -> Self {
        Self {
            scratch: Arc::clone(scratch),
            cache: Arc::clone(cache),
            is_enabled: AtomicBool::new(false),
            folders: Mutex::default(),
        }
    }

    pub fn enable(&self) {
        self.is_enabled.store(true, Ordering::Relaxed);
    }

    /// Enables the header if enough of `sources` can use it. Making it takes about as long as three
    /// builds without it, and occupies one of the `jobs` workers meanwhile.
    pub fn enable_for<'a>(
        &self,
        sources: impl Iterator<Item = &'a Source>,
        jobs: usize,
        languages: &Languages,
    ) {
        let mut distinct_files = HashSet::new();
        for file in sources.flat_map(|source| &source.files) {
            if let Some(language) = languages.of_file(&file.name)
                && language.id == "cpp"
                && starts_with_header(file, language)
            {
                distinct_files.extend(Key::of_data(&file.data));
            }
            if distinct_files.len() > 2 * jobs + 1 {
                return self.enable();
            }
        }
    }

    /// The folder to add to the plan's include path. While one worker compiles the header, the
    /// others build without it.
    pub fn folder_for(
        &self,
        plan: &BuildPlan,
        sandbox: &Sandbox,
        runner: &mut Runner,
    ) -> Option<PathBuf> {
        if !can_use_header(plan) {
            return None;
        }
        let toolchain = &plan.toolchain;
        let command = header_command(&toolchain.language.compile)?;
        let key = Key::builder().key(toolchain.fingerprint);
        let key = key.bytes(SOURCE).bytes(PLUGIN).finish();
        let mut folders = self.folders.lock();
        if let Some(folder) = folders.get(&key) {
            return folder.clone();
        }
        if let Some(mut stored) = self.cache.open(EntryKind::Header, key) {
            let copy = |path: &Path| io::copy(&mut stored, &mut File::create(path)?).map(drop);
            return folders
                .entry(key)
                .or_insert(self.install(copy).ok())
                .clone();
        }
        if !self.is_enabled.load(Ordering::Relaxed) || plan.added_flags.is_some() {
            return None;
        }
        folders.insert(key, None);
        drop(folders);
        let compiled = compile_header(toolchain, &command, sandbox, runner).ok()?;
        let folder = self.install_and_cache(&compiled, key).ok();
        self.folders.lock().insert(key, folder.clone());
        folder
    }

    fn install_and_cache(&self, compiled: &Path, key: Key) -> Result<PathBuf> {
        let mut file = open_untrusted(compiled)?.context("no header was made")?;
        let folder = self.install(|path| fs::rename(compiled, path))?;
        let copy = |out: &mut dyn io::Write| io::copy(&mut file, out).map(drop);
        self.cache.store(EntryKind::Header, key, copy);
        Ok(folder)
    }

    /// Makes the include folder. `write` puts the compiled header at the path that it is given.
    fn install(&self, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
        let folder = self.scratch.fresh_folder("header")?;
        fs::create_dir(folder.join("bits"))?;
        fs::write(folder.join(HEADER), WRAPPER)?;
        write(&folder.join(COMPILED_HEADER))?;
        Ok(folder)
    }
}

fn can_use_header(plan: &BuildPlan) -> bool {
    let (toolchain, spec) = (&plan.toolchain, &plan.spec);
    let entry_point = spec.files.iter().find(|file| file.name == spec.entry_point);
    toolchain.language.id == "cpp"
        && toolchain.version.contains("g++")
        && spec.compile_units.len() == 1
        && !spec.files.iter().any(|file| file.name.ends_with(HEADER))
        && entry_point.is_some_and(|file| starts_with_header(file, &toolchain.language))
        && !may_extend_library(&spec.files)
}

/// Returns the path of the compiled header, in the runner's folder.
fn compile_header(
    toolchain: &Toolchain,
    command: &[String],
    sandbox: &Sandbox,
    runner: &mut Runner,
) -> Result<PathBuf> {
    runner.clean()?;
    fs::write(runner.stage_path("all.h".as_ref())?, SOURCE)?;
    fs::write(runner.stage_path("plugin.cpp".as_ref())?, PLUGIN)?;
    let mut compile = |command: &[String], flags: &str| {
        let flags = Vec::from_iter(flags.split(' ').map(String::from));
        let job = CompilerJob::new(toolchain, command, "all.h".as_ref(), &[]);
        anyhow::Ok(job.run(&flags, sandbox, runner)?.succeeded())
    };
    let files = "-x c++-header all.h -o all.gch";
    let is_made = compile(&command[..1], "-shared -fPIC plugin.cpp -o plugin.so")?
        && compile(command, &format!("-fplugin=./plugin.so {files}"))?;
    // A compiler may have been built without support for plugins.
    ensure!(
        is_made || compile(command, files)?,
        "the header does not compile"
    );
    Ok(runner.folder().join("all.gch"))
}

/// The compile command without its files and linker flags. Returns `None` for a command that
/// sanitizes, or that includes or names other files.
fn header_command(compile: &[String]) -> Option<Vec<String>> {
    let mut words = compile.iter();
    let mut command = vec![words.next()?.clone()];
    while let Some(word) = words.next() {
        let starts_with = |prefix: &&str| word.starts_with(prefix);
        match word.as_str() {
            "-o" | "-x" => _ = words.next(),
            "{sources}" | "{main}" | "{source}" | "-iquote." | "-idirafter." => {}
            _ if word.starts_with("-fsanitize") => return None,
            _ if LINKER_FLAG_PREFIXES.iter().any(starts_with) => {}
            _ if word.starts_with('-') && !word.starts_with("-i") => command.push(word.clone()),
            _ => return None,
        }
    }
    Some(command)
}

fn starts_with_header(file: &SourceFile, language: &Language) -> bool {
    let bytes = read_normalized(&file.data, MAX_SCANNED_BYTES).unwrap_or_default();
    leading_include(&String::from_utf8_lossy(&bytes), &language.lexical) == Some(HEADER)
}

fn may_extend_library(files: &[SourceFile]) -> bool {
    let pattern = Regex::new(LIBRARY_NAMESPACE).expect("the pattern is valid");
    let is_clear = |text: Vec<u8>| (text.len() as u64) < MAX_FILE_BYTES && !pattern.is_match(&text);
    let read = |file: &SourceFile| read_normalized(&file.data, MAX_FILE_BYTES);
    !files.iter().all(|file| read(file).is_ok_and(is_clear))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_opening_a_namespace_of_the_library_extends_it() {
        let extends = |text: &str| {
            let data = text.as_bytes().to_vec().into();
            let name = "a.h".into();
            may_extend_library(&[SourceFile { name, data }])
        };
        for text in [
            "namespace std{",
            "namespace std::ranges // mine\n{",
            "namespace __gnu_cxx\n{",
        ] {
            assert!(extends(text), "{text}");
        }
        assert!(!extends("using namespace std::chrono; namespace stdx {"));
    }

    #[test]
    fn anything_but_comments_before_the_include_rules_the_header_out() {
        let languages = Languages::builtin().unwrap();
        let qualifies = |text: &str| {
            let file = SourceFile {
                name: "a.cpp".into(),
                data: text.as_bytes().to_vec().into(),
            };
            starts_with_header(&file, languages.for_reading(&file.name))
        };
        assert!(qualifies(
            "\u{feff}// mine\r\n/* a\n b */ #  include <bits/stdc++.h>\n"
        ));
        assert!(!qualifies(
            "#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n"
        ));
        assert!(!qualifies(
            "#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n"
        ));
        assert!(!qualifies("/* #include <bits/stdc++.h>\n"));
    }
}
