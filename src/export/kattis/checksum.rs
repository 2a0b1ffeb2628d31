//! The checksum in an exported zip's comment, which shows that the grader wrote the zip and that
//! nobody has changed its files since.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use blake3::Hasher;
use zip::ZipArchive;

use crate::export::bundle::Bundle;

const PREFIX: &str = "grader export ";

pub fn comment_for(bundle: &Bundle) -> Result<String> {
    let mut hasher = Hasher::new();
    for (path, data) in bundle.files() {
        add_file(&mut hasher, path.to_string_lossy().as_bytes(), data.open()?)?;
    }
    Ok(comment(&hasher))
}

pub fn is_unchanged_export(path: &Path) -> bool {
    path.is_file() && has_right_comment(path).unwrap_or(false)
}

fn has_right_comment(path: &Path) -> Result<bool> {
    let mut zip = ZipArchive::new(File::open(path)?)?;
    if !zip.comment().starts_with(PREFIX.as_bytes()) {
        return Ok(false);
    }
    let mut hasher = Hasher::new();
    for index in 0..zip.len() {
        let file = zip.by_index(index)?;
        let name = file.name_raw().to_vec();
        add_file(&mut hasher, &name, file)?;
    }
    Ok(zip.comment() == comment(&hasher).as_bytes())
}

fn add_file(hasher: &mut Hasher, name: &[u8], contents: impl Read) -> Result<()> {
    hasher.update(blake3::hash(name).as_bytes());
    hasher.update(Hasher::new().update_reader(contents)?.finalize().as_bytes());
    Ok(())
}

fn comment(hasher: &Hasher) -> String {
    format!("{PREFIX}{}", hasher.finalize())
}
