//! Tests that the limits on time, memory, output and disk are enforced, measured correctly, and
//! give the right verdicts.

use serde_json::Value;

use crate::support::*;

fn measured(document: &Value, student: &str, field: &str) -> f64 {
    by_student(document)[student]["tests"][0][field]
        .as_f64()
        .unwrap()
}

#[test]
fn cpu_time_covers_threads_and_children_however_they_end() {
    let workspace = Workspace::new("time_limit = '350ms'");
    let three = "int ends[2]; pipe(ends); for (int n = 0; n < 3; n++) if (!fork()) { spin(0.15); \
                 _exit(0); } \
                 close(ends[1]); read(ends[0], ends, 1);";
    workspace
        .submit("unreaped.c", c_using_resources(three))
        .submit(
            "ignored.c",
            c_using_resources(&format!("signal(SIGCHLD, SIG_IGN); {three}")),
        );
    workspace.submit(
        "serial.c",
        c_using_resources(
            "for (int n = 0; n < 50; n++) { if (!fork()) { spin(0.009); _exit(0); } wait(0); }",
        ),
    );
    workspace.submit(
        "threads.c",
        c_using_resources(
            "pthread_t t[3]; for (int n = 0; n < 3; n++) pthread_create(t + n, 0, spin_thread, 0); \
                                        for (int n = 0; n < 3; n++) pthread_join(t[n], 0);",
        ),
    );
    workspace.submit("under.c", c_using_resources("spin(0.2);"));
    let document = workspace.json("", 0);
    assert_eq!(
        verdicts(&document),
        "ignored=TLE serial=TLE threads=TLE under=AC unreaped=TLE"
    );
    assert!(
        (200.0..230.0).contains(&measured(&document, "under", "cpu_ms")),
        "{document}"
    );
}

#[test]
fn the_wall_clock_limit_stops_a_sleeping_program_but_ignores_a_leftover_child() {
    let workspace = Workspace::new("time_limit = 0.1");
    workspace
        .submit("sleeper.c", c_using_resources("sleep(15);"))
        .submit(
            "parent.c",
            c_using_resources("if (!fork()) _exit(sleep(15));"),
        );
    let document = workspace.json("", 0);
    assert_eq!(verdicts(&document), "parent=AC sleeper=TLE");
    assert_contains(
        &by_student(&document)["sleeper"]["tests"][0]["message"],
        &["wall"],
    );
}

#[test]
fn memory_is_the_resident_peak_of_the_whole_tree() {
    let workspace = Workspace::new("memory_limit = 64\ntime_limit = 5");
    workspace
        .submit("tiny.c", DOUBLE_C)
        .submit("forty.c", c_using_resources("fill(big, 40);"));
    workspace
        .submit("static.c", c_using_resources("fill(big, 300);"))
        .submit("stack.c", c_using_resources("recurse(200000);"));
    workspace.submit(
        "brief.c",
        c_using_resources("char *m = malloc(70 << 20); fill(m, 70); free(m);"),
    );
    workspace.submit(
        "family.c",
        c_using_resources(
            "for (int n = 0; n < 3; n++) if (!fork()) { fill(big, 30); _exit(sleep(2)); } \
                 while (wait(0) > 0);",
        ),
    );
    workspace.submit(
        "sharing.c",
        c_using_resources(
            "fill(big, 40); for (int n = 0; n < 3; n++) if (!fork()) _exit(usleep(99000)); \
                 while (wait(0) > 0);",
        ),
    );
    workspace.submit(
        "refused.cpp",
        "#include <vector>\nint main() { std::vector<char> all(1L << 55); return all[1]; }",
    );
    let document = workspace.json("", 0);
    assert_eq!(
        verdicts(&document),
        "brief=MLE family=MLE forty=AC refused=MLE sharing=AC stack=MLE static=MLE tiny=AC"
    );
    let mib = |student| measured(&document, student, "memory_kib") / 1024.0;
    assert!(
        mib("tiny") < 4.0 && (40.0..43.0).contains(&mib("forty")),
        "{} {}",
        mib("tiny"),
        mib("forty")
    );
}

#[test]
fn the_output_limit_covers_standard_output_and_files_but_not_standard_error() {
    let workspace = Workspace::new("output_limit = 1\ntime_limit = 10");
    let flood = |open: &str, mib| {
        c_using_resources(&format!(
            "for (int n = 0; n < {mib}; n++) write({open}, big, 1 << 20);"
        ))
    };
    workspace
        .submit("output.c", flood("1", 50))
        .submit("chatter.c", flood("2", 20));
    workspace.submit(
        "files.c",
        flood("creat((char[]){'a' + n % 26, 'a' + n / 26, 0}, 0600)", 300),
    );
    workspace.submit(
        "nameless.c",
        c_using_resources(
            "for (int n = 0; n < 300; n++) write(fileno(tmpfile()), big, 1 << 20); sleep(2);",
        ),
    );
    assert_eq!(
        workspace.verdicts(),
        "chatter=AC files=OLE nameless=OLE output=OLE"
    );
}

#[test]
fn the_output_limit_leaves_room_for_twice_the_answer() {
    let workspace = Workspace::new("output_limit = 1");
    workspace.add_test("1", "\n", "7\n".repeat(600_000)).submit(
        "ada.c",
        c_main("for (int n = 0; n < 600000; n++) puts(\"7 \");"),
    );
    assert_eq!(workspace.verdicts(), "ada=AC");
}

#[test]
fn a_compiler_past_its_limit_is_a_compile_error_with_the_reason() {
    let workspace = Workspace::new("");
    workspace.submit(
        "data.c",
        "char data[400 << 20] = {1};\nint main(int count, char **words) { return data[count]; }",
    );
    let document = workspace.json("", 0);
    assert_eq!(verdicts(&document), "data=CE");
    assert_contains(&document["results"][0]["message"], &["limit"]);
}

#[test]
fn a_crash_is_explained() {
    let workspace = Workspace::new("");
    workspace
        .submit("null.c", c_main("*(volatile int *)0 = 1;"))
        .submit(
            "panic.rs",
            "fn main() {\n    None::<u8>.expect(\"no input\");\n}",
        );
    let document = workspace.json("", 0);
    assert_contains(
        &by_student(&document)["null"]["tests"][0]["message"],
        &["SIGSEGV", "out of range"],
    );
    assert_contains(
        &by_student(&document)["panic"]["tests"][0]["message"],
        &["no input", "double.rs line 2"],
    );
}
