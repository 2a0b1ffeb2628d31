//! The sources of small programs. Most tests use the problem `double`, which is to double a number.

pub const DOUBLE_C: &str = r#"#include <stdio.h>
int main(void) { long n; scanf("%ld", &n); printf("%ld\n", 2 * n); }
"#;
pub const DOUBLE_PY: &str = "print(2 * int(input()))\n";
pub const DOUBLE_SH: &str = "#!/bin/sh\nread n; echo $((2 * n))\n";

const C_HEADERS: &str = "errno fcntl pthread signal stdio stdlib string time unistd sys/file \
    sys/mman sys/prctl sys/resource sys/socket sys/stat sys/syscall sys/wait";

/// Returns a C program with the usual headers and this body of `main`. If `body` has the marker
/// `MAIN`, the text before the marker is placed before `main`.
pub fn c_main(body: &str) -> String {
    let include = |name| format!("#include <{name}.h>\n");
    let includes: String = C_HEADERS.split_whitespace().map(include).collect();
    let (before, body) = body.split_once("MAIN").unwrap_or(("", body));
    format!("#define _GNU_SOURCE\n{includes}{before}\nint main(void) {{ {body}\nreturn 0; }}\n")
}

/// C functions that use a given amount of CPU time, memory or stack.
const RESOURCE_HELPERS: &str = "
static void spin(double seconds) {
    struct timespec now;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while (now.tv_sec + now.tv_nsec / 1e9 < seconds);
}
static void *spin_thread(void *unused) { spin(0.15); return unused; }
static void fill(volatile char *memory, long mib) {
    for (long i = 0; i < mib << 20; i += 4096) memory[i] = 1;
}
static int recurse(int depth) {
    volatile char frame[999] = {0};
    return depth ? recurse(depth - 1) + frame[0] : 0;
}
static char big[300 << 20];
MAIN";

/// Returns a C program that runs `body` and prints the right answer. It ends within 20 seconds.
pub fn c_using_resources(body: &str) -> String {
    c_main(&format!(
        "{RESOURCE_HELPERS} alarm(20); {body} puts(\"42\");"
    ))
}
