"""Measures how accurately the grader times programs and enforces the time limit on a busy machine."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import measure_once
from workspace import Workspace

# A fixed amount of work, so that load can slow it as it would a real solution.
WORK_C = """#include <stdio.h>
int main(void) {
    static unsigned table[1 << 18];
    unsigned state = 1, steps = 0;
    if (scanf("%u", &steps) != 1) return 1;
    while (steps--) state = state * 1664525 + 1013904223 + table[state >> 14]++;
    return puts("done") < 0 && state;
}
"""
BUSY_PY = "import time\nend = time.time() + 600\nwhile time.time() < end: pass"
LIMIT_MS = 100


def grade_tests(workspace: Workspace, count: int, steps: int) -> list[dict[str, Any]]:
    """Grades `count` tests that each take `steps` steps of work, and returns their results."""
    for number in range(count):
        workspace.write(f"problems/work/tests/{number}.in", f"{steps}\n")
        workspace.write(f"problems/work/tests/{number}.out", "done\n")
    measure_once(workspace.command("run", "--no-cache", "-o", "results.json"))
    tests: list[dict[str, Any]] = json.loads(Path(workspace.root, "results.json").read_text())["results"][0]["tests"]
    return tests


def under_load(workspace: Workspace) -> Iterator[str]:
    workspace.write("problems/work/problem.toml", f"time_limit = '{LIMIT_MS}ms'\n")
    workspace.compile(WORK_C, "submissions/ada/work", "c")
    trial_steps = 5_000_000
    trial_ms = statistics.median(test["cpu_ms"] for test in grade_tests(workspace, 9, trial_steps))
    steps = int(trial_steps * 0.7 * LIMIT_MS / trial_ms)
    busy = [subprocess.Popen([sys.executable, "-c", BUSY_PY]) for _ in range(2)]
    try:
        overrun = max(test["cpu_ms"] for test in grade_tests(workspace, 50, 100 * steps)) - LIMIT_MS
        tests = grade_tests(workspace, 1000, steps)
    finally:
        for process in busy:
            process.kill()
            process.wait()
    false_timeouts = sum(test["verdict"] != "AC" for test in tests)
    median = statistics.median(test["cpu_ms"] for test in tests)
    yield f"1,000 runs at 70% of {LIMIT_MS} ms, both cores busy | median {median:.0f} ms | | {false_timeouts} false TLE"
    yield f"50 runaways, both cores busy | | | stopped at most {overrun:.0f} ms past the limit"
