//! Tests that each language builds and runs in the sandbox, and that `grader.toml` can change and
//! add languages.

use crate::support::kernel::{Kernel, User};
use crate::support::*;

/// The programs with which one language is tested. An empty one is left out.
#[derive(Default)]
struct Samples<'a> {
    extension: &'a str,
    /// The contents of `grader.toml`.
    settings: &'a str,
    /// Prints `é` and then twice its input.
    correct: &'a str,
    syntax_error: &'a str,
    crash: &'a str,
    /// Phrases that the message about `crash` must contain.
    crash_message: &'a [&'a str],
    out_of_memory: &'a str,
}

/// Grades the samples, saved with a BOM and CRLF as on Windows, and checks their verdicts.
fn assert_language_works(samples: Samples) {
    let workspace = Workspace::new("time_limit = 10\nmemory_limit = 128");
    workspace.add_test("1", "21\n", "é 42\n");
    workspace.write("grader.toml", samples.settings);
    let mut expected = Vec::new();
    for (student, source, verdict) in [
        ("broken", samples.syntax_error, "CE"),
        ("crash", samples.crash, "RE"),
        ("hog", samples.out_of_memory, "MLE"),
        ("right", samples.correct, "AC"),
    ] {
        if !source.is_empty() {
            let source = format!("\u{feff}{}", source.replace('\n', "\r\n"));
            workspace.submit(&format!("{student}.{}", samples.extension), source);
            expected.push(format!("{student}={verdict}"));
        }
    }
    let document = run(workspace.command("--format json").env("LC_ALL", "C"), 0).json();
    assert_eq!(verdicts(&document), expected.join(" "), "{document:#}");
    if !samples.crash_message.is_empty() {
        let message = &by_student(&document)["crash"]["tests"][0]["message"];
        assert_contains(message, samples.crash_message);
    }
    let toolchains = document["machines"][0]["toolchains"].as_object().unwrap();
    assert_eq!(toolchains.len(), 1);
    let in_namespaces = Kernel::NoLandlock.json(&workspace, User::Current, "-s right");
    assert_eq!(verdicts(&in_namespaces), "right=AC", "{in_namespaces:#}");
}

const PYTHON: Samples = Samples {
    extension: "py",
    settings: "",
    correct: "print('é', 2 * int(input()))",
    syntax_error: "def f(:",
    crash: "x = []\nx[1]",
    crash_message: &["IndexError", "double.py line 2"],
    out_of_memory: "x = bytearray(b'x') * (300 << 20)",
};

#[test]
fn python_works() {
    require!("python3");
    assert_language_works(PYTHON);
}

#[test]
fn a_python_syntax_error_counts_in_an_imported_module_only() {
    require!("python3");
    let workspace = Workspace::new("");
    for (student, main) in [
        ("imports", "def f():\n    import notes"),
        ("ignores", DOUBLE_PY),
    ] {
        let folder = format!("submissions/{student}/double");
        workspace.write(format!("{folder}/main.py"), main);
        workspace.write(format!("{folder}/notes.py"), "not python (");
    }
    assert_eq!(workspace.verdicts(), "ignores=AC imports=CE");
}

#[test]
fn pypy_works() {
    require!("pypy3");
    assert_language_works(Samples {
        settings: "[languages.python]\nrun = 'pypy3 {main}'",
        crash_message: &["IndexError"],
        ..PYTHON
    });
}

#[test]
fn cpp_works() {
    require!("g++");
    assert_language_works(Samples {
        extension: "cpp",
        correct: "#include <iostream>\n#include <thread>\nint main() { long n; std::cin >> n; \
                  std::thread([&] { n *= 2; }).join(); std::cout << \"é \" << n; }",
        syntax_error: "int main(",
        crash: "int main() { throw 1; }",
        crash_message: &["SIGABRT", "terminate called"],
        ..Samples::default()
    });
}

#[test]
fn rust_works() {
    require!("rustc");
    assert_language_works(Samples {
        extension: "rs",
        correct: "fn main() { let n: u64 = std::io::read_to_string(std::io::stdin()).unwrap()\
                  .trim().parse().unwrap(); println!(\"é {}\", 2 * n); }",
        syntax_error: "fn main(",
        ..Samples::default()
    });
}

#[test]
fn java_works() {
    require!("javac");
    let class = |body| {
        format!(
            "package week.one;\n\
             public class Twice {{ public static void main(String[] a) {{\n{body} }} }}"
        )
    };
    assert_language_works(Samples {
        extension: "java",
        settings: "",
        // It makes garbage many times the memory limit, and keeps over half of the limit alive.
        correct: &class(
            "var kept = new byte[70 << 20]; \
             for (int n = 0; n < 3000; n++) kept[n] = (byte) new long[30000].hashCode();\
             System.out.println(\"é \" + 2 * new java.util.Scanner(System.in).nextInt());",
        ),
        syntax_error: &class("oops"),
        crash: &class("a[5].length();"),
        crash_message: &["ArrayIndexOutOfBounds", "double.java line 3"],
        out_of_memory: &class("var all = new long[40 << 20];"),
    });
}

#[test]
fn javascript_works() {
    require!("node");
    assert_language_works(Samples {
        extension: "js",
        settings: "",
        correct: "const deep = n => n && 1 + deep(n - 1);\nconsole.log('é', \
                  2 * require('fs').readFileSync('/dev/stdin', 'utf8') + deep(1e5) - 1e5)",
        syntax_error: "let (",
        crash: "\nnull.x",
        crash_message: &["TypeError", "double.js line 2"],
        out_of_memory: "const all = [];\n\
                        for (let n = 0; n < 50; n++) all.push(new Array(1e6).fill(n + 0.5))",
    });
}

#[test]
fn go_works() {
    require!("go");
    assert_language_works(Samples {
        extension: "go",
        correct: "package main\nimport \"fmt\"\n\
                  func main() { var n int; fmt.Scan(&n); fmt.Println(\"é\", 2*n) }",
        syntax_error: "package main\nfunc",
        crash: "package main\nfunc main() { panic(\"boom\") }",
        crash_message: &["boom", "double.go line 2"],
        ..Samples::default()
    });
}

#[test]
fn kotlin_works() {
    require!("kotlinc");
    assert_language_works(Samples {
        extension: "kt",
        correct: "package one\nfun main() { println(\"é \" + 2 * readLine()!!.toInt()) }",
        ..Samples::default()
    });
}

#[test]
fn csharp_works_on_dotnet() {
    require!("dotnet");
    assert_language_works(Samples {
        extension: "cs",
        settings: "languages.csharp.time_multiplier = 2",
        correct: "string? line = Console.ReadLine();\n\
                  Console.OutputEncoding = System.Text.Encoding.Unicode;\n\
                  int Depth(int n) => n switch { 0 => 0, _ => 1 + Depth(n - 1) };\n\
                  for (int n = 0; n < 500; n++) Array.Fill(new byte[n % 2 << 20 | 80_000], (byte)1);\n\
                  var culture = new System.Globalization.CultureInfo(\"en-US\");\n\
                  Console.WriteLine($\"é {int.Parse(line!, culture) * Depth(400_000) / 200_000}\");",
        syntax_error: "oops",
        crash: "\nthrow new FormatException(\"boom\");",
        crash_message: &["System.FormatException: boom", "double.cs line 2"],
        out_of_memory: "var all = new List<int[]>();\nwhile (all.Count < 100_000) all.Add(new int[1000]);",
    });
}

#[test]
fn csharp_works_on_mono() {
    require!("mcs", "mono");
    let class = |body| format!("using System;\nclass Twice {{ static void Main() {{ {body} }} }}");
    assert_language_works(Samples {
        extension: "cs",
        settings: "languages.csharp.run = 'mono {folder}/program.exe'",
        correct: &class("Console.WriteLine(\"é \" + 2 * int.Parse(Console.ReadLine()));"),
        syntax_error: &class("oops"),
        crash: &class("throw new FormatException(\"boom\");"),
        crash_message: &["FormatException: boom"],
        out_of_memory: &class(
            "var all = new byte[300 << 20]; for (int n = 0; n < all.Length; n += 4096) all[n] = 1;",
        ),
    });
}

#[test]
fn csharp_falls_back_to_mono_where_dotnet_has_no_recent_sdk() {
    require!("mcs", "mono");
    let workspace = Workspace::new("time_limit = 10");
    let old = "class P { static void Main() { System.Console.Write(42); } }";
    workspace
        .write_executable("bin/dotnet", "#!/bin/sh\necho '3.1.426 [/absent/sdk]'\n")
        .submit("ada.cs", old)
        .submit("bo.cs", "Console.Write(42);");
    let mut command = workspace.command("--format json");
    command.env("PATH", search_path_with(&workspace.path("bin")));
    let document = run(&mut command, 0).json();
    assert_eq!(verdicts(&document), "ada=AC bo=CE");
    assert_contains(&document["warnings"], &["Mono", "install the .NET SDK"]);
}

#[test]
fn a_folder_is_built_from_its_entry_point_without_its_other_main_files() {
    let workspace = Workspace::new("");
    workspace.write(
        "submissions/ada/double/solve.c",
        c_main("#include \"lib/twice.h\"\n#include \"part.c\"\nMAIN printf(\"%d\", twice(PART));"),
    );
    workspace
        .write("submissions/ada/double/lib/twice.h", "int twice(int);")
        .write("submissions/ada/double/part.c", "int PART = 21;");
    workspace.write(
        "submissions/ada/double/lib/twice.c",
        "// for int main()\nint twice(int n) { return 2 * n; }",
    );
    workspace
        .write("submissions/bo/double/main.c", DOUBLE_C)
        .write("submissions/bo/double/old.c", c_main(""));
    workspace.submit("cy.C", c_main("int class = 42; printf(\"%d\", class);"));
    workspace.write(
        "submissions/dee/double",
        "#!/bin/sh\r\nread n; echo $((2 * n))\r\n",
    );
    assert_eq!(workspace.verdicts(), "ada=AC bo=AC cy=AC dee=AC");
}

#[test]
fn a_new_language_has_its_own_command_and_time() {
    let workspace = Workspace::new("time_limit = 0.1");
    workspace.write(
        "grader.toml",
        "[languages.shell]\nextensions = ['sh']\nrun = 'sh'\ntime_multiplier = 10",
    );
    workspace.submit("ada.sh", "sleep 1.5; echo 42");
    let document = workspace.json("", 0);
    assert_eq!(verdicts(&document), "ada=AC");
    assert_eq!(document["results"][0]["language"], "shell");
}

#[test]
fn commands_may_be_written_as_in_a_shell() {
    let workspace = Workspace::new("");
    workspace.submit("ada.c", DOUBLE_C).write(
        "grader.toml",
        "[languages.c]\ncompile = 'gcc -O0'\nrun = './a.out'",
    );
    assert_eq!(workspace.verdicts(), "ada=AC");
}

#[test]
fn a_missing_or_broken_compiler_is_a_judge_error_and_stops_nobody_else() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.cpp", DOUBLE_C)
        .submit("bo.c", DOUBLE_C)
        .write_executable("tools/cc", "#!/bin/sh\necho licence expired; exit 1");

    for (compiler, words) in [
        ("no-such-g++", ["no-such-g++", "install"]),
        ("tools/cc", ["licence expired", "grader doctor"]),
    ] {
        workspace.write(
            "grader.toml",
            format!("[languages.cpp]\ncompile = '{compiler}'"),
        );
        let document = workspace.json("", 3);
        assert_eq!(verdicts(&document), "ada=JE bo=AC");
        assert_eq!(document["results"][0]["score"], serde_json::Value::Null);
        assert_contains(&document["results"][0]["message"], &words);
    }
}
