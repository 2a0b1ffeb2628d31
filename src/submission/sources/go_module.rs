//! Lets a Go module import its own packages, whichever version of Go wrote its `go.mod`.

use std::path::PathBuf;

use crate::language::Toolchains;
use crate::submission::source_text::text_of;
use crate::submission::spec::SourceSpec;

const MANIFEST: &str = "go.mod";

/// The module that holds the entry point, moved to the top folder, where the compiler starts.
pub fn as_module(spec: &SourceSpec, toolchains: &Toolchains) -> Option<SourceSpec> {
    let manifest = spec.files_above_entry(MANIFEST).next()?;
    let root = manifest.name.parent()?;
    let installed = minor_version(&toolchains.get(&spec.language).ok()?.version);
    let move_up = |name: &mut PathBuf| {
        let inside = name.strip_prefix(root).map(PathBuf::from);
        inside.map(|inside| *name = inside).is_ok()
    };
    let mut module = spec.clone();
    move_up(&mut module.entry_point);
    module.compile_units.retain_mut(move_up);
    module.files.retain_mut(|file| move_up(&mut file.name));
    let is_manifest = |name: &PathBuf| name.as_os_str() == MANIFEST;
    let file = module
        .files
        .iter_mut()
        .find(|file| is_manifest(&file.name))?;
    file.data = for_version(&text_of(manifest), installed)
        .into_bytes()
        .into();
    Some(module)
}

/// The program without any `go.mod`, which may require modules that it does not use.
pub fn without_module(mut spec: SourceSpec) -> SourceSpec {
    spec.files.retain(|file| !file.name.ends_with(MANIFEST));
    spec
}

/// `go mod init` writes its author's version, and an older Go refuses that even if the code is fine.
fn for_version(manifest: &str, installed: Option<u32>) -> String {
    let mut text = String::new();
    for line in manifest.lines() {
        match (
            line.split_whitespace().next(),
            minor_version(line),
            installed,
        ) {
            (Some("toolchain"), ..) => {}
            (Some("go"), Some(wanted), Some(installed)) => {
                text += &format!("go 1.{}", wanted.min(installed));
            }
            _ => text += line,
        }
        text.push('\n');
    }
    text
}

/// The 22 in `go 1.22.3` or `go version go1.22rc1`.
fn minor_version(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once("1.")?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_asks_for_no_newer_go_than_is_installed() {
        let manifest = "module lab1.2\ngo 1.22.3\ntoolchain go1.23.0\n";
        let for_go = |version| for_version(manifest, minor_version(version));
        assert_eq!(for_go("go version go1.19.8"), "module lab1.2\ngo 1.19\n\n");
        assert_eq!(for_go("go version go1.26rc1"), "module lab1.2\ngo 1.22\n\n");
    }
}
