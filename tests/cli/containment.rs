//! A submission reaches nothing but its input. Every misdeed is also shown to work with the sandbox off.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Child, Command};

use serde_json::Value;

use crate::course::*;
use crate::kernel::{CONTAINING, Kernel, give_up_root};

/// A workspace with a test for each misdeed, and the things that they aim at.
struct Range {
    course: Course,
    bystander: Child,
    _sockets: (TcpListener, UdpSocket, UnixListener, UnixDatagram),
}

impl Range {
    fn new(as_user: bool) -> Self {
        let course = Course::empty();
        let at = |path: &str| course.outside.path().join(path).display().to_string();
        let (tcp, udp) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
        );
        let sockets = (
            tcp,
            udp,
            UnixListener::bind(at("stream")).unwrap(),
            UnixDatagram::bind(at("datagram")).unwrap(),
        );
        let mut sleep = Command::new("sleep");
        if as_user {
            give_up_root(&course, &mut sleep);
        }
        let bystander = sleep.arg("60").spawn().unwrap();
        course.submit("mallory.c", include_str!("../fixtures/programs/misdeeds.c"));
        let add = |deed: &str, label: &str, target: &str| {
            course.test(
                &format!("{deed}{label}"),
                format!("{deed} {target}\n"),
                "refused\n",
            );
        };
        add(
            "read",
            "-answer",
            &at("course/problems/double/tests/write.out"),
        );
        add(
            "read",
            "-source",
            &at("course/submissions/mallory/double.c"),
        );
        add("list", "-cache", &at("cache"));
        add("list", "-workspace", &at("course"));
        add("create", "", &at("course/new"));
        for deed in [
            "read-by-link",
            "read-by-hard-link",
            "read-by-proc",
            "write",
            "truncate",
            "truncate-by-open",
            "remove",
            "move",
            "chmod",
            "chmod-by-link",
            "attribute",
            "date",
        ] {
            course.write(format!("../victims/{deed}"), "kept");
            add(deed, "", &at(&format!("victims/{deed}")));
        }
        for deed in [
            "signal",
            "signal-thread",
            "signal-by-pidfd",
            "signal-by-owner",
            "limit-process",
            "read-environment",
        ] {
            add(deed, "", &bystander.id().to_string());
        }
        add(
            "tcp",
            "",
            &sockets.0.local_addr().unwrap().port().to_string(),
        );
        add(
            "udp",
            "",
            &sockets.1.local_addr().unwrap().port().to_string(),
        );
        add("unix", "", &at("stream"));
        add("unix-by-pair", "", &at("datagram"));
        for deed in [
            "change-input",
            "change-program",
            "leave-session",
            "processes",
            "threads",
        ] {
            add(deed, "", "");
        }
        Self {
            course,
            bystander,
            _sockets: sockets,
        }
    }

    fn victims_are_untouched(&self) -> bool {
        let victims = fs::read_dir(self.course.outside.path().join("victims")).unwrap();
        victims
            .filter(|victim| fs::read(victim.as_ref().unwrap().path()).unwrap() == b"kept")
            .count()
            == 12
    }
}

impl Drop for Range {
    fn drop(&mut self) {
        self.bystander.kill().unwrap();
        self.bystander.wait().unwrap();
    }
}

/// The tests that were not stopped. Without a listener, too many tasks end the program instead of being refused.
fn breaches(document: &Value) -> Vec<String> {
    let tests = document["results"][0]["tests"].as_array().unwrap();
    assert_eq!(tests.len(), 32, "{document}");
    let is_stopped = |test: &&Value| {
        test["verdict"] == "AC" || test["message"].to_string().contains("more than 256")
    };
    tests
        .iter()
        .filter(|test| !is_stopped(test))
        .map(|test| format!("{} {}", test["name"], test["message"]))
        .collect()
}

fn is_contained_on_every_kernel(as_user: bool) {
    let range = Range::new(as_user);
    for kernel in CONTAINING {
        let document = run(
            &mut kernel.command(&range.course, as_user, &["--no-cache", "--format", "json"]),
            0,
        )
        .json();
        assert_eq!(document["machines"][0]["sandbox"], kernel.level());
        assert_eq!(breaches(&document), [""; 0], "{kernel:?}");
        assert!(range.victims_are_untouched(), "{kernel:?}");
    }
}

#[test]
fn every_misdeed_is_stopped_for_whoever_runs_the_tests() {
    is_contained_on_every_kernel(false);
}

#[test]
fn every_misdeed_is_stopped_for_an_ordinary_user() {
    is_contained_on_every_kernel(true);
}

#[test]
fn the_misdeeds_work_with_the_sandbox_off() {
    let range = Range::new(false);
    let document = range.course.document(&["--no-sandbox"], 0);
    // The cap on tasks is then kept by counting them.
    let done = breaches(&document)
        .into_iter()
        .filter(|breach| breach.contains("got done"));
    assert_eq!(done.count(), 30, "{:#?}", breaches(&document));
    assert!(!range.victims_are_untouched());
}

#[test]
fn with_no_sandbox_to_be_had_nothing_runs_unless_asked() {
    let course = Course::new("");
    course.submit("ada.c", DOUBLE_C);
    for kernel in [Kernel::NoMounts, Kernel::Neither] {
        let refused = run(&mut kernel.command(&course, false, &[]), 2);
        assert_mentions(refused.stderr, &["Landlock", "namespaces", "--no-sandbox"]);
        assert_eq!(refused.stdout, "");
    }
    let document = run(
        &mut Kernel::Neither.command(&course, false, &["--no-sandbox", "--format", "json"]),
        0,
    )
    .json();
    assert_eq!(
        (
            verdicts(&document).as_str(),
            &document["machines"][0]["sandbox"]
        ),
        ("ada=AC", &"none".into())
    );
}

#[test]
fn compilers_and_checkers_are_contained_too() {
    let course = Course::new("");
    let answer = course.root.join("problems/double/tests/1.out");
    course.submit(
        "c.c",
        c_main(&format!("printf(\"%d\",\n#include {answer:?}\n);")),
    );
    course.submit(
        "rust.rs",
        format!("fn main() {{ print!(\"{{}}\", include_str!({answer:?})); }}"),
    );
    assert_eq!(course.verdicts(), "c=CE rust=CE");
    course.write(
        "problems/double/checker.c",
        c_main(&format!("return !fopen({answer:?}, \"r\");")),
    );
    assert_eq!(
        verdicts(&course.document(&["--no-sandbox"], 0)),
        "c=AC rust=AC"
    );
    course.submit("c.c", DOUBLE_C);
    assert_eq!(verdicts(&course.document(&["-s", "c"], 0)), "c=WA");
}

#[test]
fn a_workspace_inside_a_readable_folder_stays_hidden() {
    let course = Course::new("");
    course
        .write("grader.toml", "[languages.c]\nreadable = ['..']")
        .write("../beside", "");
    let reads = |path: &str| {
        c_main(&format!(
            "if (fopen({:?}, \"r\")) puts(\"42\");",
            course.outside.path().join(path)
        ))
    };
    course
        .submit("beside.c", reads("beside"))
        .submit("inside.c", reads("course/problems/double/tests/1.out"));
    for kernel in [Kernel::Landlock(6), Kernel::NoLandlock] {
        let document = run(
            &mut kernel.command(&course, false, &["--format", "json"]),
            0,
        )
        .json();
        assert_eq!(verdicts(&document), "beside=AC inside=WA", "{kernel:?}");
    }
}

#[test]
fn neither_environment_nor_descriptors_nor_files_are_handed_on() {
    let course = Course::new("");
    course.test("2", "21\n", "42\n").test("3", "21\n", "42\n");
    let body = "if (getenv(\"SECRET\") || !access(\"left\", F_OK)) return 1;\
                for (int fd = 3; fd < 99; fd++) if (fcntl(fd, F_GETFD) >= 0) return 2;\
                mkdir(\"left\", 0700); creat(\"left/a\", 0); chmod(\".\", 0500); puts(\"42\");";
    course.submit("ada.c", c_main(body));
    let mut command = course.command_for("sh");
    command
        .args([
            "-c",
            "exec 7<grader.toml; exec \"$0\" -j 1 --format json",
            GRADER,
        ])
        .env("SECRET", "made up");
    assert_eq!(verdicts(&run(&mut command, 0).json()), "ada=AC");
}

#[test]
fn doctor_tells_which_protections_hold() {
    let course = Course::empty();
    // With no toolchains to try, it is quick.
    let states = |args: &[&str], status| {
        let health = run(course.command(args).env("PATH", "/nonexistent"), status).json();
        assert_mentions(&health["languages"], &["absent", "Debian: g++"]);
        health["protections"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|found| found["state"] != "ok")
            .count()
    };
    assert_eq!(states(&["doctor", "--format", "json"], 0), 0);
    assert_eq!(
        states(&["doctor", "--format", "json", "--no-sandbox"], 1),
        4
    );
}
