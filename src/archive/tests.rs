//! Sound, damaged and hostile archives, and the builders that other modules' tests use too.

use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;

use tar::EntryType;
use zip::write::SimpleFileOptions;

use super::names::Legacy;
use super::*;
use crate::model::MIB;

pub fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The text of an entry is its content, or a link's target. Names are stored unchecked.
pub fn tar_gz_of(entries: &[(&str, EntryType, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        flate2::Compression::fast(),
    ));
    for &(name, kind, text) in entries {
        let (content, target) = if kind.is_file() {
            (text, "")
        } else {
            ("", text)
        };
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
        header.set_entry_type(kind);
        header.set_size(content.len() as u64);
        header.set_mode(0o4755);
        header.set_mtime(86_400);
        header.set_cksum();
        tar.append(&header, content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

struct Unpacked {
    folder: tempfile::TempDir,
    outcome: Result<(), UnpackError>,
    warnings: Vec<String>,
}

impl Unpacked {
    fn new(bytes: &[u8], mut budget: Budget, salvaging: bool) -> Self {
        let (folder, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
        let (archive, into) = (folder.path().join("in.zip"), folder.path().join("out"));
        fs::write(&archive, bytes).unwrap();
        let outcome = match salvaging {
            true => salvage(&archive, &into, &mut budget, &mut warnings, |name| {
                name == ".git"
            })
            .map(drop),
            false => unpack(&archive, &into, &mut budget, &mut warnings),
        };
        assert_eq!(
            fs::read_dir(folder.path()).unwrap().count(),
            2,
            "something was written outside"
        );
        Self {
            folder,
            outcome,
            warnings,
        }
    }

    fn files(&self) -> Vec<String> {
        let root = self.folder.path().join("out");
        let entries = walkdir::WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|entry| {
                entry
                    .path()
                    .strip_prefix(&root)
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }
}

/// Changes bytes in the directory record of a zip's first entry.
fn with_first_record(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let at = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap() + offset;
    zip[at..at + bytes.len()].copy_from_slice(bytes);
    zip
}

#[test]
fn escaping_paths_are_passed_over_and_odd_ones_mended() {
    let long = format!("{}.py", "é".repeat(200));
    let names = [
        "a\\b.py",
        "./c.py",
        "../d",
        "a/../../e",
        "/f",
        "C:\\g",
        "..\\h",
        "c.py/i",
        &long,
    ];
    let unpacked = Unpacked::new(
        &zip_of(&names.map(|name| (name, &b"x"[..]))),
        Budget::package(),
        false,
    );
    let files = unpacked.files();
    assert!(
        files.len() == 3 && files[..2] == ["a/b.py", "c.py"] && files[2].ends_with("é.py"),
        "{files:?}"
    );
    assert_eq!(unpacked.warnings.len(), 6, "{:?}", unpacked.warnings);
}

#[test]
fn a_package_keeps_only_the_links_that_stay_inside_and_submissions_keep_none() {
    let archive = tar_gz_of(&[
        ("data/1.in", EntryType::Regular, "old"),
        ("data/1.in", EntryType::Regular, "new"),
        ("data/2.in", EntryType::Symlink, "1.in"),
        ("data/3.in", EntryType::Link, "data/1.in"),
        ("up", EntryType::Symlink, ".."),
        ("up/through", EntryType::Regular, "x"),
        ("out", EntryType::Symlink, "../in.zip"),
        ("hard", EntryType::Link, "../in.zip"),
        ("loop", EntryType::Symlink, "loop"),
        ("pipe", EntryType::Fifo, ""),
    ]);
    let package = Unpacked::new(&archive, Budget::package(), false);
    assert_eq!(
        package.files(),
        ["data/1.in", "data/2.in", "data/3.in", "up/through"]
    );
    let linked = package.folder.path().join("out/data/2.in");
    assert_eq!(fs::read_to_string(&linked).unwrap(), "new");
    let metadata = fs::metadata(linked).unwrap();
    assert_eq!(metadata.permissions().mode() & 0o7100, 0o100);
    assert_eq!(
        metadata
            .modified()
            .unwrap()
            .duration_since(std::time::UNIX_EPOCH)
            .unwrap()
            .as_secs(),
        86_400
    );
    assert_eq!(
        Unpacked::new(&archive, Budget::class(), true).files(),
        ["data/1.in", "up/through"]
    );
}

#[test]
fn a_zip_past_its_budget_is_refused_before_anything_is_written() {
    let archive = zip_of(&[("a", b"1"), ("b", b"22"), ("c", b"333")]);
    for budget in [Budget::new(5, 10), Budget::new(10, 2)] {
        let unpacked = Unpacked::new(&archive, budget, false);
        assert!(
            matches!(unpacked.outcome, Err(UnpackError::TooLarge(_)))
                && unpacked.files().is_empty()
        );
    }
    let tar = tar_gz_of(&[("a", EntryType::Regular, &"x".repeat(5000))]);
    assert!(matches!(
        Unpacked::new(&tar, Budget::new(4000, 10), false).outcome,
        Err(UnpackError::TooLarge(_))
    ));
}

#[test]
fn one_bad_entry_fails_a_package_but_spares_the_classmates() {
    let sound = zip_of(&[
        ("ada/sum.py", b"print(1)"),
        ("bo/sum.py", b"print(2)"),
        ("bo/.git/a/b", b""),
    ]);
    let (encrypted, wrong_checksum, understated) =
        ((8, &[1][..]), (16, &[9, 9][..]), (24, &[2][..]));
    let (large, swollen) = (
        (24, &[0, 0, 0, 0xf0][..]),
        (24, &(60 * MIB as u32).to_le_bytes()[..]),
    );
    for (offset, bytes) in [encrypted, wrong_checksum, understated, large, swollen] {
        let archive = with_first_record(sound.clone(), offset, bytes);
        assert!(matches!(
            Unpacked::new(&archive, Budget::package(), false).outcome,
            Err(UnpackError::Damaged(_))
        ));
        let class = Unpacked::new(&archive, Budget::student(), true);
        assert_eq!(class.files(), ["bo/sum.py"]);
        assert!(
            class.outcome.is_ok() && class.warnings[0].contains("ada/sum.py"),
            "{:?}",
            class.warnings
        );
    }
}

#[test]
fn an_archive_cut_anywhere_is_damaged_and_never_our_fault() {
    for whole in [
        zip_of(&[("a.py", b"print(1)")]),
        tar_gz_of(&[("a.py", EntryType::Regular, "print(1)")]),
    ] {
        for length in (0..whole.len() - 2).step_by(3) {
            let outcome = Unpacked::new(&whole[..length], Budget::package(), false).outcome;
            assert!(
                matches!(outcome, Err(UnpackError::Damaged(_))),
                "{length}: {outcome:?}"
            );
        }
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_our_fault() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, zip_of(&[("a", b"1")])).unwrap();
    let outcome = unpack(
        file.path(),
        &file.path().join("below"),
        &mut Budget::package(),
        &mut Vec::new(),
    );
    assert!(matches!(outcome, Err(UnpackError::Ours(_))));
}

#[test]
fn legacy_names_are_read_in_their_own_script() {
    let encoded = |encoding: &'static encoding_rs::Encoding, name: &'static str| {
        (encoding.encode(name).0.into(), name)
    };
    let names: [(Vec<u8>, &str); 6] = [
        (b"Zo\x89 M\x81ller/sum.py".into(), "Zoë Müller/sum.py"),
        encoded(encoding_rs::WINDOWS_1252, "José Muñoz/sum.py"),
        encoded(encoding_rs::SHIFT_JIS, "山田太郎/ソース.py"),
        encoded(encoding_rs::GBK, "张伟/第一次作业.py"),
        encoded(encoding_rs::EUC_KR, "김민준/과제.py"),
        encoded(encoding_rs::IBM866, "Иван Петров/задача.py"),
    ];
    for (bytes, name) in names {
        assert_eq!(Legacy::guess([&bytes[..]].into_iter()).decode(&bytes), name);
    }
}
