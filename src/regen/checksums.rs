//! The SHA-256 of every input and answer, as Library Checker's `hash.json` lists them.

use std::collections::BTreeMap;
use std::io::{self, Read};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::regenerated::RegeneratedTest;
use crate::judge::Judge;
use crate::model::Data;

/// The text of the file, as Python's `json.dump` writes it.
pub fn checksum_file(judge: &Judge, tests: &[RegeneratedTest<'_>]) -> Result<Data> {
    let mut files = Vec::new();
    for new in tests {
        if let Some(recipe) = &new.test.recipe {
            files.push((&recipe.input_path, &new.input));
            files.extend(
                new.answer
                    .iter()
                    .map(|answer| (&recipe.answer_path, answer)),
            );
        }
    }
    let checksums = judge.scheduler.map(&files, |_, (path, data)| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok((name.into_owned(), sha256(data)?))
    })?;
    let checksums: BTreeMap<_, _> = checksums.into_iter().collect::<io::Result<_>>()?;
    Ok(serde_json::to_vec_pretty(&checksums)?.into())
}

fn sha256(data: &Data) -> io::Result<String> {
    let (mut reader, mut hasher, mut chunk) = (data.open()?, Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = reader.read(&mut chunk)? {
        hasher.update(&chunk[..count]);
    }
    Ok(hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}
