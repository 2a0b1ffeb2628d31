//! A precompiled `<bits/stdc++.h>`, which is most of the time that a typical C++ solution takes to compile.
//!
//! It is used only where that include is the first thing in the only source, with the very flags of the
//! compile, so it cannot change what a program means.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, ensure};

use super::blueprint::mended;
use super::{BuildPlan, Builder};
use crate::cache::{EntryKind, Key};
use crate::language::{Placeholders, Toolchain};
use crate::model::{Data, Source};
use crate::sandbox::{Runner, open_untrusted};

const NAME: &str = "bits/stdc++.h";
const COMPILED: &str = "bits/stdc++.h.gch";
/// The compiler falls back on this file if it finds the compiled one unfit, or meets the include again.
const WRAPPER: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

#[derive(Default)]
pub struct Precompiled {
    pays: AtomicBool,
    /// Held while the cache is looked into, which is brief, and not while the header is compiled.
    is_claimed: Mutex<bool>,
    folder: OnceLock<PathBuf>,
}

impl Builder {
    /// Making the header takes about as long as two compiles without it, and keeps one job busy meanwhile.
    pub fn expect<'a>(&self, sources: impl Iterator<Item = &'a Source>, jobs: usize) {
        let is_cpp = |name: &Path| {
            self.toolchains
                .languages()
                .of_file(name)
                .is_some_and(|language| language.id == "cpp")
        };
        let files = sources
            .flat_map(|source| &source.files)
            .filter(|file| is_cpp(&file.name));
        let mut distinct = HashSet::new();
        for file in files.filter(|file| starts_with_the_include(&file.data)) {
            distinct.extend(Key::of_data(&file.data));
            if distinct.len() > 2 * jobs + 1 {
                return self.expect_many();
            }
        }
    }

    /// For when the same source will be built again and again.
    pub fn expect_many(&self) {
        self.header.pays.store(true, Ordering::Relaxed);
    }

    /// The folder to add to the include path. Other compiles go on without it while it is made.
    pub(super) fn header_for(&self, blueprint: &BuildPlan, runner: &mut Runner) -> Option<PathBuf> {
        let toolchain = &blueprint.toolchain;
        let is_gcc = toolchain.version.contains("g++") && toolchain.language.id == "cpp";
        let is_first = blueprint
            .files
            .iter()
            .any(|file| file.name == blueprint.main && starts_with_the_include(&file.data));
        if !is_gcc
            || !is_first
            || blueprint.sources.len() > 1
            || blueprint.files.iter().any(|file| file.name.ends_with(NAME))
        {
            return None;
        }
        let flags = flags(&toolchain.language.compile)?;
        let key = Key::builder()
            .key(toolchain.fingerprint)
            .bytes(NAME)
            .finish();
        let mut is_claimed = self.header.is_claimed.lock().ok()?;
        if !*is_claimed {
            if let Some(mut stored) = self.cache.open(EntryKind::Header, key) {
                *is_claimed = true;
                self.install(|path| io::copy(&mut stored, &mut File::create(path)?).map(drop))
                    .ok()?;
            } else if self.header.pays.load(Ordering::Relaxed) {
                *is_claimed = true;
                drop(is_claimed);
                self.make_header(toolchain, flags, key, runner).ok()?;
            }
        }
        self.header.folder.get().cloned()
    }

    fn make_header(
        &self,
        toolchain: &Toolchain,
        mut words: Vec<String>,
        key: Key,
        runner: &mut Runner,
    ) -> Result<()> {
        runner.clean()?;
        fs::write(
            runner.place(Path::new("all.h"))?,
            format!("#include <{NAME}>\n"),
        )?;
        words.extend(["-x", "c++-header", "all.h", "-o", "all.gch"].map(String::from));
        let values = Placeholders {
            folder: Path::new("."),
            main: Path::new("all.h"),
            sources: &[],
            class: "",
            memory: 0,
        };
        ensure!(
            self.run_compiler(toolchain, &values, values.fill(&words), None, runner)?
                .succeeded()
        );
        let made = runner.folder().join("all.gch");
        let mut file = open_untrusted(&made)?.context("no header was made")?;
        self.install(|path| fs::rename(&made, path))?;
        self.cache.store(EntryKind::Header, key, |out| {
            io::copy(&mut file, out).map(drop)
        });
        Ok(())
    }

    fn install(&self, put: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let folder = self.scratch.fresh_folder("header")?;
        fs::create_dir(folder.join("bits"))?;
        fs::write(folder.join(NAME), WRAPPER)?;
        put(&folder.join(COMPILED))?;
        self.header.folder.get_or_init(|| folder);
        Ok(())
    }
}

/// The compiler and its flags without the files. `None` for a command that sanitizes, or includes or names other files.
fn flags(compile: &[String]) -> Option<Vec<String>> {
    let mut words = compile.iter();
    let mut flags = vec![words.next()?.clone()];
    while let Some(word) = words.next() {
        match word.as_str() {
            "-o" | "-x" => drop(words.next()),
            "{sources}" | "{main}" | "{source}" => {}
            _ if word.starts_with("-fsanitize") => return None,
            _ if ["-l", "-Wl,", "-static", "-fuse-ld"]
                .iter()
                .any(|start| word.starts_with(start)) => {}
            "-iquote." | "-idirafter." => {}
            _ if word.starts_with('-') && !word.starts_with("-i") => flags.push(word.clone()),
            _ => return None,
        }
    }
    Some(flags)
}

fn starts_with_the_include(data: &Data) -> bool {
    let bytes = mended(data, 8 << 10).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let mut rest = text.trim_start();
    while let Some((start, end)) = [("//", "\n"), ("/*", "*/")]
        .into_iter()
        .find(|(start, _)| rest.starts_with(start))
    {
        rest = rest[start.len()..]
            .split_once(end)
            .map_or("", |(_, after)| after)
            .trim_start();
    }
    let line: String = rest
        .lines()
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect();
    line.starts_with("#include<bits/stdc++.h>") || line.starts_with("#include\"bits/stdc++.h\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anything_but_comments_before_the_include_rules_the_header_out() {
        let qualifies = |text: &str| starts_with_the_include(&text.as_bytes().to_vec().into());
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
