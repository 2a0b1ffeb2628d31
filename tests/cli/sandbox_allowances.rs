//! Tests that the sandbox allows what ordinary programs do, such as using threads and temporary
//! files.

use crate::support::kernel::{Kernel, SANDBOXED_KERNELS, User};
use crate::support::*;

#[test]
fn ordinary_operations_work_on_every_kernel() {
    let workspace = Workspace::empty();
    workspace.submit("ada.c", include_str!("../fixtures/programs/ordinary.c"));
    let operations = "threads kill-own-child pipelines recursion raise-stack scratch own-script \
                      lock mkstemp tmpfile semaphore dev-stdin mapped devices own-status";
    for operation in operations.split_whitespace() {
        workspace.add_test(operation, format!("{operation}\n"), "fine\n");
    }
    let assert_all_pass = |kernel: Kernel, user: User| {
        let document = kernel.json(&workspace, user, "--no-cache");
        let tests = array(&document["results"][0]["tests"]);
        assert_eq!(tests.len(), 15, "{kernel:?}, {user:?}");
        for test in tests {
            assert_eq!(test["verdict"], "AC", "{kernel:?}, {user:?}: {test:#}");
        }
    };
    for kernel in Kernel::each(&SANDBOXED_KERNELS) {
        assert_all_pass(kernel, User::Current);
    }
    for kernel in Kernel::each(&[Kernel::Landlock(6), Kernel::NoLandlock]) {
        assert_all_pass(kernel, User::Unprivileged);
    }
}

#[test]
fn python_has_its_packages_and_its_process_pools() {
    require!("python3");
    let workspace = Workspace::new("time_limit = 5");
    let pool = "import multiprocessing\nif __name__ == '__main__':\n    \
                with multiprocessing.get_context('fork').Pool(2) as pool:\n        \
                print(sum(pool.map(abs, [int(input())] * 2)))\n";
    workspace.submit("pool.py", pool).submit(
        "package.py",
        "import twice\nprint(twice.of(int(input())))\n",
    );
    let packages = workspace.sibling("packages");
    let mut python = std::process::Command::new("python3");
    python.args(["-c", "import site; print(site.getusersitepackages())"]);
    let folder = run(python.env("PYTHONUSERBASE", &packages), 0);
    workspace.write(
        format!("{}/twice.py", folder.stdout.trim()),
        "def of(n):\n    return 2 * n\n",
    );
    for kernel in Kernel::each(&[Kernel::Landlock(6), Kernel::NoLandlock]) {
        let mut command = kernel.command(&workspace, User::Current, "--format json");
        assert_eq!(
            verdicts(&run(command.env("PYTHONUSERBASE", &packages), 0).json()),
            "package=AC pool=AC",
            "{kernel:?}"
        );
    }
}
