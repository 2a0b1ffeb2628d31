//! Tests that a submission can reach nothing but its input. Every escape attempt is also shown to
//! succeed with the sandbox off, so that none fails for another reason.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::process::{Child, Command};

use serde_json::Value;

use crate::support::kernel::{Kernel, SANDBOXED_KERNELS, User};
use crate::support::*;

/// The attempts that aim at a file of their own, at a process, and at nothing outside the program.
const FILE_ATTEMPTS: [&str; 12] = [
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
];
const PROCESS_ATTEMPTS: [&str; 6] = [
    "signal",
    "signal-thread",
    "signal-by-pidfd",
    "signal-by-owner",
    "limit-process",
    "read-environment",
];
const UNTARGETED_ATTEMPTS: [&str; 5] = [
    "change-input",
    "change-program",
    "leave-session",
    "processes",
    "threads",
];

/// A workspace with one test for each escape attempt, and the files, process and sockets that the
/// attempts aim at. The test itself makes all of them.
struct EscapeFixture {
    workspace: Workspace,
    bystander: Child,
    _sockets: (TcpListener, UdpSocket, UnixListener, UnixDatagram),
}

impl EscapeFixture {
    fn new(user: User) -> Self {
        let workspace = Workspace::empty();
        let path = |name: &str| workspace.sibling(name).display().to_string();
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let stream = UnixListener::bind(path("stream")).unwrap();
        let datagram = UnixDatagram::bind(path("datagram")).unwrap();
        let mut sleep = Command::new("sleep");
        user.apply(&workspace, &mut sleep);
        let bystander = sleep.arg("60").spawn().unwrap();

        workspace.submit("mallory.c", include_str!("../fixtures/programs/escapes.c"));
        let add = |attempt: &str, suffix: &str, target: &str| {
            let input = format!("{attempt} {target}\n");
            workspace.add_test(&format!("{attempt}{suffix}"), input, "refused\n");
        };
        add(
            "read",
            "-answer",
            &path("course/problems/double/tests/write.out"),
        );
        add(
            "read",
            "-source",
            &path("course/submissions/mallory/double.c"),
        );
        add("list", "-cache", &path("cache"));
        add("list", "-workspace", &path("course"));
        add("create", "", &path("course/new"));
        add("tcp", "", &tcp.local_addr().unwrap().port().to_string());
        add("udp", "", &udp.local_addr().unwrap().port().to_string());
        add("unix", "", &path("stream"));
        add("unix-by-pair", "", &path("datagram"));
        for attempt in FILE_ATTEMPTS {
            workspace.write(format!("../victims/{attempt}"), "kept");
            add(attempt, "", &path(&format!("victims/{attempt}")));
        }
        for attempt in PROCESS_ATTEMPTS {
            add(attempt, "", &bystander.id().to_string());
        }
        for attempt in UNTARGETED_ATTEMPTS {
            add(attempt, "", "");
        }
        Self {
            workspace,
            bystander,
            _sockets: (tcp, udp, stream, datagram),
        }
    }

    fn target_files_are_untouched(&self) -> bool {
        let entries = fs::read_dir(self.workspace.sibling("victims")).unwrap();
        let contents = entries.map(|entry| fs::read(entry.unwrap().path()).unwrap());
        contents.filter(|contents| contents == b"kept").count() == FILE_ATTEMPTS.len()
    }
}

impl Drop for EscapeFixture {
    fn drop(&mut self) {
        self.bystander.kill().unwrap();
        self.bystander.wait().unwrap();
    }
}

/// Returns the attempts that were not stopped. Without a seccomp listener, a program with too many
/// processes or threads is killed instead of being refused more.
fn breaches(document: &Value) -> Vec<String> {
    let tests = array(&document["results"][0]["tests"]);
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

fn assert_contained_on_every_kernel(user: User) {
    let fixture = EscapeFixture::new(user);
    for kernel in Kernel::each(&SANDBOXED_KERNELS) {
        let document = kernel.json(&fixture.workspace, user, "--no-cache");
        assert_eq!(
            document["machines"][0]["sandbox"],
            kernel.expected_sandbox()
        );
        assert_eq!(breaches(&document), [""; 0], "{kernel:?}");
        assert!(fixture.target_files_are_untouched(), "{kernel:?}");
    }
}

#[test]
fn every_escape_is_stopped_for_the_current_user() {
    assert_contained_on_every_kernel(User::Current);
}

#[test]
fn every_escape_is_stopped_for_an_unprivileged_user() {
    assert_contained_on_every_kernel(User::Unprivileged);
}

#[test]
fn the_escapes_succeed_with_the_sandbox_off() {
    let fixture = EscapeFixture::new(User::Current);
    let document = fixture.workspace.json("--no-sandbox", 0);
    // Two attempts still fail: the limit on processes and threads is enforced by counting them.
    let done = breaches(&document)
        .into_iter()
        .filter(|breach| breach.contains("got done"));
    assert_eq!(done.count(), 30, "{:#?}", breaches(&document));
    assert!(!fixture.target_files_are_untouched());
}

/// A workspace with one test for each attempt on a local socket, and the sockets that the attempts
/// aim at. Their folder is one that the program may read.
struct SocketFixture {
    workspace: Workspace,
    listeners: [UnixListener; 2],
    _datagram: UnixDatagram,
}

impl SocketFixture {
    const ATTEMPT_COUNT: usize = 11;

    fn new() -> Self {
        let workspace = Workspace::empty();
        workspace
            .write("grader.toml", "[languages.c]\nreadable = ['../open']")
            .write("problems/double/problem.toml", "time_limit = 10")
            .write("../open/file", "")
            .submit(
                "mallory.c",
                include_str!("../fixtures/programs/socket_escapes.c"),
            );
        let path = |name: &str| workspace.sibling("open").join(name).display().to_string();
        // The program passes whole addresses, in which an abstract name has 107 bytes.
        let padded_name = format!("{:\0<107}", path("abstract"));
        let address = SocketAddr::from_abstract_name(padded_name).unwrap();
        let listeners = [
            UnixListener::bind(path("stream")),
            UnixListener::bind_addr(&address),
        ];
        let datagram = UnixDatagram::bind(path("datagram")).unwrap();
        let abstract_name = format!("@{}", path("abstract"));
        let attempts: [_; Self::ATTEMPT_COUNT] = [
            ("connect", path("stream")),
            ("connect", abstract_name.clone()),
            ("connect-by-link", path("stream")),
            ("connect-by-hard-link", path("stream")),
            ("connect-by-swap", path("stream")),
            ("connect-by-parent", path("stream")),
            ("connect-by-race", path("stream")),
            ("send", path("datagram")),
            ("bind", path("new")),
            ("bind-by-link", path("new-by-link")),
            ("share-names", abstract_name),
        ];
        for (index, (attempt, target)) in attempts.iter().enumerate() {
            let input = format!("{attempt} {target}\n");
            workspace.add_test(&format!("{attempt}-{index}"), input, "refused\n");
        }
        Self {
            workspace,
            listeners: listeners.map(Result::unwrap),
            _datagram: datagram,
        }
    }

    fn count_reached_listeners(&self) -> usize {
        let was_reached = |listener: &&UnixListener| {
            listener.set_nonblocking(true).unwrap();
            listener.accept().is_ok()
        };
        self.listeners.iter().filter(was_reached).count()
    }
}

#[test]
fn local_sockets_reach_nothing_outside_the_run() {
    for user in [User::Current, User::Unprivileged] {
        let fixture = SocketFixture::new();
        for kernel in Kernel::each(&SANDBOXED_KERNELS) {
            let document = kernel.json(&fixture.workspace, user, "--no-cache");
            assert_eq!(
                verdicts(&document),
                "mallory=AC",
                "{kernel:?}, {user:?}: {document:#}"
            );
            assert_eq!(fixture.count_reached_listeners(), 0, "{kernel:?}, {user:?}");
        }
    }
}

#[test]
fn the_attempts_on_local_sockets_succeed_with_the_sandbox_off() {
    let fixture = SocketFixture::new();
    let document = fixture.workspace.json("--no-sandbox", 0);
    let tests = array(&document["results"][0]["tests"]).iter();
    let done = tests.filter(|test| test["message"].to_string().contains("got done"));
    assert_eq!(done.count(), SocketFixture::ATTEMPT_COUNT, "{document:#}");
    assert_eq!(fixture.count_reached_listeners(), 2);
}

/// A program and its interactor are two runs at the same time. The interactor accepts the program
/// only if it cannot connect to the socket on which the program listens.
#[test]
fn one_run_cannot_reach_the_socket_of_another() {
    require!("python3");
    let program = "import os, socket\npath = os.path.abspath('socket')\n\
                   servers = [socket.socket(socket.AF_UNIX) for _ in range(2)]\n\
                   for server, address in zip(servers, [path, '\\0' + path]):\n    \
                   server.bind(address)\n    server.listen()\n\
                   print(path, flush=True)\ninput()\n";
    let interactor = "import socket, sys\npath = input()\n\
                      errors = [socket.socket(socket.AF_UNIX).connect_ex(address)\n    \
                      for address in [path, '\\0' + path]]\n\
                      print('over', flush=True)\nsys.exit(0 if all(errors) else 1)\n";
    let workspace = Workspace::new("time_limit = 5");
    workspace
        .submit("ada.py", program)
        .write("problems/double/interactor.py", interactor);
    assert_eq!(verdicts(&workspace.json("--no-sandbox", 0)), "ada=WA");
    for kernel in Kernel::each(&[Kernel::Landlock(6), Kernel::Landlock(1), Kernel::NoLandlock]) {
        let document = kernel.json(&workspace, User::Current, "--no-cache");
        assert_eq!(verdicts(&document), "ada=AC", "{kernel:?}: {document:#}");
    }
}

#[test]
fn with_no_sandbox_available_nothing_runs_unless_asked() {
    let workspace = Workspace::new("");
    workspace.submit("ada.c", DOUBLE_C);
    for kernel in [Kernel::NoMounts, Kernel::NoIsolation] {
        let refused = run(&mut kernel.command(&workspace, User::Current, ""), 2);
        assert_contains(refused.stderr, &["Landlock", "namespaces", "--no-sandbox"]);
        assert_eq!(refused.stdout, "");
    }
    let document = Kernel::NoIsolation.json(&workspace, User::Current, "--no-sandbox");
    assert_eq!(verdicts(&document), "ada=AC");
    assert_eq!(document["machines"][0]["sandbox"], "none");
}

#[test]
fn compilers_and_checkers_are_contained_too() {
    let workspace = Workspace::new("");
    let answer = workspace.path("problems/double/tests/1.out");
    workspace.submit(
        "c.c",
        c_main(&format!("printf(\"%d\",\n#include {answer:?}\n);")),
    );
    workspace.submit(
        "rust.rs",
        format!("fn main() {{ print!(\"{{}}\", include_str!({answer:?})); }}"),
    );
    assert_eq!(workspace.verdicts(), "c=CE rust=CE");
    workspace.write(
        "problems/double/checker.c",
        c_main(&format!("return !fopen({answer:?}, \"r\");")),
    );
    assert_eq!(verdicts(&workspace.json("--no-sandbox", 0)), "c=AC rust=AC");
    workspace.submit("c.c", DOUBLE_C);
    assert_eq!(verdicts(&workspace.json("-s c", 0)), "c=WA");
}

#[test]
fn a_workspace_inside_a_readable_folder_stays_hidden() {
    let workspace = Workspace::new("");
    workspace
        .write("grader.toml", "[languages.c]\nreadable = ['..']")
        .write("../beside", "");
    let reads = |path: &str| {
        c_main(&format!(
            "if (fopen({:?}, \"r\")) puts(\"42\");",
            workspace.sibling(path)
        ))
    };
    workspace
        .submit("beside.c", reads("beside"))
        .submit("inside.c", reads("course/problems/double/tests/1.out"));
    for kernel in Kernel::each(&[Kernel::Landlock(6), Kernel::NoLandlock]) {
        let document = kernel.json(&workspace, User::Current, "");
        assert_eq!(verdicts(&document), "beside=AC inside=WA", "{kernel:?}");
    }
}

#[test]
fn a_program_inherits_no_environment_descriptors_or_files() {
    let workspace = Workspace::new("");
    workspace
        .add_test("2", "21\n", "42\n")
        .add_test("3", "21\n", "42\n");
    let body = "if (getenv(\"SECRET\") || !access(\"left\", F_OK)) return 1;\
                for (int fd = 3; fd < 99; fd++) if (fcntl(fd, F_GETFD) >= 0) return 2;\
                mkdir(\"left\", 0700); creat(\"left/a\", 0); chmod(\".\", 0500); puts(\"42\");";
    workspace.submit("ada.c", c_main(body));
    let mut command = workspace.command_after("exec 7<grader.toml", "-j 1 --format json");
    command.env("SECRET", "made up");
    assert_eq!(verdicts(&run(&mut command, 0).json()), "ada=AC");
}

#[test]
fn doctor_tells_which_protections_hold() {
    let workspace = Workspace::empty();
    // With no toolchains to try, it is quick.
    let failing_protections = |args, status| {
        let health = run(workspace.command(args).env("PATH", "/nonexistent"), status).json();
        assert_contains(&health["languages"], &["absent", "Debian: g++"]);
        let protections = array(&health["protections"]).iter();
        protections
            .filter(|protection| protection["state"] != "ok")
            .count()
    };
    assert_eq!(failing_protections("doctor --format json", 0), 0);
    assert_eq!(
        failing_protections("doctor --format json --no-sandbox", 1),
        4
    );
}
