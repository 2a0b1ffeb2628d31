//! Detects damaged cache entries. An entry's file is its contents followed by their BLAKE3 hash.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use super::key::Key;

/// Starts a checksum with the key, so that an entry under another entry's name counts as damaged.
pub fn hasher_for(key: Key) -> blake3::Hasher {
    let mut hasher = blake3::Hasher::new();
    hasher.update(key.to_string().as_bytes());
    hasher
}

/// Returns a reader of the contents, if they match the checksum.
pub fn verify(mut file: File, key: Key) -> Option<io::Take<File>> {
    let mut checksum = [0; blake3::OUT_LEN];
    let length = file.seek(SeekFrom::End(-(checksum.len() as i64))).ok()?;
    file.read_exact(&mut checksum).ok()?;
    file.rewind().ok()?;
    let mut hasher = hasher_for(key);
    hasher.update_reader((&file).take(length)).ok()?;
    file.rewind().ok()?;
    (hasher.finalize() == checksum).then(|| file.take(length))
}

/// Lets `write` write the contents to `file`, and appends their checksum.
pub fn write_with_checksum(
    mut file: &File,
    key: Key,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let hasher = hasher_for(key);
    let mut writer = BufWriter::with_capacity(1 << 16, HashingWriter { file, hasher });
    write(&mut writer)?;
    file.write_all(writer.into_inner()?.hasher.finalize().as_bytes())
}

struct HashingWriter<'a> {
    file: &'a File,
    hasher: blake3::Hasher,
}

impl Write for HashingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.hasher.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
