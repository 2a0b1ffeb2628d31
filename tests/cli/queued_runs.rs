//! With one job and a spare core, a submission's next run is made ready while the last one is checked.

use std::collections::BTreeSet;

use crate::support::kernel::{Kernel, User};
use crate::support::*;

const TESTS: usize = 12;

/// Test `n` has the input `n`.
fn workspace_with_many_tests(settings: &str) -> Workspace {
    let workspace = Workspace::new(settings);
    for n in 1..=TESTS {
        workspace.add_test(&n.to_string(), format!("{n}\n"), format!("{}\n", 2 * n));
    }
    workspace
}

/// The message of each test is the program's output.
fn workspace_that_reports_outputs() -> Workspace {
    let workspace = workspace_with_many_tests("protocol = 'testlib'");
    workspace.write("problems/double/checker", "#!/bin/sh\ncat \"$2\" >&2\n");
    workspace
}

#[test]
fn a_second_worker_helps_only_where_a_core_is_spare() {
    let workspace = workspace_that_reports_outputs();
    let prints_folder = c_main("char path[4096]; puts(getcwd(path, sizeof path)); usleep(50000);");
    workspace.submit("ada.c", prints_folder);
    let count_workers = |setup: &str| {
        let args = "-j 1 --no-cache --no-sandbox --format json";
        let document = run(&mut workspace.command_after(setup, args), 0).json();
        let tests = array(&document["results"][0]["tests"]).iter();
        BTreeSet::from_iter(tests.map(|test| string(&test["message"]))).len()
    };
    let cores = std::thread::available_parallelism().unwrap().get();
    assert_eq!(count_workers("unset SLURM_CPUS_ON_NODE"), cores.min(2));
    assert_eq!(count_workers("export SLURM_CPUS_ON_NODE=1"), 1);
}

#[test]
fn queued_runs_never_overlap() {
    let prints_start_and_end = c_main(
        r#"static void print_time(void) {
            struct timespec now;
            clock_gettime(CLOCK_MONOTONIC, &now);
            printf("%lld ", now.tv_sec * 1000000000LL + now.tv_nsec);
        }
        MAIN print_time(); usleep(30000); print_time();"#,
    );
    let each = Kernel::each(&[Kernel::Landlock(6), Kernel::NoLandlock]);
    let sandboxed = each.into_iter().map(|kernel| (kernel, "-j 1"));
    for (kernel, args) in sandboxed.chain([(Kernel::Real, "-j 1 --no-sandbox")]) {
        let workspace = workspace_that_reports_outputs();
        workspace.submit("ada.c", &prints_start_and_end);
        let document = kernel.json(&workspace, User::Current, args);
        let mut runs = Vec::from_iter(array(&document["results"][0]["tests"]).iter().map(|test| {
            let times = string(&test["message"]).split_whitespace();
            Vec::from_iter(times.map(|time| time.parse::<u64>().unwrap()))
        }));
        runs.sort();
        let times = runs.concat();
        assert_eq!(times.len(), 2 * TESTS);
        assert!(times.is_sorted(), "{kernel:?} {args}: {runs:?}");
    }
}

#[test]
fn a_run_that_fails_in_any_way_does_not_affect_the_one_queued_behind_it() {
    let workspace = workspace_with_many_tests("time_limit = 0.1");
    let source = c_main(
        r#"int n; scanf("%d", &n); alarm(20);
        if (n == 3) sleep(10);
        if (n == 5) abort();
        if (n == 7 && fork() == 0) { close(1); close(2); sleep(10); return 0; }
        if (n == 9) while (clock() < 5 * CLOCKS_PER_SEC);
        printf("%d\n", n == 11 ? 0 : 2 * n);"#,
    );
    let document = workspace.submit("ada.c", source).json("-j 1", 0);
    let tests = array(&document["results"][0]["tests"]).iter();
    let verdicts = Vec::from_iter(tests.map(|test| string(&test["verdict"])));
    assert_eq!(verdicts.join(" "), "AC AC TLE AC RE AC AC AC TLE AC WA AC");
}
