"""Compares the grader's speed with that of the simplest program or script that does the same work."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import Command, Cost, measure_interleaved, measure_once
from workspace import ADD_CPP, ADD_STDIO, Workspace

# Prints 10 million numbers with DIGITS digits after the point, of which each but the first six is a 4.
NUMBERS_C = """#include <stdio.h>
#include <string.h>
int main(void) {
    enum { WIDTH = 5 + DIGITS + 1 };
    static char block[1000 * WIDTH + 1];
    for (int line = 0; line < 1000; line++)
        sprintf(block + line * WIDTH, "0000.%06d%.*s\\n", line * 997, DIGITS - 6, "444");
    for (int round = 0; round < 10000; round++) {
        char digits[5];
        sprintf(digits, "%d", 1000 + round % 9000);
        for (int line = 0; line < 1000; line++) memcpy(block + line * WIDTH, digits, 4);
        fwrite(block, WIDTH, 1000, stdout);
    }
}
"""
# Prints 20 million nine-digit lines, each of which ends with the string END.
LARGE_OUTPUT_C = """#include <stdio.h>
#include <string.h>
int main(void) {
    static char block[1000 * sizeof("123456789" END)];
    size_t width = strlen("123456789" END);
    for (int line = 0; line < 1000; line++) sprintf(block + line * width, "123456%03d" END, line);
    for (int round = 100000; round < 120000; round++) {
        char digits[7];
        sprintf(digits, "%d", round);
        for (int line = 0; line < 1000; line++) memcpy(block + line * width, digits, 6);
        fwrite(block, width, 1000, stdout);
    }
}
"""
STATEMENTS = ["a = {} + {} * {}", "if {} < {}: b = {}", "for i in range({}, {}): a -= {}", "print({}, {} // {})"]
TERMS = ["a", "7", "b[a]", "len(b)", "(a - 1)", "max(a, b)", "b[-1]", "abs(a % 3)", "[a, b]", "not a"]


def spawn(workspace: Workspace) -> Iterator[str]:
    inputs = workspace.add_tests(2000)
    program = workspace.compile(ADD_CPP, "submissions/ada/add")
    loop = workspace.compile(Path(__file__).with_name("spawn_loop.c").read_text(), "spawn_loop", "c")
    commands = [workspace.grade("-j", "1", "--no-cache"), Command([loop, program, *inputs], workspace.root)]
    cost, bare = measure_interleaved(commands, rounds=5)
    yield f"2,000 tiny tests | {cost} | vfork, exec and wait {bare} | {cost.seconds / bare.seconds:.2f}× the time"


def against_cmp(workspace: Workspace, source: str, exact_source: str) -> tuple[Cost, str]:
    """Returns the cost of grading the C program `source`, and the table's last two cells."""
    workspace.write("problems/add/tests/1.in", "\n")
    workspace.compile(source, "submissions/ada/add", "c")
    workspace.compile(exact_source, "exact", "c")
    measure_once(Command(["sh", "-c", "./exact > problems/add/tests/1.out"], workspace.root))
    piped = Command(["sh", "-c", "./exact | cmp - problems/add/tests/1.out"], workspace.root)
    cost, bare = measure_interleaved([workspace.grade("--no-cache"), piped], rounds=7)
    return cost, f"exact, into cmp {bare} | {cost.seconds / bare.seconds:.2f}× the time"


def large_output(workspace: Workspace) -> Iterator[str]:
    spaced, exact = '#define END " \\n"\n', '#define END "\\n"\n'
    cost, cells = against_cmp(workspace, spaced + LARGE_OUTPUT_C, exact + LARGE_OUTPUT_C)
    yield f"200 MB, a space after each line | {cost}, {cost.peak_mib:.0f} MiB | {cells}"


def tolerance(workspace: Workspace) -> Iterator[str]:
    workspace.write("problems/add/problem.toml", "float_tolerance = 1e-6\n")
    cost, cells = against_cmp(workspace, "#define DIGITS 9\n" + NUMBERS_C, "#define DIGITS 6\n" + NUMBERS_C)
    yield f"10 million numbers within a tolerance | {cost} | {cells}"


def scale(workspace: Workspace) -> Iterator[str]:
    workspace.add_tests(100)
    program = workspace.compile(ADD_STDIO, "add")
    for size in (100, 1000):
        for number in range(size):
            copy = workspace.write(f"class{size}/s{number}/add", "")
            shutil.copy(program, copy)
            # Each binary must differ, or the students would share cached results.
            with copy.open("a") as binary:
                binary.write(str(number))
    commands = [workspace.grade(f"class{size}") for size in (100, 1000)]
    for command in commands:
        command.prepare = workspace.clear_cache
    before, large, after = measure_interleaved([*commands, commands[0]], rounds=1, warm_up=False)
    small = (before.seconds + after.seconds) / 2
    ratio = f"{large.seconds / small:.1f}× the time"
    yield f"1,000 students × 100 tests | {large}, {large.peak_mib:.0f} MiB | 100 students {small:.3g} s | {ratio}"


def similarity(workspace: Workspace) -> Iterator[str]:
    workspace.add_tests(1)
    rng = random.Random(1)
    for number in range(1000):
        lines = [rng.choice(STATEMENTS).format(*(rng.choice(TERMS) for _ in range(3))) for _ in range(100)]
        workspace.write(f"submissions/s{number}/add.py", "\n".join(lines))
    (cost,) = measure_interleaved([workspace.command("similarity", "--format", "json")], rounds=3)
    yield f"similarity of 1,000 programs of 100 statements | {cost} | |"
