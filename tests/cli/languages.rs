//! Each language builds and runs in the sandbox, and `grader.toml` changes and adds languages.

use std::os::unix::fs::PermissionsExt;

use crate::course::*;
use crate::kernel::Kernel;

/// `right` doubles its input after an `é`, `broken` does not compile, `crash` throws and `hog` fills the memory.
fn works(
    tools: &[&str],
    settings: &str,
    extension: &str,
    [right, broken, crash, hog]: [&str; 4],
    said: &[&str],
) {
    if !has(tools) {
        return;
    }
    let course = Course::new("time_limit = 10\nmemory_limit = 128");
    course
        .test("1", "21\n", "é 42\n")
        .write("grader.toml", settings);
    let sources = [
        ("right", right),
        ("broken", broken),
        ("crash", crash),
        ("hog", hog),
    ];
    let mut expected = Vec::new();
    for ((student, source), verdict) in sources
        .into_iter()
        .zip(["AC", "CE", "RE", "MLE"])
        .filter(|((_, source), _)| !source.is_empty())
    {
        course.submit(
            &format!("{student}.{extension}"),
            format!("\u{feff}{}", source.replace('\n', "\r\n")),
        );
        expected.push(format!("{student}={verdict}"));
    }
    expected.sort();
    let document = run(course.command(&["--format", "json"]).env("LC_ALL", "C"), 0).json();
    assert_eq!(verdicts(&document), expected.join(" "), "{document:#}");
    assert_mentions(
        by_student(&document)
            .get("crash")
            .map_or(
                &serde_json::Value::Null,
                |result| &result["tests"][0]["message"],
            ),
        said,
    );
    assert_eq!(
        document["machines"][0]["toolchains"]
            .as_object()
            .unwrap()
            .len(),
        1
    );
    let elsewhere = run(
        &mut Kernel::NoLandlock.command(&course, false, &["-s", "right", "--format", "json"]),
        0,
    )
    .json();
    assert_eq!(verdicts(&elsewhere), "right=AC", "{elsewhere:#}");
}

const PYTHON: [&str; 4] = [
    "print('é', 2 * int(input()))",
    "def f(:",
    "x = []\nx[1]",
    "x = bytearray(b'x') * (300 << 20)",
];

#[test]
fn python() {
    works(
        &["python3"],
        "",
        "py",
        PYTHON,
        &["IndexError", "double.py line 2"],
    );
}

#[test]
fn a_python_syntax_error_counts_in_an_imported_module_only() {
    if has(&["python3"]) {
        let course = Course::new("");
        for (student, main) in [
            ("imports", "def f():\n    import notes"),
            ("ignores", DOUBLE_PY),
        ] {
            course.write(format!("submissions/{student}/double/main.py"), main);
            course.write(
                format!("submissions/{student}/double/notes.py"),
                "not python (",
            );
        }
        assert_eq!(course.verdicts(), "ignores=AC imports=CE");
    }
}

#[test]
fn pypy() {
    works(
        &["pypy3"],
        "[languages.python]\nrun = 'pypy3 {main}'",
        "py",
        PYTHON,
        &["IndexError"],
    );
}

#[test]
fn cpp() {
    let right = "#include <iostream>\n#include <thread>\nint main() { long n; std::cin >> n; std::thread([&] { n *= 2; }).join(); std::cout << \"é \" << n; }";
    works(
        &["g++"],
        "",
        "cpp",
        [right, "int main(", "int main() { throw 1; }", ""],
        &["SIGABRT", "terminate called"],
    );
}

#[test]
fn rust() {
    let right = "fn main() { let n: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); println!(\"é {}\", 2 * n); }";
    works(&["rustc"], "", "rs", [right, "fn main(", "", ""], &[]);
}

#[test]
fn java() {
    let class = |body| {
        format!(
            "package week.one;\npublic class Twice {{ public static void main(String[] a) {{\n{body} }} }}"
        )
    };
    // It makes garbage many times the memory limit, and keeps over half of the limit alive.
    let right = class(
        "var kept = new byte[70 << 20]; for (int n = 0; n < 3000; n++) kept[n] = (byte) new long[30000].hashCode();\
         System.out.println(\"é \" + 2 * new java.util.Scanner(System.in).nextInt());",
    );
    let sources = [
        right,
        class("oops"),
        class("a[5].length();"),
        class("var all = new long[40 << 20];"),
    ];
    works(
        &["javac"],
        "",
        "java",
        sources.each_ref().map(String::as_str),
        &["ArrayIndexOutOfBounds", "double.java line 3"],
    );
}

#[test]
fn javascript() {
    let right = "const deep = n => n && 1 + deep(n - 1);\nconsole.log('é', 2 * require('fs').readFileSync('/dev/stdin', 'utf8') + deep(1e5) - 1e5)";
    let hog =
        "const all = [];\nfor (let n = 0; n < 50; n++) all.push(new Array(1e6).fill(n + 0.5))";
    works(
        &["node"],
        "",
        "js",
        [right, "let (", "\nnull.x", hog],
        &["TypeError", "double.js line 2"],
    );
}

#[test]
fn go() {
    let right = "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(\"é\", 2*n) }";
    works(
        &["go"],
        "",
        "go",
        [
            right,
            "package main\nfunc",
            "package main\nfunc main() { panic(\"boom\") }",
            "",
        ],
        &["boom", "double.go line 2"],
    );
}

#[test]
fn kotlin() {
    works(
        &["kotlinc"],
        "",
        "kt",
        [
            "package one\nfun main() { println(\"é \" + 2 * readLine()!!.toInt()) }",
            "",
            "",
            "",
        ],
        &[],
    );
}

#[test]
fn csharp() {
    let class = |body| format!("using System;\nclass Twice {{ static void Main() {{ {body} }} }}");
    let sources = [
        class("Console.WriteLine(\"é \" + 2 * int.Parse(Console.ReadLine()));"),
        class("oops"),
        class("throw new FormatException(\"boom\");"),
        class(
            "var all = new byte[300 << 20]; for (int n = 0; n < all.Length; n += 4096) all[n] = 1;",
        ),
    ];
    works(
        &["mcs", "mono"],
        "",
        "cs",
        sources.each_ref().map(String::as_str),
        &["FormatException: boom"],
    );
}

#[test]
fn a_folder_is_built_from_its_entry_point_without_its_rivals() {
    let course = Course::new("");
    course.write(
        "submissions/ada/double/solve.c",
        c_main("#include \"lib/twice.h\"\n#include \"part.c\"\nMAIN printf(\"%d\", twice(PART));"),
    );
    course
        .write("submissions/ada/double/lib/twice.h", "int twice(int);")
        .write("submissions/ada/double/part.c", "int PART = 21;");
    course.write(
        "submissions/ada/double/lib/twice.c",
        "// for int main()\nint twice(int n) { return 2 * n; }",
    );
    course
        .write("submissions/bo/double/main.c", DOUBLE_C)
        .write("submissions/bo/double/old.c", c_main(""));
    course.submit("cy.C", c_main("int class = 42; printf(\"%d\", class);"));
    course.write(
        "submissions/dee/double",
        "#!/bin/sh\r\nread n; echo $((2 * n))\r\n",
    );
    assert_eq!(course.verdicts(), "ada=AC bo=AC cy=AC dee=AC");
}

#[test]
fn a_new_language_has_its_own_command_and_time() {
    let course = Course::new("time_limit = 0.1");
    course.write(
        "grader.toml",
        "[languages.shell]\nextensions = ['sh']\nrun = 'sh'\ntime_multiplier = 10",
    );
    course.submit("ada.sh", "sleep 1.5; echo 42");
    let document = course.document(&[], 0);
    assert_eq!(
        (
            verdicts(&document).as_str(),
            &document["results"][0]["language"]
        ),
        ("ada=AC", &"shell".into())
    );
}

#[test]
fn commands_may_be_written_as_in_a_shell() {
    let course = Course::new("");
    course.submit("ada.c", DOUBLE_C).write(
        "grader.toml",
        "[languages.c]\ncompile = 'gcc -O0'\nrun = './a.out'",
    );
    assert_eq!(course.verdicts(), "ada=AC");
}

#[test]
fn a_missing_or_broken_compiler_is_a_judge_error_and_stops_nobody_else() {
    let course = Course::new("");
    course
        .submit("ada.cpp", DOUBLE_C)
        .submit("bo.c", DOUBLE_C)
        .write("tools/cc", "#!/bin/sh\necho licence expired; exit 1");
    std::fs::set_permissions(
        course.root.join("tools/cc"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    for (compiler, words) in [
        ("no-such-g++", ["no-such-g++", "install"]),
        ("tools/cc", ["licence expired", "grader doctor"]),
    ] {
        course.write(
            "grader.toml",
            format!("[languages.cpp]\ncompile = '{compiler}'"),
        );
        let document = course.document(&[], 3);
        assert_eq!(
            (
                verdicts(&document).as_str(),
                &document["results"][0]["score"]
            ),
            ("ada=JE bo=AC", &serde_json::Value::Null)
        );
        assert_mentions(&document["results"][0]["message"], &words);
    }
}
