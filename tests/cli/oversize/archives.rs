//! Archives, most of which only state their sizes.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use super::{MIB, assert_refused};
use crate::course::{Course, DOUBLE_PY};

fn zip_of<'a>(files: impl IntoIterator<Item = (impl ToString, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in files {
        zip.start_file(name.to_string(), stored).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Bo's sound work, after files that state these sizes.
fn class_zip(stated: &[(&str, u64)]) -> Vec<u8> {
    let names = stated.iter().map(|(name, _)| *name).chain(["bo/double.py"]);
    let mut zip = zip_of(names.map(|name| (name, DOUBLE_PY.as_bytes())));
    let records: Vec<_> = memchr::memmem::find_iter(&zip, b"PK\x01\x02").collect();
    for (at, (_, size)) in records.into_iter().zip(stated) {
        zip[at + 24..at + 28].copy_from_slice(&u32::try_from(*size).unwrap().to_le_bytes());
    }
    zip
}

fn nested(depth: usize) -> Vec<u8> {
    (0..depth).fold(Vec::new(), |inner, _| zip_of([("inner.zip", &inner[..])]))
}

fn header(name: &str, kind: EntryType, size: u64) -> Vec<u8> {
    let mut header = Header::new_gnu();
    header.set_path(name).unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().into()
}

fn tar_stating(size: u64) -> Vec<u8> {
    [header("large", EntryType::Regular, size), vec![0; 1024]].concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder
        .write_all(bytes)
        .and_then(|()| encoder.finish())
        .unwrap()
}

/// A gzip stream may be made of pieces, so the zeros are packed only once.
fn swelling_tar_gz(course: &Course) {
    let zeros = gzip(&vec![0; MIB as usize]);
    let file = |name, mib| {
        [
            gzip(&header(name, EntryType::Regular, mib * MIB)),
            zeros.repeat(mib as usize),
        ]
        .concat()
    };
    let sound = [
        header("bo/double.py", EntryType::Regular, 512),
        vec![b'\n'; 512],
        vec![0; 1024],
    ]
    .concat();
    course.write(
        "in.tar.gz",
        [file("ada/a.txt", 33), file("ada/b.txt", 32), gzip(&sound)].concat(),
    );
}

#[test]
fn a_class_archive_past_a_limit_is_refused() {
    let long_name = |course: &Course| {
        course.write(
            "in.tar",
            [
                header("name", EntryType::GNULongName, MIB),
                vec![b'a'; 2 * MIB as usize],
            ]
            .concat(),
        );
    };
    assert_refused(&[
        (
            |it| _ = it.write("in.tar", tar_stating(4096 * MIB + 1)),
            "list in.tar",
            2,
            "in.tar|4096 MiB",
        ),
        (
            |it| _ = it.write("in.tgz", gzip(&tar_stating(4096 * MIB + 1))),
            "list in.tgz",
            2,
            "in.tgz|4096 MiB",
        ),
        (long_name, "list in.tar", 2, "in.tar|1 MiB"),
    ]);
}

#[test]
fn an_entry_past_a_limit_is_passed_over_and_the_classmate_is_found() {
    fn class(course: &Course, stated: &[(&str, u64)]) {
        course.write("in.zip", class_zip(stated));
    }
    assert_refused(&[
        (
            |it| class(it, &[("ada/a.py", 64 * MIB + 1)]),
            "list in.zip",
            0,
            "ada/a.py|64 MiB for one file|bo/double.py",
        ),
        (
            |it| class(it, &[("ada/a", 32 * MIB), ("ada/b", 32 * MIB + 1)]),
            "list in.zip",
            0,
            "ada/b|swell|bo/double.py",
        ),
        (
            swelling_tar_gz,
            "list in.tar.gz",
            0,
            "ada/b.txt was passed over|swell|in.tar.gz/bo/double.py",
        ),
        (
            |it| class(it, &[(&("a/".repeat(64) + "b"), 1)]),
            "list in.zip",
            0,
            "in.zip: a/a/|64 folders|bo/double.py",
        ),
        (
            |it| {
                class(
                    it,
                    &[(&(format!("{}/", "a".repeat(255)).repeat(8) + "b"), 1)],
                )
            },
            "list in.zip",
            0,
            "in.zip: aaa|2048 bytes|bo/double.py",
        ),
    ]);
}

#[test]
fn a_students_archive_past_a_limit_is_not_read() {
    fn hand_in(course: &Course, archive: Vec<u8>) {
        course.write("submissions/ada/work.zip", archive);
    }
    assert_refused(&[
        (
            |it| hand_in(it, tar_stating(256 * MIB + 1)),
            "list",
            0,
            "ada/work.zip|256 MiB|bo/double.py",
        ),
        (
            |it| hand_in(it, zip_of((0..20_001).map(|name| (name, &[][..])))),
            "list",
            0,
            "ada/work.zip|20000 entries",
        ),
        (
            |it| hand_in(it, nested(5)),
            "list",
            0,
            "ada/work.zip|4 nested archives|bo/double.py",
        ),
    ]);
}

#[test]
fn a_zipped_package_past_a_limit_is_not_read() {
    let three_thirds = |course: &Course| {
        course.write(
            "problems/big.zip",
            class_zip(&["a", "b", "c"].map(|name| (name, 8192 * MIB / 3 + 1))),
        );
    };
    assert_refused(&[
        (three_thirds, "list", 0, "big.zip|8192 MiB"),
        (
            |it| _ = it.write("problems/big.tar", tar_stating(8192 * MIB + 1)),
            "list",
            0,
            "big.tar|8192 MiB",
        ),
        (
            |it| _ = it.write("problems/deep.zip", nested(3)),
            "list",
            0,
            "deep.zip/inner.zip/inner.zip|too deep",
        ),
    ]);
}
