//! Time, memory, output and disk: enforced, measured truly, and given the right verdict.

use serde_json::Value;

use crate::course::*;

const HELPERS: &str = "
static void spin(double seconds) {
    struct timespec now;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now); while (now.tv_sec + now.tv_nsec / 1e9 < seconds);
}
static void *spin_thread(void *unused) { spin(0.15); return unused; }
static void fill(volatile char *memory, long mib) { for (long at = 0; at < mib << 20; at += 4096) memory[at] = 1; }
static int sink(int depth) { volatile char frame[999] = {0}; return depth ? sink(depth - 1) + frame[0] : 0; }
static char big[300 << 20];
MAIN";

fn program(body: &str) -> String {
    c_main(&format!("{HELPERS} alarm(20); {body} puts(\"42\");"))
}

fn measured(document: &Value, student: &str, field: &str) -> f64 {
    by_student(document)[student]["tests"][0][field]
        .as_f64()
        .unwrap()
}

#[test]
fn cpu_time_covers_threads_and_children_however_they_end() {
    let course = Course::new("time_limit = '350ms'");
    let three = "int ends[2]; pipe(ends); for (int n = 0; n < 3; n++) if (!fork()) { spin(0.15); _exit(0); } \
                 close(ends[1]); read(ends[0], ends, 1);";
    course.submit("unreaped.c", program(three)).submit(
        "ignored.c",
        program(&format!("signal(SIGCHLD, SIG_IGN); {three}")),
    );
    course.submit(
        "serial.c",
        program(
            "for (int n = 0; n < 50; n++) { if (!fork()) { spin(0.009); _exit(0); } wait(0); }",
        ),
    );
    course.submit(
        "threads.c",
        program(
            "pthread_t t[3]; for (int n = 0; n < 3; n++) pthread_create(t + n, 0, spin_thread, 0); \
                                        for (int n = 0; n < 3; n++) pthread_join(t[n], 0);",
        ),
    );
    course.submit("under.c", program("spin(0.2);"));
    let document = course.document(&[], 0);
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
fn a_sleeper_meets_the_wall_clock_and_a_lingering_child_does_not() {
    let course = Course::new("time_limit = 0.1");
    course
        .submit("sleeper.c", program("sleep(15);"))
        .submit("parent.c", program("if (!fork()) _exit(sleep(15));"));
    let document = course.document(&[], 0);
    assert_eq!(verdicts(&document), "parent=AC sleeper=TLE");
    assert_mentions(
        &by_student(&document)["sleeper"]["tests"][0]["message"],
        &["wall"],
    );
}

#[test]
fn memory_is_the_resident_peak_of_the_whole_tree() {
    let course = Course::new("memory_limit = 64\ntime_limit = 5");
    course
        .submit("tiny.c", DOUBLE_C)
        .submit("forty.c", program("fill(big, 40);"));
    course
        .submit("static.c", program("fill(big, 300);"))
        .submit("stack.c", program("sink(200000);"));
    course.submit(
        "brief.c",
        program("char *m = malloc(70 << 20); fill(m, 70); free(m);"),
    );
    course.submit(
        "family.c",
        program("for (int n = 0; n < 3; n++) if (!fork()) { fill(big, 30); _exit(sleep(2)); } while (wait(0) > 0);"),
    );
    course.submit(
        "sharing.c",
        program("fill(big, 40); for (int n = 0; n < 3; n++) if (!fork()) _exit(usleep(99000)); while (wait(0) > 0);"),
    );
    course.submit(
        "refused.cpp",
        "#include <vector>\nint main() { std::vector<char> all(1L << 55); return all[1]; }",
    );
    let document = course.document(&[], 0);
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
fn floods_of_output_and_files_are_cut_short_but_chatter_is_not_counted() {
    let course = Course::new("output_limit = 1\ntime_limit = 10");
    let flood = |open: &str, mib| {
        program(&format!(
            "for (int n = 0; n < {mib}; n++) write({open}, big, 1 << 20);"
        ))
    };
    course
        .submit("output.c", flood("1", 50))
        .submit("chatter.c", flood("2", 20));
    course.submit(
        "files.c",
        flood("creat((char[]){'a' + n % 26, 'a' + n / 26, 0}, 0600)", 300),
    );
    course.submit(
        "nameless.c",
        program("for (int n = 0; n < 300; n++) write(fileno(tmpfile()), big, 1 << 20); sleep(2);"),
    );
    assert_eq!(
        course.verdicts(),
        "chatter=AC files=OLE nameless=OLE output=OLE"
    );
}

#[test]
fn the_output_limit_leaves_room_for_twice_the_answer() {
    let course = Course::new("output_limit = 1");
    course.test("1", "\n", "7\n".repeat(600_000)).submit(
        "ada.c",
        c_main("for (int n = 0; n < 600000; n++) puts(\"7 \");"),
    );
    assert_eq!(course.verdicts(), "ada=AC");
}

#[test]
fn a_compiler_past_its_limit_is_a_compile_error_with_the_reason() {
    let course = Course::new("");
    course.submit(
        "data.c",
        "char data[400 << 20] = {1};\nint main(int count, char **words) { return data[count]; }",
    );
    let document = course.document(&[], 0);
    assert_eq!(verdicts(&document), "data=CE");
    assert_mentions(&document["results"][0]["message"], &["limit"]);
}

#[test]
fn a_crash_is_put_in_words() {
    let course = Course::new("");
    course
        .submit("null.c", c_main("*(volatile int *)0 = 1;"))
        .submit(
            "panic.rs",
            "fn main() {\n    None::<u8>.expect(\"no input\");\n}",
        );
    let document = course.document(&[], 0);
    assert_mentions(
        &by_student(&document)["null"]["tests"][0]["message"],
        &["SIGSEGV", "out of range"],
    );
    assert_mentions(
        &by_student(&document)["panic"]["tests"][0]["message"],
        &["no input", "double.rs line 2"],
    );
}

#[test]
fn our_own_shortage_of_descriptors_or_disk_is_never_the_students_verdict() {
    let course = Course::new("");
    course.submit("ada.c", DOUBLE_C);
    let mut seen = std::collections::BTreeSet::new();
    for limit in (6..26)
        .map(|count| format!("-n {count}"))
        .chain(["-f 0".into(), "-f 8".into()])
    {
        let _ = std::fs::remove_dir_all(course.outside.path().join("cache"));
        let script = format!("ulimit {limit}; exec \"$0\" --format json");
        let output = course
            .command_for("sh")
            .args(["-c", &script, GRADER])
            .output()
            .unwrap();
        let verdict = serde_json::from_slice(&output.stdout)
            .map_or(String::new(), |document| verdicts(&document));
        let ending = (output.status.code(), verdict.as_str());
        assert!(
            [(Some(0), "ada=AC"), (Some(3), "ada=JE"), (Some(2), "")].contains(&ending),
            "{limit}: {output:?}"
        );
        seen.insert(verdict);
    }
    assert!(
        seen.contains("ada=JE") && seen.contains("ada=AC"),
        "{seen:?}"
    );
}

#[test]
fn a_stack_limit_of_our_own_is_lifted_or_else_is_our_fault() {
    let course = Course::new("");
    course
        .submit("deep.c", program("sink(50000);"))
        .submit("null.c", c_main("*(volatile int *)0 = 1;"));
    for (limit, status, expected) in [("-Ss", 0, "deep=AC null=RE"), ("-s", 3, "deep=JE null=RE")] {
        let script = format!("ulimit {limit} 8192; exec \"$0\" --no-cache --format json");
        assert_eq!(
            verdicts(
                &run(
                    course.command_for("sh").args(["-c", &script, GRADER]),
                    status
                )
                .json()
            ),
            expected
        );
    }
}
