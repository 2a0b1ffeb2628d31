//! Tests the limits on archives. Most of these archives are small, and only claim to be large.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};
use zip::CompressionMethod::{Deflated, Stored};

use super::{MIB, assert_refused, assert_reported, workspace};
use crate::support::*;

/// Returns a zip with files that claim to have these sizes, followed by Bo's correct submission.
fn zip_claiming(files: &[(&str, u64)]) -> Vec<u8> {
    let names = files.iter().map(|(name, _)| *name).chain(["bo/double.py"]);
    let mut zip = zip_of(Stored, names.map(|name| (name, DOUBLE_PY)));
    // Each record of the central directory has the uncompressed size at offset 24.
    let records: Vec<_> = memchr::memmem::find_iter(&zip, b"PK\x01\x02").collect();
    for (start, (_, size)) in records.into_iter().zip(files) {
        zip[start + 24..start + 28].copy_from_slice(&u32::try_from(*size).unwrap().to_le_bytes());
    }
    zip
}

fn nested_zips(depth: usize) -> Vec<u8> {
    (0..depth).fold(Vec::new(), |inner, _| {
        zip_of(Stored, [("inner.zip", inner)])
    })
}

fn tar_header(name: &str, entry_type: EntryType, size: u64) -> Vec<u8> {
    let mut header = Header::new_gnu();
    header.set_path(name).unwrap();
    header.set_entry_type(entry_type);
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().into()
}

fn tar_claiming(size: u64) -> Vec<u8> {
    [tar_header("large", EntryType::Regular, size), vec![0; 1024]].concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Returns a `.tar.gz` with 65 MiB of zeros from Ada, followed by a small file from Bo. A gzip
/// stream may consist of several members, so the zeros are compressed only once.
fn highly_compressed_tar_gz() -> Vec<u8> {
    let zeros = gzip(&vec![0; MIB as usize]);
    let mut archive = Vec::new();
    for (name, mib) in [("ada/a.txt", 33), ("ada/b.txt", 32)] {
        archive.extend(gzip(&tar_header(name, EntryType::Regular, mib * MIB)));
        archive.extend(zeros.repeat(mib as usize));
    }
    let header = tar_header("bo/double.py", EntryType::Regular, 512);
    archive.extend(gzip(&[header, vec![b'\n'; 512], vec![0; 1024]].concat()));
    archive
}

/// Saves `archive` as `name` and lists the class in it, which must be refused as described.
#[track_caller]
fn assert_class_refused(name: &str, archive: Vec<u8>, status: i32, phrases: &str) {
    let args = format!("list {name}");
    assert_refused(workspace().write(name, archive), &args, status, phrases);
}

#[test]
fn a_class_archive_past_a_limit_is_refused() {
    let large = tar_claiming(8192 * MIB + 1);
    assert_class_refused("in.tgz", gzip(&large), 2, "in.tgz|8192 MiB");
    assert_class_refused("in.tar", large, 2, "in.tar|8192 MiB");
    let mut long_name = tar_header("name", EntryType::GNULongName, MIB);
    long_name.extend(vec![b'a'; 2 * MIB as usize]);
    assert_class_refused("in.tar", long_name, 2, "in.tar|1 MiB");
}

#[test]
fn an_entry_past_a_limit_is_skipped_and_the_classmate_is_found() {
    let assert_skipped = |files: &[(&str, u64)], phrases: &str| {
        let phrases = format!("{phrases}|bo/double.py");
        assert_class_refused("in.zip", zip_claiming(files), 0, &phrases);
    };
    assert_skipped(
        &[("ada/a.py", 64 * MIB + 1)],
        "ada/a.py|64 MiB for one file",
    );
    assert_skipped(
        &[("ada/a", 32 * MIB), ("ada/b", 32 * MIB + 1)],
        "ada/b|swell",
    );
    let deep_path = "a/".repeat(64) + "b";
    assert_skipped(&[(&deep_path, 1)], "in.zip: a/a/|64 folders");
    let long_path = format!("{}/", "a".repeat(255)).repeat(8) + "b";
    assert_skipped(&[(&long_path, 1)], "in.zip: aaa|2048 bytes");

    let phrases = "ada/a.txt was passed over|swell|in.tar.gz/bo/double.py";
    assert_class_refused("in.tar.gz", highly_compressed_tar_gz(), 0, phrases);
}

#[test]
fn a_students_archive_past_a_limit_is_reported() {
    let many_entries = zip_of(Stored, (0..20_001).map(|name| (name, "")));
    for (archive, phrases) in [
        (tar_claiming(512 * MIB + 1), "512 MiB|bo/double.py"),
        (many_entries, "20000 entries"),
        (nested_zips(5), "4 nested archives|bo/double.py"),
    ] {
        let workspace = workspace();
        workspace.write("submissions/ada/work.zip", archive);
        assert_reported(&workspace, &format!("ada/work.zip|{phrases}"));
    }
}

#[test]
fn a_zipped_package_past_a_limit_is_not_read() {
    let assert_not_read = |name: &str, archive, phrases| {
        assert_reported(
            workspace().write(format!("problems/{name}"), archive),
            phrases,
        );
    };
    let thirds = ["a", "b", "c"].map(|name| (name, 8192 * MIB / 3 + 1));
    assert_not_read("big.zip", zip_claiming(&thirds), "big.zip|8192 MiB");
    assert_not_read("big.tar", tar_claiming(8192 * MIB + 1), "big.tar|8192 MiB");
    assert_not_read(
        "deep.zip",
        nested_zips(3),
        "deep.zip/inner.zip/inner.zip|too deep",
    );
}

/// The files of a class in which `ada` has `count` empty files beside her program.
fn class_with_excess(ada: &str, bo: &str, count: usize) -> Vec<u8> {
    let table = format!("TABLE = [{}]\n{DOUBLE_PY}", "0,".repeat(100_000));
    let files = (0..count).map(|number| (format!("{ada}a{number}.txt"), ""));
    let programs = [
        (format!("{ada}double.py"), DOUBLE_PY),
        (format!("{bo}double.py"), &table),
    ];
    zip_of(Deflated, files.chain(programs))
}

#[test]
fn a_student_with_too_many_files_is_graded_and_so_is_the_class() {
    require!("python3");
    for (ada, bo) in [("hw/ada/", "hw/bo/"), ("ada_1001_50001_", "bo_1002_50002_")] {
        let workspace = Workspace::new("");
        workspace.write("dl/in.zip", class_with_excess(ada, bo, 20_100));
        let document = workspace.json("run dl", 0);
        assert_eq!(verdicts(&document), "ada=AC bo=AC");
        assert_contains(&document["unmatched"], &["more files"]);
        assert_eq!(array(&document["warnings"]).len(), 20);
    }
}

#[test]
fn those_who_are_cut_short_by_the_limit_for_the_class_get_no_zero() {
    // Each is within a student's limits, but they are the files of one folder.
    let workspace = Workspace::new("");
    let files = [("ada.py", 40 * MIB), ("cy.py", 41 * MIB), ("di.py", 1)];
    workspace.write("double.zip", zip_claiming(&files));
    let result = &workspace.json("run double.zip -s cy", 3)["results"][0];
    assert_eq!(result["verdict"], "JE");
    assert_contains(&result["message"], &["unpack the archive yourself"]);

    // A program whose helper was left out is not run.
    let helpers = Vec::from_iter((0..20).map(|number| format!("s{number}/table.py")));
    let mut files = Vec::from_iter(helpers.iter().map(|name| (&**name, 30 * MIB)));
    files.push(("s0/double.py", DOUBLE_PY.len() as u64));
    workspace.write("in.zip", zip_claiming(&files));
    let document = workspace.json("run in.zip -s s0 -s bo", 3);
    assert_eq!(scores(&document), "bo=AC:100 s0=JE:-");
}
