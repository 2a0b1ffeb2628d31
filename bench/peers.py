"""The same 200 tests under other graders."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measure import Command, in_turns
from workspace import ADD_CPP, ADD_STDIO, Workspace

PACKAGES = ["online-judge-tools==11.5.1", "problemtools==1.20260907", "BAPCtools==2026.10.0", "setuptools"]
PROBLEM_YAML = "name: Add\nuuid: 0b0e4c0e-7d0b-4f0e-9d53-2f6f0d6f4a11\n"


def installed(workspace: Workspace, name: str) -> Path:
    """They are kept beside the release build."""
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
    words: list[str | Path] = [installed(workspace, "oj"), "test", "-c", program, "-d", "problems/add/tests"]
    peer = Command(words, workspace.root, {"XDG_CACHE_HOME": str(workspace.root / "oj-cache")})
    ours, theirs = in_turns([workspace.grade("-j", "1", "--no-cache"), peer], rounds=7)
    yield f"200 tiny tests | {ours} | oj {theirs} | {theirs.seconds / ours.seconds:.1f}× faster"


def package_tools(workspace: Workspace) -> Iterator[str]:
    """Our compile is timed. So is problemtools', which keeps no builds; BAPCtools keeps its own."""
    for package, header, folder in [
        ("legacy/add", "", "problem_statement"),
        ("current/add", "problem_format_version: 2025-09\nlimits:\n  time_limit: 1\n", "statement"),
    ]:
        workspace.add_tests(200, f"{package}/data/secret", "ans")
        workspace.write(f"{package}/problem.yaml", header + PROBLEM_YAML)
        workspace.write(f"{package}/{folder}/problem.en.tex", "\\problemname{Add}\n")
        workspace.write(f"{package}/submissions/accepted/add.cpp", ADD_STDIO)
    grader = workspace.grade("--problems", "current/add", "-j", "1", "current/add/submissions/accepted/add.cpp")
    grader.prepare = workspace.forget
    verifyproblem: list[str | Path] = [
        installed(workspace, "verifyproblem"),
        "legacy/add",
        "-t",
        "1",
        "-p",
        "submissions",
    ]
    bt: list[str | Path] = [installed(workspace, "bt"), "run", "--no-generate", "--no-bar", "-S", "-j", "1"]
    temporary = {"TMPDIR": str(workspace.write("tmp/keep", "").parent)}
    peers = [Command(verifyproblem, workspace.root), Command(bt, workspace.root / "current/add", temporary)]
    ours, *others = in_turns([grader, *peers], rounds=5)
    for name, theirs in zip(["problemtools", "BAPCtools"], others, strict=True):
        yield f"200 tiny tests and a compile | {ours} | {name} {theirs} | {theirs.seconds / ours.seconds:.1f}× faster"
