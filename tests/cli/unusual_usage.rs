//! Tests that time, memory and disk count wherever a program puts them, and only once.

use crate::support::kernel::{Kernel, User};
use crate::support::*;

/// Writes 40 MiB to the descriptor `f`.
const FILL: &str = "for (int k = 0; k < 40; k++) write(f, big, 1 << 20);";
/// Each of these leaves the file `f` alive, and all but the first hide its descriptor.
const KEEP_OPEN: &str = "";
const KEEP_MAPPED: &str = "mmap(0, 1, PROT_READ, MAP_SHARED, f, 0); close(f);";
const KEEP_IN_SOCKET: &str = "int s[2]; socketpair(AF_UNIX, SOCK_STREAM, 0, s); \
    struct { struct cmsghdr h; int f; } c = {{CMSG_LEN(4), SOL_SOCKET, SCM_RIGHTS}, f}; \
    sendmsg(s[0], &(struct msghdr){.msg_iov = &(struct iovec){big, 1}, .msg_iovlen = 1, \
                                   .msg_control = &c, .msg_controllen = sizeof c}, 0); close(f);";
const MEMFD: &str = "int f = memfd_create(\"x\", 0);";
const TMPFILE: &str = "int f = open(\".\", O_TMPFILE | O_RDWR, 0600);";
const REMOVED: &str = "int f = open(\"x\", O_CREAT | O_RDWR, 0600); unlinkat(AT_FDCWD, \"x\", 0);";

/// A program whose first thread exits at once, and whose second makes and fills `count` files.
fn holder(count: usize, create: &str, keep: &str) -> String {
    let work = format!("for (int n = 0; n < {count}; n++) {{ {create} {FILL} {keep} }}");
    c_main(&format!(
        "static char big[1 << 20];
         static void *work(void *unused) {{ {work} puts(\"42\"); exit(0); }}
         MAIN alarm(20); pthread_t t; pthread_create(&t, 0, work, 0); pthread_exit(0);"
    ))
}

#[test]
fn files_without_a_name_count_however_they_are_held() {
    let workspace = Workspace::new("memory_limit = 64\ntime_limit = 10");
    workspace
        .submit("memfd-open.c", holder(2, MEMFD, KEEP_OPEN))
        .submit("memfd-mapped.c", holder(2, MEMFD, KEEP_MAPPED))
        .submit("memfd-sent.c", holder(2, MEMFD, KEEP_IN_SOCKET))
        .submit("memfd-closed.c", holder(3, MEMFD, "close(f);"))
        .submit("removed-sent.c", holder(7, REMOVED, KEEP_IN_SOCKET))
        .submit("removed-closed.c", holder(7, REMOVED, "close(f);"))
        .submit("tmpfile-mapped.c", holder(7, TMPFILE, KEEP_MAPPED));
    for kernel in Kernel::each(&[Kernel::Landlock(6), Kernel::NoLandlock]) {
        assert_eq!(
            verdicts(&kernel.json(&workspace, User::Unprivileged, "")),
            "memfd-closed=AC memfd-mapped=MLE memfd-open=MLE memfd-sent=MLE \
             removed-closed=AC removed-sent=OLE tmpfile-mapped=OLE",
            "{kernel:?}"
        );
    }
}

#[test]
fn without_a_listener_open_memfds_are_still_found() {
    let workspace = Workspace::new("memory_limit = 64\ntime_limit = 10");
    workspace.submit("ada.c", holder(2, MEMFD, "sleep(1);"));
    let document = Kernel::Minimal.json(&workspace, User::Current, "");
    assert_eq!(verdicts(&document), "ada=MLE");
}

#[test]
fn a_mapped_memfd_counts_once() {
    let workspace = Workspace::new("memory_limit = 64");
    let map = "fill(mmap(0, 40 << 20, PROT_WRITE, MAP_SHARED, f, 0), 40); usleep(200000);";
    let body = format!("{MEMFD} ftruncate(f, 40 << 20); {map}");
    workspace.submit("ada.c", c_using_resources(&body));
    assert_eq!(workspace.verdicts(), "ada=AC");
}

#[test]
fn children_that_the_kernel_reaps_count_and_behave_as_usual() {
    let workspace = Workspace::new("time_limit = 5");
    // Each child ends by a signal. `wait` must block until all have ended, and then fail.
    let body = "signal(SIGCHLD, SIG_IGN);
        for (int n = 0; n < 50; n++) {
            for (int k = 0; k < 4; k++) if (!fork()) { spin(0.001); raise(SIGTERM); puts(\"0\"); exit(0); }
            if (wait(0) != -1 || errno != ECHILD) return 1;
        }
        int child = fork();
        if (!child) { raise(SIGSTOP); _exit(0); }
        int status;
        if (waitpid(child, &status, WUNTRACED) != child || !WIFSTOPPED(status)) return 2;";
    workspace.submit("ada.c", c_using_resources(body));
    for kernel in Kernel::each(&[Kernel::Landlock(6), Kernel::Landlock(1), Kernel::NoLandlock]) {
        let document = kernel.json(&workspace, User::Unprivileged, "");
        assert_eq!(verdicts(&document), "ada=AC", "{kernel:?}");
        let cpu_ms = document["results"][0]["tests"][0]["cpu_ms"]
            .as_f64()
            .unwrap();
        assert!(cpu_ms >= 200.0, "{kernel:?}: {cpu_ms}");
    }
}
