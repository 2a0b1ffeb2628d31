//! Tests that ordinary calls of the standard libraries work in the sandbox.

use crate::support::kernel::{Kernel, SANDBOXED_KERNELS, User};
use crate::support::*;

/// Each sandboxed kernel for the current user, and both levels for an unprivileged one.
fn kernels_and_users() -> impl Iterator<Item = (Kernel, User)> {
    let current = SANDBOXED_KERNELS.map(|kernel| (kernel, User::Current));
    let both_levels = [Kernel::Landlock(6), Kernel::NoLandlock];
    let unprivileged = both_levels.map(|kernel| (kernel, User::Unprivileged));
    current.into_iter().chain(unprivileged)
}

#[track_caller]
fn assert_accepted_everywhere(workspace: &Workspace) {
    for (kernel, user) in kernels_and_users() {
        let document = kernel.json(workspace, user, "--no-cache");
        assert_eq!(
            verdicts(&document),
            "ada=AC",
            "{kernel:?}, {user:?}: {document:#}"
        );
    }
}

#[test]
fn a_program_finds_its_own_account_and_none_of_the_machines() {
    let workspace = Workspace::new("");
    let source = r#"
        #include <grp.h>
        #include <pwd.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        int main(void) {
            if (getpwnam("root") || getgrnam("root") || getpwuid(getuid() + 1)) return 1;
            struct passwd *user = getpwuid(getuid());
            if (strcmp(user->pw_name, "sandbox") || strcmp(user->pw_dir, getenv("HOME"))) return 2;
            if (getpwnam("sandbox")->pw_uid != getuid()) return 3;
            if (strcmp(getgrgid(getgid())->gr_name, "sandbox")) return 4;
            FILE *file = fopen("/etc/passwd", "r");
            for (char line[999]; file && fgets(line, sizeof line, file);)
                if (strncmp(line, "sandbox:", 8)) return 5;
            puts("42");
        }"#;
    workspace.submit("ada.c", source);
    assert_accepted_everywhere(&workspace);
}

#[test]
fn python_knows_its_user_and_the_types_of_files() {
    require!("python3");
    let workspace = Workspace::new("time_limit = 5");
    let source = "import getpass, mimetypes\nassert getpass.getuser()\n\
                  assert mimetypes.guess_type('a.html')[0] == 'text/html'\nprint(42)\n";
    workspace.submit("ada.py", source);
    assert_accepted_everywhere(&workspace);
}

#[test]
fn node_knows_its_user() {
    require!("node");
    let workspace = Workspace::new("time_limit = 5");
    workspace.submit(
        "ada.js",
        "if (require('os').userInfo().username) console.log(42);\n",
    );
    for kernel in [Kernel::Landlock(6), Kernel::NoLandlock, Kernel::Minimal] {
        let document = kernel.json(&workspace, User::Current, "--no-cache");
        assert_eq!(verdicts(&document), "ada=AC", "{kernel:?}: {document:#}");
    }
}

#[test]
fn local_sockets_work_wherever_seccomp_has_a_listener() {
    require!("python3");
    let workspace = Workspace::empty();
    workspace.write("problems/double/problem.toml", "time_limit = 10");
    workspace.submit(
        "ada.py",
        include_str!("../fixtures/programs/local_sockets.py"),
    );
    for usage in [
        "relative_path",
        "abstract_name",
        "event_loop",
        "manager",
        "forkserver",
    ] {
        workspace.add_test(usage, format!("{usage}\n"), "fine\n");
    }
    for (kernel, user) in kernels_and_users() {
        let document = kernel.json(&workspace, user, "--no-cache");
        let expected = if kernel == Kernel::Minimal {
            "ada=RE"
        } else {
            "ada=AC"
        };
        assert_eq!(
            verdicts(&document),
            expected,
            "{kernel:?}, {user:?}: {document:#}"
        );
    }
}
