//! The grader is killed at random moments, or loses its reader, and the user's files come to no harm.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::course::{Course, run};

type Files = BTreeMap<PathBuf, Vec<u8>>;

const DOUBLE: &str = "#!/bin/sh\nread n; echo $((2 * n))\n";

fn files(course: &Course) -> Files {
    let entries = WalkDir::new(&course.root).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|entry| (entry.path().into(), fs::read(entry.path()).unwrap()))
        .collect()
}

/// Each time, `args` starts from the files as they are now and every other time from an empty cache.
fn survives_kills(course: &Course, args: &[&str], kills: u64) {
    let before = files(course);
    let restore = |is_cold: bool| {
        files(course)
            .keys()
            .filter(|path| !before.contains_key(*path))
            .for_each(|path| fs::remove_file(path).unwrap());
        before
            .iter()
            .for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
        if is_cold {
            let _ = fs::remove_dir_all(course.outside.path().join("cache"));
        }
    };
    let timed = |is_cold| {
        restore(is_cold);
        let started = Instant::now();
        course.grader(args, 0);
        started.elapsed()
    };
    let mut lengths: [Duration; 2] = [timed(true), timed(false)];
    let after = files(course);
    assert_ne!(before, after);
    let (mut seed, mut hits) = (kills, 0);
    while hits < kills {
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        let kind = (hits % 2) as usize;
        restore(kind == 0);
        let moment = lengths[kind].mul_f64((seed >> 40) as f64 / f64::from(1 << 24));
        let mut grader = course
            .command(args)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(moment);
        grader.kill().unwrap();
        // A kill that came too late does not count, and shows that the machine has got faster.
        match grader.wait().unwrap().code() {
            None => hits += 1,
            Some(_) => lengths[kind] = moment,
        }
        let now = files(course);
        for path in before.keys().chain(after.keys()) {
            let is_whole = [before.get(path), after.get(path)].contains(&now.get(path));
            assert!(
                is_whole,
                "a kill after {moment:?} damaged {}",
                path.display()
            );
        }
        course.grader(args, 0);
        let now = files(course);
        assert_eq!(
            Vec::from_iter(now.keys()),
            Vec::from_iter(after.keys()),
            "after a kill at {moment:?}"
        );
        assert!(
            now == after,
            "after a kill at {moment:?} the next run gave other files"
        );
    }
}

fn class() -> Course {
    let course = Course::new("");
    course
        .test("2", "4\n", "8\n")
        .write("submissions/ada/double", DOUBLE);
    course
        .write("submissions/bo/double", "#!/bin/sh\necho 42\n")
        .write("grades.csv", "last week's\n");
    course
}

#[test]
fn a_killed_run_harms_nothing() {
    let course = class();
    survives_kills(
        &course,
        &["run", "-o", "grades.csv", "--report", "csv=copy/grades.csv"],
        34,
    );
    assert!(
        course.read("grades.csv").contains("ada,100")
            && course.read("grades.csv").contains("bo,50")
    );
}

#[test]
fn a_killed_regen_harms_nothing() {
    let course = Course::new(
        "[[generate]]\nname = 'made/1'\nargs = ['7']\n[[generate]]\nname = '3'\nargs = ['9']\n",
    );
    course
        .write("problems/double/reference", DOUBLE)
        .write("problems/double/generator", "#!/bin/sh\necho $1\n");
    course.test("2", "4\n", "stale\n").test("3", "0\n", "0\n");
    survives_kills(&course, &["regen"], 33);
    assert_eq!(course.read("problems/double/tests/made/1.out"), "14\n");
}

#[test]
fn killed_report_writing_harms_nothing() {
    let course = class();
    course.grader(&["run", "-o", "saved.json"], 0);
    let reports = [
        "--report",
        "class.html",
        "--report",
        "grades.csv",
        "--report",
        "out.xml",
        "--feedback",
        "letters",
    ];
    survives_kills(
        &course,
        &[&["report", "saved.json", "-o", "copy.json"], &reports[..]].concat(),
        33,
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let course = class();
    course.grader(&["run", "-o", "saved.json"], 0);
    let formats = ["table", "json", "junit", "csv", "markdown", "html"]
        .map(|it| format!("report saved.json --format {it}"));
    let others = [
        "run",
        "list",
        "show bo double",
        "completions bash",
        "man",
        "schema results",
        "--help",
    ];
    for line in formats.iter().map(String::as_str).chain(others) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            run(
                course
                    .command(&Vec::from_iter(line.split(' ')))
                    .stdout(writer),
                0
            )
            .stderr,
            "",
            "{line}"
        );
    }
}
