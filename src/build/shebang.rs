//! Programs that come ready to run: binaries, `#!` scripts, and folders with `build` and `run`.

use std::path::Path;
use std::sync::Arc;

use super::blueprint::mended;
use super::{BuildError, BuildPlan};
use crate::cache::Key;
use crate::language::{Language, SCRIPT, Toolchain, Toolchains};
use crate::model::{MIB, Source, SourceFile};
use crate::text::one_line;

const MAX_SCRIPT: u64 = 16 * MIB;

pub fn draft(
    source: &Source,
    toolchain: Arc<Toolchain>,
    toolchains: &Toolchains,
) -> Result<BuildPlan, BuildError> {
    let mut files = Vec::new();
    let mut startable = Vec::new();
    for file in &source.files {
        let head = mended(&file.data, 256).map_err(BuildError::fault)?;
        let is_script =
            head.starts_with(b"#!") && file.data.size().is_ok_and(|size| size < MAX_SCRIPT);
        // A carriage return would become part of the interpreter's name.
        let data = if is_script {
            mended(&file.data, u64::MAX)
                .map_err(BuildError::fault)?
                .into()
        } else {
            file.data.clone()
        };
        files.push(SourceFile {
            name: file.name.clone(),
            data,
        });
        if is_script || head.starts_with(b"\x7fELF") {
            startable.push((file.name.clone(), head));
        }
    }
    if toolchain.language.id == SCRIPT {
        return Ok(BuildPlan::unkeyed(toolchain, files, vec!["run".into()]));
    }
    let rank = |(name, _): &(std::path::PathBuf, _)| {
        (
            source.entry.as_ref() != Some(name),
            name.file_stem() != Some("main".as_ref()),
        )
    };
    let Some((main, head)) = startable.into_iter().min_by_key(rank) else {
        let cause = "is not a Linux executable, a script that starts with #!, or a source in a known language";
        return Err(BuildError::Rejected(format!("{} {cause}", source.label)));
    };
    let toolchain = match interpreter(&head) {
        Some(interpreter) => {
            with_interpreter(toolchain, &interpreter, toolchains).map_err(BuildError::Fault)?
        }
        None => toolchain,
    };
    Ok(BuildPlan::unkeyed(toolchain, files, vec![main]))
}

/// A path, or a bare name for `env` to look up.
fn interpreter(head: &[u8]) -> Option<String> {
    let line = String::from_utf8_lossy(
        head.strip_prefix(b"#!")?
            .split(|&byte| byte == b'\n')
            .next()?,
    )
    .into_owned();
    let mut words = line.split_whitespace();
    let first = words.next()?;
    let named = if first.ends_with("/env") {
        words.find(|word| !word.starts_with('-') && !word.contains('='))
    } else {
        Some(first)
    };
    named.map(Into::into)
}

/// The line is a stranger's, so it only picks among the languages that are set up, and grants nothing itself.
fn with_interpreter(
    own: Arc<Toolchain>,
    name: &str,
    toolchains: &Toolchains,
) -> Result<Arc<Toolchain>, String> {
    let bare = name.rsplit('/').next().unwrap_or(name);
    let unversioned = |name: &'_ str| {
        name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.')
            .to_owned()
    };
    let is_its = |language: &&Language| {
        language.run.first().is_some_and(|program| {
            unversioned(program) == unversioned(bare) && !bare.starts_with("python2")
        }) && language.run.iter().any(|word| word == "{main}")
    };
    if let Some(language) = toolchains.languages().all().iter().find(is_its) {
        let other = toolchains.get(&language.id)?;
        let Language {
            run,
            environment,
            uncaught,
            out_of_memory,
            ..
        } = other.language.clone();
        return Ok(Arc::new(Toolchain {
            language: Language {
                run,
                environment,
                uncaught,
                out_of_memory,
                ..own.language.clone()
            },
            readable: other.readable.clone(),
            search_path: other.search_path.clone(),
            version: String::new(),
            fingerprint: Key::builder()
                .key(own.fingerprint)
                .key(other.fingerprint)
                .finish(),
        }));
    }
    if own
        .search_path
        .split(':')
        .any(|folder| Path::new(folder).join(name).exists())
    {
        return Ok(own);
    }
    Err(format!(
        "the script's interpreter `{}` was not found; install it",
        one_line(name)
    ))
}
