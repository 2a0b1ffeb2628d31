"""Builds the grader and prints the table in docs/performance.md. Usage: python3 bench [WORKLOAD]..."""

import subprocess
import sys
import tempfile
from pathlib import Path

import classes
import peers
import speed
import timing
import unit_tests
from workspace import Workspace

WORKLOADS = [
    speed.spawn,
    peers.oj,
    peers.package_tools,
    classes.python,
    classes.debian_python,
    classes.numpy,
    classes.pandas,
    classes.java,
    classes.kotlin,
    classes.go,
    classes.cpp,
    unit_tests.pytest,
    unit_tests.junit,
    unit_tests.googletest,
    speed.large_output,
    speed.tolerance,
    speed.scale,
    speed.similarity,
    timing.under_load,
]


def main(wanted: list[str]) -> int:
    names = [workload.__name__ for workload in WORKLOADS]
    if not set(wanted) <= set(names):
        print(__doc__, "\nWorkloads:", *names, file=sys.stderr)
        return 2
    project = Path(__file__).resolve().parent.parent
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=project, check=True)
    print("| workload | grader | against | ratio |\n|---|---|---|---|")
    for workload in WORKLOADS:
        if workload.__name__ in (wanted or names):
            with tempfile.TemporaryDirectory(prefix="grader-bench-") as root:
                for row in workload(Workspace(project / "target/release/grader", Path(root))):
                    print(f"| {row} |", flush=True)
    return 0


sys.exit(main(sys.argv[1:]))
