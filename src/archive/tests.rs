//! Tests on intact, damaged and hostile archives. Other modules' tests use its archive builders.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tar::EntryType;
use zip::write::SimpleFileOptions;

use super::budget::Cost;
use super::error::Result;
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

/// Names such as `ada@sum.py` stand for a platform's.
struct PythonClass;

impl Naming for PythonClass {
    fn is_ignored(&self, name: &str) -> bool {
        name == ".git"
    }

    fn owner(&self, name: &str) -> Option<String> {
        Some(name.split_once('@')?.0.into())
    }

    fn relevance(&self, path: &Path, _: u64) -> Relevance {
        match path.extension() {
            Some(extension) if extension == "py" => Relevance::MayBeProgram,
            _ => Relevance::Other,
        }
    }
}

fn budget(bytes: u64, entries: u64) -> Budget {
    Budget::new(Cost([bytes, entries, bytes]))
}

struct Unpacked {
    folder: tempfile::TempDir,
    outcome: Result<()>,
    warnings: Vec<String>,
}

impl Unpacked {
    fn strictly(bytes: &[u8], mut budget: Budget) -> Self {
        Self::new(bytes, |archive, into, warnings| {
            unpack(archive, into, &mut budget, warnings)
        })
    }

    fn salvaged(bytes: &[u8], mut budget: Budget) -> Self {
        Self::new(bytes, |archive, into, warnings| {
            let notes = salvage(archive, into, &mut budget, &PythonClass)?.notes;
            warnings.extend(notes.warnings.into_iter().map(|warning| warning.message));
            Ok(())
        })
    }

    fn new(bytes: &[u8], run: impl FnOnce(&Path, &Path, &mut Vec<String>) -> Result<()>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let archive = folder.path().join("in.zip");
        fs::write(&archive, bytes).unwrap();
        let mut warnings = Vec::new();
        let outcome = run(&archive, &folder.path().join("out"), &mut warnings);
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
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
            let entry = entry.unwrap();
            if !entry.file_type().is_dir() {
                let relative = entry.path().strip_prefix(&root).unwrap();
                files.push(relative.display().to_string());
            }
        }
        files
    }
}

/// Changes bytes in the directory record of a zip's first entry.
fn with_first_record(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let start = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap() + offset;
    zip[start..start + bytes.len()].copy_from_slice(bytes);
    zip
}

#[test]
fn escaping_paths_are_skipped_and_odd_ones_are_normalized() {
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
    let unpacked = Unpacked::strictly(
        &zip_of(&names.map(|name| (name, &b"x"[..]))),
        Budget::package(),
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
    let package = Unpacked::strictly(&archive, Budget::package());
    assert_eq!(
        package.files(),
        ["data/1.in", "data/2.in", "data/3.in", "up/through"]
    );
    let linked = package.folder.path().join("out/data/2.in");
    assert_eq!(fs::read_to_string(&linked).unwrap(), "new");
    let metadata = fs::metadata(linked).unwrap();
    assert_eq!(metadata.permissions().mode() & 0o7100, 0o100);
    let age = metadata
        .modified()
        .unwrap()
        .duration_since(std::time::UNIX_EPOCH);
    assert_eq!(age.unwrap().as_secs(), 86_400);
    assert_eq!(
        Unpacked::salvaged(&archive, Budget::class()).files(),
        ["data/1.in", "up/through"]
    );
}

#[test]
fn a_zip_past_its_budget_is_refused_before_anything_is_written() {
    let archive = zip_of(&[("a", b"1"), ("b", b"22"), ("c", b"333")]);
    for budget in [budget(5, 10), budget(10, 2)] {
        let unpacked = Unpacked::strictly(&archive, budget);
        assert!(
            matches!(unpacked.outcome, Err(UnpackError::TooLarge(_)))
                && unpacked.files().is_empty()
        );
    }
    let tar = tar_gz_of(&[("a", EntryType::Regular, &"x".repeat(5000))]);
    assert!(matches!(
        Unpacked::strictly(&tar, budget(4000, 10)).outcome,
        Err(UnpackError::TooLarge(_))
    ));
}

#[test]
fn one_bad_entry_fails_a_package_but_spares_the_classmates() {
    let intact = zip_of(&[
        ("ada/sum.py", b"print(1)"),
        ("bo/sum.py", b"print(2)"),
        ("bo/.git/a/b", b""),
    ]);
    // Each is an offset in the directory record, and the bytes to put there.
    let encrypted = (8, &[1][..]);
    let wrong_checksum = (16, &[9, 9][..]);
    let understated = (24, &[2][..]);
    let large = (24, &[0, 0, 0, 0xf0][..]);
    let high_ratio = (24, &(60 * MIB as u32).to_le_bytes()[..]);
    for (offset, bytes) in [encrypted, wrong_checksum, understated, large, high_ratio] {
        let archive = with_first_record(intact.clone(), offset, bytes);
        assert!(matches!(
            Unpacked::strictly(&archive, Budget::package()).outcome,
            Err(UnpackError::Damaged(_))
        ));
        let class = Unpacked::salvaged(&archive, Budget::student());
        assert_eq!(class.files(), ["bo/sum.py"]);
        assert!(
            class.outcome.is_ok() && class.warnings[0].contains("ada/sum.py"),
            "{:?}",
            class.warnings
        );
    }
}

#[test]
fn an_archive_cut_anywhere_is_damaged_and_never_the_machines_fault() {
    for whole in [
        zip_of(&[("a.py", b"print(1)")]),
        tar_gz_of(&[("a.py", EntryType::Regular, "print(1)")]),
    ] {
        for length in (0..whole.len() - 2).step_by(3) {
            let outcome = Unpacked::strictly(&whole[..length], Budget::package()).outcome;
            assert!(
                matches!(outcome, Err(UnpackError::Damaged(_))),
                "{length}: {outcome:?}"
            );
        }
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_the_machines_fault() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, zip_of(&[("a", b"1")])).unwrap();
    let outcome = unpack(
        file.path(),
        &file.path().join("below"),
        &mut Budget::package(),
        &mut Vec::new(),
    );
    assert!(matches!(outcome, Err(UnpackError::Host(_))));
}

#[test]
fn one_students_excess_takes_nothing_from_a_classmate_in_any_layout() {
    let large = "x".repeat(400_000);
    for (ada, bo) in [
        ("ada/", "bo/"),
        ("week 1/ada/", "week 1/bo/"),
        ("sum/ada/", "max/bo/"),
        ("ada@", "bo@"),
    ] {
        for (count, content) in [(500, ""), (10, &*large)] {
            let mut files = Vec::from_iter((0..count).map(|n| (format!("{ada}{n}.log"), content)));
            let needed = [
                format!("{ada}sum.py"),
                format!("{bo}sum.py"),
                format!("{bo}table"),
            ];
            files.extend(needed.iter().map(|name| (name.clone(), &*large)));
            let files = files.iter();
            let zip = Vec::from_iter(files.clone().map(|(name, text)| (&**name, text.as_bytes())));
            let tar =
                Vec::from_iter(files.map(|(name, text)| (&**name, EntryType::Regular, *text)));
            for archive in [zip_of(&zip), tar_gz_of(&tar)] {
                let unpacked = Unpacked::salvaged(&archive, budget(3 * MIB, 300));
                let written = unpacked.files();
                assert!(needed.iter().all(|name| written.contains(name)), "{ada}");
                assert!(written.len() < zip.len() && written.len() <= 300, "{ada}");
                assert!(unpacked.warnings.iter().all(|text| text.starts_with(ada)));
            }
        }
    }
}
