//! Tests of `ignore_prompts`.

use crate::support::*;

fn adding() -> Workspace {
    let workspace = Workspace::new("ignore_prompts = true\ntime_limit = 5");
    workspace.add_test("1", "40\n2\n", "42\n");
    workspace
}

#[test]
fn prompts_are_dropped_in_every_language() {
    require!(
        "gcc", "g++", "python3", "javac", "node", "go", "rustc", "dotnet"
    );
    let workspace = adding();
    let programs = "
--- c/double.c
#include <stdio.h>
int main(void) { int a, b; printf(\"a: \"); scanf(\"%d\", &a); printf(\"b: \"); scanf(\"%d\", &b); printf(\"%d\\n\", a + b); }
--- cpp/double.cpp
#include <iostream>
int main() { int a, b; std::cout << \"a: \"; std::cin >> a; std::cout << \"b: \"; std::cin >> b; std::cout << a + b; }
--- csharp/double.cs
Console.Write(\"a: \"); int a = int.Parse(Console.ReadLine());
Console.Write(\"b: \"); Console.WriteLine(a + int.Parse(Console.ReadLine()));
Console.Write(\"Press a key\"); Console.ReadKey(true);
--- go/double.go
package main
import \"fmt\"
func main() { var a, b int; fmt.Print(\"a: \"); fmt.Scan(&a); fmt.Print(\"b: \"); fmt.Scan(&b); fmt.Println(a + b) }
--- java/double.java
class M { public static void main(String[] x) { var s = new java.util.Scanner(System.in);
System.out.print(\"a: \"); int a = s.nextInt(); System.out.print(\"b: \"); System.out.println(a + s.nextInt()); } }
--- node/double.js
const lines = require('readline').createInterface({input: process.stdin, output: process.stdout});
lines.question('a: ', a => lines.question('b: ', b => { console.log(+a + +b); lines.close(); }));
--- node-file/double.js
process.stdout.write('numbers: ');
const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split('\\n');
console.log(+a + +b);
--- python/double.py
import sys
print('a: ', end='')
print(int(sys.stdin.readline()) + int(input('b: ')))
--- rust/double.rs
use std::io::*;
fn ask() -> i32 { print!(\"n: \"); stdout().flush().unwrap(); stdin().lines().next().unwrap().unwrap().parse().unwrap() }
fn main() { println!(\"{}\", ask() + ask()); }
--- shell/double
#!/bin/sh
printf 'a: '; read a; printf 'b: '; read b; echo $((a + b))";
    workspace.write_all("submissions", programs);
    let found = workspace.verdicts();
    assert_eq!(found.matches("=AC").count(), 10, "{found}");
}

#[test]
fn waiting_after_the_end_and_pausing_are_no_failures() {
    require!("gcc", "python3");
    let workspace = adding();
    let sum = "n = int(input('a ')) + int(input('b '))";
    workspace
        .submit("enter.py", format!("{sum}\nprint(n)\ninput('Press Enter')"))
        .submit("unfinished.py", format!("{sum}\nprint(n, end='')\ninput()"))
        .submit("all.py", "import sys\nprint(sum(map(int, sys.stdin)))\ninput('Press Enter')")
        .submit("pause.py", format!("import time\ntime.sleep(0.3)\n{sum}\nprint(4, end='')\ntime.sleep(0.3)\nprint(2)"))
        .submit("getchar.c", c_main("int a, b; printf(\"? \"); scanf(\"%d%d\", &a, &b); printf(\"%d\", a + b); getchar(); getchar();"))
        .submit("x-prompt.py", "input('42')\ninput()")
        .submit("x-wrong.py", format!("{sum}\nprint(n + 1)\ninput('Press Enter')"))
        .submit("x-more.py", format!("{sum}\nprint(n + int(input()))"));
    assert_eq!(
        workspace.verdicts(),
        "all=AC enter=AC getchar=AC pause=AC unfinished=AC x-more=RE x-prompt=WA x-wrong=WA"
    );
    assert_contains(
        workspace.grader("show x-wrong double", 0).stdout,
        &["a 40", "b 2", "43"],
    );
}

#[test]
fn a_program_that_polls_its_input_is_served_too() {
    require!("python3");
    let workspace = adding();
    workspace.write(
        "problems/double/problem.toml",
        "ignore_prompts = true\ntime_limit = 0.5",
    );
    let ask = "import os, select\ndef ask():\n print('n? ', end='')\n select.select([0], [], [])\n return int(os.read(0, 99))";
    workspace.submit("ada.py", format!("{ask}\nprint(ask() + ask())"));
    assert_eq!(workspace.verdicts(), "ada=AC");
}

#[test]
fn long_inputs_long_lines_and_buffered_output_arrive_whole() {
    require!("gcc", "python3");
    let workspace = adding();
    let lines: String = (0..100_000).map(|line| format!("{line}\n")).collect();
    workspace.add_test("1", &lines, &lines);
    let long_line = "7\u{4}".repeat(20_000) + "\n";
    workspace.add_test("2", &long_line, &long_line);
    let echo = "for (int c; (c = getchar()) != EOF;) putchar(c);";
    workspace
        .submit("asks.c", c_main(&format!("printf(\"Text: \"); {echo}")))
        .submit(
            "buffers.c",
            c_main(&format!(
                "static char b[4096]; setvbuf(stdout, b, _IOFBF, 4096); {echo}"
            )),
        )
        .submit(
            "reads.py",
            "import sys\nprint(input('Text: ') + '\\n' + sys.stdin.read())",
        );
    assert_eq!(workspace.verdicts(), "asks=AC buffers=AC reads=AC");
}

#[test]
fn the_references_prompts_are_not_stored() {
    require!("python3");
    let workspace = adding();
    workspace.write(
        "problems/double/reference.py",
        "print(int(input('a ')) + int(input('b ')))\ninput('bye')",
    );
    workspace.grader("regen --check", 0);
}

#[test]
fn several_prompts_for_one_line_and_an_unanswered_last_one_are_dropped() {
    require!("gcc");
    let workspace = adding();
    workspace.add_test("1", "40 2\n", "42\n");
    let sum = r#"int a, b; printf("a: "); scanf("%d", &a); printf("b: "); scanf("%d", &b); printf("%d\n", a + b);"#;
    workspace
        .submit("each.c", c_main(sum))
        .submit(
            "key.c",
            c_main(&format!(r#"{sum} printf("Press any key"); getchar();"#)),
        )
        .submit(
            "x-more.c",
            c_main(&format!(r#"{sum} printf("7"); getchar();"#)),
        );
    assert_eq!(workspace.verdicts(), "each=AC key=AC x-more=WA");
}

#[test]
fn output_between_reads_is_kept_for_a_student_and_for_the_reference() {
    require!("python3");
    let workspace = Workspace::empty();
    let streams = "for _ in range(int(input('n: '))): print(2 * int(input()), end=' ')";
    workspace
        .write("problems/double/problem.toml", "ignore_prompts = true")
        .write("problems/double/reference.py", streams)
        .write("problems/double/tests/1.in", "3\n1\n2\n3\n")
        .submit(
            "once.py",
            "print(*[2 * int(input('x: ')) for _ in range(int(input()))])",
        )
        .submit("streams.py", streams)
        .submit(
            "x-last.py",
            "print([2 * int(input()) for _ in range(int(input()))][-1])",
        );
    assert_eq!(workspace.verdicts(), "once=AC streams=AC x-last=WA");
}
