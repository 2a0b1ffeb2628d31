//! The sandbox does not get in the way of ordinary programs.

use crate::course::*;
use crate::kernel::{CONTAINING, Kernel};

#[test]
fn ordinary_deeds_work_on_every_kernel() {
    let course = Course::empty();
    course.submit("ada.c", include_str!("../fixtures/programs/ordinary.c"));
    let deeds = "threads kill-own-child pipelines recursion raise-stack scratch own-script lock mkstemp tmpfile semaphore \
                 dev-stdin mapped devices own-status";
    for deed in deeds.split_whitespace() {
        course.test(deed, format!("{deed}\n"), "fine\n");
    }
    let kernels = CONTAINING.map(|kernel| (kernel, false)).into_iter();
    for (kernel, as_user) in
        kernels.chain([(Kernel::Landlock(6), true), (Kernel::NoLandlock, true)])
    {
        let ran = run(
            &mut kernel.command(&course, as_user, &["--no-cache", "--format", "json"]),
            0,
        );
        let document = ran.json();
        let tests = document["results"][0]["tests"].as_array().unwrap();
        let hurt: Vec<_> = tests
            .iter()
            .filter(|test| test["verdict"] != "AC")
            .collect();
        assert!(
            tests.len() == 15 && hurt.is_empty(),
            "{kernel:?}, as a user: {as_user}: {hurt:#?}"
        );
    }
}

#[test]
fn python_has_its_packages_and_its_process_pools() {
    if !has(&["python3"]) {
        return;
    }
    let course = Course::new("time_limit = 5");
    let pool = "import multiprocessing\nif __name__ == '__main__':\n    \
                with multiprocessing.get_context('fork').Pool(2) as pool:\n        print(sum(pool.map(abs, [int(input())] * 2)))\n";
    course.submit("pool.py", pool).submit(
        "package.py",
        "import twice\nprint(twice.of(int(input())))\n",
    );
    let packages = course.outside.path().join("packages");
    let mut ask = std::process::Command::new("python3");
    let folder = run(
        ask.args(["-c", "import site; print(site.getusersitepackages())"])
            .env("PYTHONUSERBASE", &packages),
        0,
    );
    course.write(
        format!("{}/twice.py", folder.stdout.trim()),
        "def of(n):\n    return 2 * n\n",
    );
    for kernel in [Kernel::Landlock(6), Kernel::NoLandlock] {
        let mut command = kernel.command(&course, false, &["--format", "json"]);
        assert_eq!(
            verdicts(&run(command.env("PYTHONUSERBASE", &packages), 0).json()),
            "package=AC pool=AC",
            "{kernel:?}"
        );
    }
}
