"""Compares the grader with other graders on the same 200 tests."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measure import Command, measure_interleaved
from workspace import ADD_CPP, ADD_STDIO, Workspace

PACKAGES = ["online-judge-tools==11.5.1", "problemtools==1.20260907", "BAPCtools==2026.10.0", "setuptools"]
PROBLEM_YAML = "name: Add\nuuid: 0b0e4c0e-7d0b-4f0e-9d53-2f6f0d6f4a11\n"


def peer_program(workspace: Workspace, name: str) -> Path:
    """Returns another grader's program. The first call installs them all beside the release build."""
    folder = workspace.grader.parent / "peers"
    if not (folder / "bin" / name).exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
    return folder / "bin" / name


def oj(workspace: Workspace) -> Iterator[str]:
    workspace.add_tests(200)
    program = workspace.compile(ADD_CPP, "submissions/ada/add")
    # oj asks the network for updates unless its cache says that it just did.
    checked = {"time": int(time.time()), "version": "0.0.0"}
    updates = dict.fromkeys(["online-judge-tools", "online-judge-api-client"], checked)
    workspace.write("oj-cache/online-judge-tools/pypi.json", json.dumps(updates))
    oj_test: list[str | Path] = [peer_program(workspace, "oj"), "test", "-c", program, "-d", "problems/add/tests"]
    peer = Command(oj_test, workspace.root, {"XDG_CACHE_HOME": str(workspace.root / "oj-cache")})
    cost, peer_cost = measure_interleaved([workspace.grade("-j", "1", "--no-cache"), peer], rounds=7)
    yield f"200 tiny tests | {cost} | oj {peer_cost} | {peer_cost.seconds / cost.seconds:.1f}× faster"


def package_tools(workspace: Workspace) -> Iterator[str]:
    """Compilation is timed for the grader, and for problemtools, which keeps no builds. BAPCtools reuses its own."""
    for package, header, folder in [
        ("legacy/add", "", "problem_statement"),
        ("current/add", "problem_format_version: 2025-09\nlimits:\n  time_limit: 1\n", "statement"),
    ]:
        workspace.add_tests(200, f"{package}/data/secret", "ans")
        workspace.write(f"{package}/problem.yaml", header + PROBLEM_YAML)
        workspace.write(f"{package}/{folder}/problem.en.tex", "\\problemname{Add}\n")
        workspace.write(f"{package}/submissions/accepted/add.cpp", ADD_STDIO)
    grader = workspace.grade("--problems", "current/add", "-j", "1", "current/add/submissions/accepted/add.cpp")
    grader.prepare = workspace.clear_cache
    verifyproblem: list[str | Path] = [
        peer_program(workspace, "verifyproblem"),
        "legacy/add",
        "-t",
        "1",
        "-p",
        "submissions",
    ]
    bt: list[str | Path] = [peer_program(workspace, "bt"), "run", "--no-generate", "--no-bar", "-S", "-j", "1"]
    temporary = {"TMPDIR": str(workspace.write("tmp/keep", "").parent)}
    peers = [Command(verifyproblem, workspace.root), Command(bt, workspace.root / "current/add", temporary)]
    cost, *peer_costs = measure_interleaved([grader, *peers], rounds=5)
    for name, peer_cost in zip(["problemtools", "BAPCtools"], peer_costs, strict=True):
        speedup = peer_cost.seconds / cost.seconds
        yield f"200 tiny tests and a compile | {cost} | {name} {peer_cost} | {speedup:.1f}× faster"
