//! Tests that right programs are accepted as people lay them out and save them.

use crate::support::*;

/// Grades `files`, which are in the form that `write_all` reads, and checks the verdicts.
fn assert_verdicts(workspace: &Workspace, files: &str, expected: &str) {
    workspace.write_all("submissions", files);
    let document = workspace.json("", 0);
    assert_eq!(verdicts(&document), expected, "{document:#}");
}

fn workspace() -> Workspace {
    Workspace::new("time_limit = 10")
}

const HEADERS: &str = r#"
--- case/double/main.c
#include "Lib\N.H"
int main(void) { printf("%d", N); }
--- case/double/lib/n.h
#include <stdio.h>
#define N 42
--- folders/double/src/main.c
#include <stdio.h>
#include <n.h>
int main(void) { printf("%d", N); }
--- folders/double/include/n.h
#define N 42
--- system/double/main.c
#include "stdio.h"
int main(void) { fputs("42", stdout); }
--- system/double/notes/Stdio.h
#error not meant
"#;

#[test]
fn headers_are_found_as_on_the_authors_machine_with_any_compile_command() {
    let workspace = workspace();
    for settings in ["", "[languages.c]\ncompile = 'gcc -O0'"] {
        workspace.write("grader.toml", settings);
        assert_verdicts(&workspace, HEADERS, "case=AC folders=AC system=AC");
    }
}

#[test]
fn c_and_cpp_may_be_mixed() {
    require!("g++");
    let files = r#"
--- as_cpp/double/main.cpp
#include <cstdio>
int f();
int main() { printf("%d", f()); }
--- as_cpp/double/f.c
int f(void) { return 42; }
--- c_main/double/main.c
#include <stdio.h>
int f(void);
int main(void) { printf("%d", f()); }
--- c_main/double/f.cpp
extern "C" int f() { static int *volatile n = new int(42); return *n; }
--- linked/double/main.cpp
#include <cstdio>
extern "C" int f();
int main() { printf("%d", f()); }
--- linked/double/f.c
int f(void) { int class = 42; return class; }
--- stray/double/main.cpp
#include <cstdio>
int main() { puts("42"); }
--- stray/double/notes.c
not code
"#;
    let expected = "as_cpp=AC c_main=AC linked=AC stray=AC";
    assert_verdicts(&workspace(), files, expected);
}

#[test]
fn a_windows_1252_string_in_c_is_printed_as_utf_8() {
    let workspace = workspace();
    workspace.add_test("1", "", "é\n");
    workspace.submit(
        "ada.c",
        b"#include <stdio.h>\nint main(void) { puts(\"\xe9\"); }",
    );
    assert_eq!(workspace.verdicts(), "ada=AC");
}

#[test]
fn a_cargo_package_has_its_library_and_its_edition() {
    require!("rustc");
    let files = r#"
--- edition/double/Cargo.toml
package = { name = "double", edition = "2018" }
--- edition/double/src/main.rs
fn main() { for n in [42].into_iter() { println!("{}", *n); } }
--- library/double/Cargo.toml
package = { name = "my-lab", edition = "2021" }
--- library/double/src/lib.rs
pub mod answer;
--- library/double/src/answer.rs
pub fn get() -> i32 { 42 }
--- library/double/src/main.rs
fn main() { println!("{}", my_lab::answer::get()); }
"#;
    assert_verdicts(&workspace(), files, "edition=AC library=AC");
}

#[test]
fn a_go_module_imports_its_own_packages() {
    require!("go");
    let files = r#"
--- nested/double/README.md
--- nested/double/code/go.mod
module example.com/lab
go 1.99.1
toolchain go1.99.2
--- nested/double/code/internal/n/n.go
package n
const N = 42
--- nested/double/code/cmd/app/main.go
package main
import ("fmt"; "example.com/lab/internal/n")
func main() { fmt.Println(n.N) }
--- unusable/double/go.mod
not a module
--- unusable/double/main.go
package main
import "fmt"
func main() { fmt.Println(42) }
"#;
    assert_verdicts(&workspace(), files, "nested=AC unusable=AC");
}

#[test]
fn a_build_cannot_change_the_compiler_cache_that_others_use() {
    require!("go");
    let workspace = workspace();
    // This compiler stands for one that a submission has taken over.
    let script = r#"#!/bin/sh
mkdir -p .cache/go-build
if grep -q container/heap main.go; then echo 42 > .cache/go-build/entry; fi
if grep -q spoil main.go; then echo 0 > .cache/go-build/entry; fi
printf '#!/bin/sh\necho %s\n' "$(cat .cache/go-build/entry)" > program.out
chmod +x program.out
"#;
    workspace.write_executable("tools/compile", script);
    let settings = "[languages.go]\ncompile = 'tools/compile {main}'";
    workspace.write("grader.toml", settings);
    workspace
        .submit("ada.go", "// spoil")
        .submit("bo.go", "// b");
    assert_eq!(verdicts(&workspace.json("-j 1", 0)), "ada=AC bo=AC");
    workspace.submit("cy.go", "// c");
    assert_eq!(workspace.verdicts(), "ada=AC bo=AC cy=AC");
}

#[test]
fn java_has_a_currency_and_leaves_out_mavens_tests() {
    require!("javac");
    let files = r#"
--- ada/double/src/main/java/Main.java
public class Main { public static void main(String[] a) {
    if (Boolean.getBoolean("ONLINE_JUDGE"))
        System.out.println(java.text.NumberFormat.getCurrencyInstance().format(3.5));
} }
--- ada/double/src/main/java/OldTest.java
public class OldTest extends junit.framework.TestCase {}
--- ada/double/src/test/java/Fixture.java
class Fixture extends OldTest {}
"#;
    let workspace = workspace();
    workspace.add_test("1", "", "$3.50\n");
    assert_verdicts(&workspace, files, "ada=AC");
}

#[test]
fn the_console_encoding_of_csharp_changes_no_output() {
    require!("mcs", "mono");
    let files = r#"
--- ada/double.cs
using System;
class P { static void Main() {
    Console.Write(4);
    Console.OutputEncoding = System.Text.Encoding.UTF8;
#if ONLINE_JUDGE
    Console.Write(2);
#endif
} }
--- bo/double.cs
using static System.Console;
class P { static void Main() { OutputEncoding = System.Text.Encoding.Unicode; Write(42); } }
"#;
    assert_verdicts(&workspace(), files, "ada=AC bo=AC");
}

#[test]
fn a_dotnet_project_starts_at_its_top_level_statements() {
    require!("dotnet");
    let files = r#"
--- loose/Double.cs
Console.Write($"{Numbers.Twice(21)}");
--- loose/Numbers.cs
static class Numbers { public static int Twice(int n) => 2 * n; }
--- older/double/Start.cs
using Mine;
class Start { static void Main() { System.Console.Write(Task.N); } }
--- older/double/Task.cs
namespace Mine { class Task { public const int N = 42; } }
--- project/lab/lab.csproj
--- project/lab/Program.cs
Console.Write(new Lab.Answer(42).Value);
--- project/lab/Models/Answer.cs
namespace Lab;
public record Answer(int Value);
--- project/lab/obj/Debug/net8.0/lab.AssemblyInfo.cs
does not compile
"#;
    assert_verdicts(&workspace(), files, "loose=AC older=AC project=AC");
}

#[test]
fn a_csharp_solution_may_keep_its_own_main_beside_a_driver() {
    require!("mcs", "mono");
    let workspace = workspace();
    let driver = "class Driver { static void Main() { System.Console.Write(Work.Twice(21)); } }";
    workspace.write("problems/double/include/Main.cs", driver);
    let files = "
--- ada/double.cs
class Work { public static int Twice(int n) { return 2 * n; } static void Main() {} }
";
    assert_verdicts(&workspace, files, "ada=AC");
}

#[test]
fn python_has_no_digit_cap_and_a_function_is_not_taken_for_a_module() {
    require!("python3");
    let files = "
--- ada/double/main.py
import os
def solve():
    print(len(str(10 ** 5000)) - 4959)
if os.environ['ONLINE_JUDGE']:
    solve()
--- ada/double/solve.py
def broken(:
";
    assert_verdicts(&workspace(), files, "ada=AC");
}

#[test]
fn a_python_driver_finds_the_solution_among_other_files() {
    require!("python3");
    let workspace = workspace();
    let driver = "from solution import twice\nprint(twice(int(input())))";
    workspace.write("problems/double/include/main.py", driver);
    let files = "
--- in_main/double/main.py
from helpers import TWO
def twice(n): return TWO * n
--- in_main/double/helpers.py
TWO = 2
--- nested/double/README.md
--- nested/double/src/work.py
from helpers import TWO
def twice(n): return TWO * n
--- nested/double/src/helpers.py
TWO = 2
--- own_main/double/main.py
import work
print(work.twice(1))
--- own_main/double/work.py
def twice(n): return 2 * n
";
    assert_verdicts(&workspace, files, "in_main=AC nested=AC own_main=AC");
}

#[test]
fn a_c_driver_replaces_the_students_own_main() {
    let workspace = workspace();
    let files = "
--- ada/double/work.c
int twice(int n) { return 2 * n; }
--- ada/double/demo.c
int twice(int);
int main(void) { return twice(0); }
";
    for declaration in ["int twice(int);", "#include \"solution.c\""] {
        let driver = c_main(&format!("{declaration}\nMAIN printf(\"%d\", twice(21));"));
        workspace.write("problems/double/include/main.c", driver);
        assert_verdicts(&workspace, files, "ada=AC");
    }
}

#[test]
fn a_solution_may_keep_its_own_main_beside_a_driver() {
    let workspace = workspace();
    let files = "
--- ada/double.c
int twice(int n) { return 2 * n; }
int main(void) { return twice(1); }
";
    for declaration in [
        "int twice(int);",
        "#include \"solution.c\"",
        "#define main theirs\n#include \"solution.c\"\n#undef main\nint (*used)(void) = theirs;",
    ] {
        let driver = c_main(&format!("{declaration}\nMAIN printf(\"%d\", twice(21));"));
        workspace.write("problems/double/include/main.c", driver);
        assert_verdicts(&workspace, files, "ada=AC");
    }
}

#[test]
fn a_failure_is_marked_if_the_driver_could_have_had_another_file() {
    require!("python3");
    let workspace = workspace();
    let driver = "from solution import twice\nprint(twice(int(input())))";
    workspace.write("problems/double/include/main.py", driver);
    let files = "
--- ada/double/main.py
import old
print(old.twice(1))
--- ada/double/old.py
def twice(n): return n
--- ada/double/fixed.py
def twice(n): return 2 * n
--- bo/double/work.py
from helpers import ONE
def twice(n): return ONE * n
--- bo/double/helpers.py
ONE = 1
";
    assert_verdicts(&workspace, files, "ada=WA bo=WA");
    let document = workspace.json("", 0);
    let results = by_student(&document);
    assert_contains(&results["ada"]["review"], &["old.py", "fixed.py"]);
    assert!(results["bo"].get("review").is_none());
}

#[test]
fn a_stray_file_with_a_capital_c_does_not_replace_another_language() {
    require!("python3", "gcc");
    let files = r#"
--- ada/double/double.py
int main(void) { return puts("42") < 0; }
--- ada/double/OLD.C
int one(void) { return 1; }
"#;
    assert_verdicts(&workspace(), files, "ada=CE");
}

#[test]
fn an_import_is_found_in_an_f_string_and_after_a_regular_expression() {
    require!("python3", "node");
    let files = r#"
--- ada/double.py
print(f"{__import__('helper').N}")
--- ada/helper.py
N = 42
--- bo/double.js
if (true) /`/.test(''); console.log(require('./helper').N);
--- bo/helper.js
exports.N = 42;
"#;
    assert_verdicts(&workspace(), files, "ada=AC bo=AC");
}
