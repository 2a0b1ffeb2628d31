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
