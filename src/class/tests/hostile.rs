//! Tests that a link, a FIFO, a zip bomb or a damaged archive gives its owner a reason for the
//! missing result, and affects no one else.

use std::os::unix::fs::symlink;

use rustix::fs::{CWD, Mode, mkfifoat};
use tar::EntryType;

use super::*;
use crate::archive::tests::tar_gz_of;

#[test]
fn a_link_is_followed_only_inside_its_own_submission() {
    let folders = [
        "submissions/bo/",
        "submissions/cy/",
        "submissions/sum/",
        "submissions/di/sum/main.py",
    ];
    let course = Course::with(
        &[
            &[
                "problems/sum/reference.py",
                "submissions/ada/.v2.py",
                "home/sum.py",
            ][..],
            &folders,
        ]
        .concat(),
    );
    for (link, target) in [
        ("ada/sum.py", ".v2.py"),
        ("ada/loop", "."),
        ("ada/self", "self"),
        ("bo/sum.py", "../ada/sum.py"),
        ("cy/sum", "../../problems/sum"),
        ("di/sum/answer.py", "../../../problems/sum/reference.py"),
        ("sum/ed.py", "../../problems/sum/reference.py"),
        ("flo", "../problems/sum"),
        ("gus", "ada"),
        ("hal", "../home"),
    ] {
        symlink(target, course.path("submissions").join(link)).unwrap();
    }
    let class = course.class();
    assert_eq!(
        class.summary(),
        "ada: sum=sum.py; bo:; cy:; di: sum=main.py; ed:; flo:; gus:; hal: sum=sum.py"
    );
    class.assert_missing("bo", "link");
    assert_eq!(class.unmatched.len(), 8);
}

#[test]
fn a_fifo_is_never_opened() {
    let course = Course::with(&["submissions/ada/", "submissions/bo/sum/main.py"]);
    for path in [
        "ada/sum.py",
        "ada/sum",
        "ada/work.zip",
        "bo/sum/add.py",
        "cy.py",
        "submission_metadata.yml",
    ] {
        mkfifoat(CWD, course.path("submissions").join(path), Mode::RWXU).unwrap();
    }
    let class = course.class();
    assert_eq!(
        (&*class.summary(), class.unmatched.len()),
        ("ada:; bo: sum=main.py; cy:", 6)
    );
    assert!(course.try_find(&["submissions/cy.py"]).is_err());
}

#[test]
fn a_bad_archive_gives_its_owner_a_row_with_the_reason() {
    let nested = (0..6).fold(programs_zip(&["sum.py"]), |inner, _| {
        zip_of(&[("inner.zip", &inner)])
    });
    let mut bomb = programs_zip(&["sum.py"]);
    let size = memchr::memmem::find(&bomb, b"PK\x01\x02").unwrap() + 24;
    bomb[size..size + 4].fill(0xee);
    let linked = tar_gz_of(&[("sum.py", EntryType::Symlink, "/etc/passwd")]);
    let valid = tar_gz_of(&[("work/sum.py", EntryType::Regular, PY)]);
    let download = zip_of(&[
        ("ada/work.zip", b"PK cut short"),
        ("bo/work.zip", &nested),
        ("cy/work.zip", &bomb),
        ("di/work.tar.gz", &linked),
        ("ed/work.tar.gz", &valid),
        ("flo/work.rar", b"Rar!"),
    ]);
    let course = Course::with(&[])
        .file("in.zip", download)
        .file("cut.zip", "PK");
    let class = course.find(&["in.zip"]);
    assert_eq!(class.summary(), "ada:; bo:; cy:; di:; ed: sum=sum.py; flo:");
    for (student, words) in [
        ("ada", "damaged"),
        ("bo", "nested"),
        ("cy", "limit"),
        ("di", "link"),
        ("flo", "use zip"),
    ] {
        class.assert_missing(student, words);
        assert!(!class.students[student].has_grader_fault);
    }
    assert!(
        course
            .try_find(&["cut.zip"])
            .unwrap_err()
            .to_string()
            .contains("cut.zip: the archive is damaged")
    );
}

#[test]
fn a_program_past_the_size_limit_is_refused_but_its_data_files_go_first() {
    let course = Course::with(&[
        "submissions/ada/sum.py",
        "submissions/bo/sum/main.py",
        "submissions/bo/sum/film.mp4",
    ]);
    for path in ["submissions/ada/sum.py", "submissions/bo/sum/film.mp4"] {
        fs::File::create(course.path(path))
            .unwrap()
            .set_len(1 << 30)
            .unwrap();
    }
    let class = course.class();
    assert_eq!(
        (&*class.summary(), class.left_out()),
        ("ada:; bo: sum=main.py", vec!["sum.py", "film.mp4"])
    );
    class.assert_missing("ada", "64 MiB");
}

#[test]
fn an_archive_that_does_not_open_is_a_students_only_beside_other_work_or_on_the_roster() {
    for name in ["submissions.zip", "week1.zip", "sum.zip"] {
        let course = Course::with(&[])
            .file(&format!("dl/{name}"), "PK")
            .file("roster.csv", "ada\nbo\n");
        assert!(
            course
                .try_find(&["dl"])
                .unwrap_err()
                .to_string()
                .contains(&format!("{name}: the archive is damaged"))
        );
    }
    let cut = || Course::with(&[]).file("submissions/ada.zip", "PK");
    cut()
        .file("submissions/bo/sum.py", PY)
        .class()
        .assert_missing("ada", "damaged");
    cut()
        .file("roster.csv", "ada\nbo\n")
        .class()
        .assert_missing("ada", "damaged");
}

#[test]
fn a_damaged_entry_is_the_fault_of_whoever_made_the_archive() {
    let with_wrong_checksum = |names: &[&str]| {
        let mut zip = programs_zip(names);
        let checksum = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap() + 16;
        zip[checksum] ^= 1;
        zip
    };
    let is_grader_fault = |download: Vec<u8>| {
        let class = Course::with(&[]).file("in.zip", download).find(&["in.zip"]);
        class.assert_missing("ada", "damaged");
        class.students["ada"].has_grader_fault
    };
    for names in [
        ["ada_1001_50001_sum.py", "bo_1002_50002_sum.py"],
        [
            "ada_1_assignsubmission_file/work.zip",
            "bo_2_assignsubmission_file/sum.py",
        ],
        ["ada/sum.py", "bo/sum.py"],
    ] {
        assert!(is_grader_fault(with_wrong_checksum(&names)), "{names:?}");
    }
    assert!(!is_grader_fault(zip_of(&[(
        "ada_1001_50001_work.zip",
        &with_wrong_checksum(&["sum.py"])
    )])));
}
