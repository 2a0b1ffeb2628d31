"""Grades a class in each common language, against a script that builds, runs and compares with two jobs."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from os import environ
from pathlib import Path

from measure import Command, measure_interleaved
from workspace import Workspace

TESTS = 20
SCRIPT = """cd "submissions/$1" && {build} || exit 255
for input in ../../problems/add/tests/*.in; do {run} < "$input" | cmp -s - "${{input%in}}out" || exit 255; done
"""
# NUMBER makes each student's source different.
PYTHON = "a, b = map(int, input().split())\nprint(sum(sorted([a, b, NUMBER])) - NUMBER)\n"
NUMPY = "import numpy as np\nprint(np.array([*input().split(), NUMBER], dtype=int).sum() - NUMBER)\n"
PANDAS = "import pandas as pd\nprint(pd.Series([*map(int, input().split()), NUMBER]).sum() - NUMBER)\n"
JAVA = """import java.util.*;
public class add {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        List<Long> parts = new ArrayList<>(List.of(input.nextLong(), input.nextLong(), NUMBERL));
        long sum = -NUMBER;
        for (long part : parts) sum += part;
        System.out.println(sum);
    }
}
"""
KOTLIN = 'fun main() { println(readLine()!!.split(" ").map { it.toLong() + NUMBER }.sum() - 2 * NUMBER) }\n'
GO = """package main
import "fmt"
func main() { var a, b int; fmt.Scan(&a, &b); parts := []int{a + NUMBER, b}; fmt.Println(parts[0] + parts[1] - NUMBER) }
"""
CPP = """#include <bits/stdc++.h>
using namespace std;
int main() {
    long long a, b, sum = -NUMBER;
    cin >> a >> b;
    vector<long long> parts{a, b, NUMBER};
    sort(parts.begin(), parts.end());
    for (auto part : parts) sum += part;
    cout << sum << "\\n";
}
"""


@dataclass
class Class:
    title: str
    size: int
    file: str
    source: str
    # Grades the student `$1`.
    script: str
    environment: Mapping[str, str] = field(default_factory=dict)

    def compare(self, workspace: Workspace, against: str = "script") -> str:
        for number in range(self.size):
            workspace.write(f"submissions/s{number}/{self.file}", self.source.replace("NUMBER", str(number)))
        # The script gets a copy, so that what it builds is no part of a submission.
        workspace.write("grade_one.sh", self.script)
        subprocess.run("mkdir script && cp -r problems submissions script", shell=True, cwd=workspace.root, check=True)
        each = "ls submissions | xargs -n 1 -P 2 sh ../grade_one.sh"
        script = Command(["sh", "-c", each], workspace.root / "script", self.environment)
        grader = workspace.grade("-j", "2")
        grader.prepare, grader.environment = workspace.clear_cache, {**grader.environment, **self.environment}
        cost, by_script = measure_interleaved([grader, script], rounds=1, warm_up=False)
        ratio = f"{by_script.seconds / cost.seconds:.1f}× as fast"
        return f"{self.size} {self.title} | {cost} | {against} {by_script} | {ratio}"


def with_packages(workspace: Workspace) -> dict[str, str]:
    """An environment whose `python3` has NumPy, pandas and pytest. The first call installs them."""
    folder = workspace.grader.parent / "packages"
    if not (folder / "bin/pytest").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "numpy", "pandas", "pytest"], check=True)
    return {"PATH": f"{folder}/bin:{environ['PATH']}"}


def python_class(workspace: Workspace, title: str, size: int, source: str, environment: Mapping[str, str]) -> str:
    workspace.add_tests(TESTS)
    script = SCRIPT.format(build=":", run="python3 add.py")
    return Class(title, size, "add.py", source, script, environment=environment).compare(workspace)


def python(workspace: Workspace) -> Iterator[str]:
    # A shim such as pyenv's would slow the script alone, since the grader looks through it once.
    environment = {"PATH": f"{Path(sys.executable).parent}:{environ['PATH']}"}
    yield python_class(workspace, "Python programs", 100, PYTHON, environment)


def debian_python(workspace: Workspace) -> Iterator[str]:
    yield python_class(workspace, "programs in Debian's Python", 100, PYTHON, {"PATH": "/usr/bin:/bin"})


def numpy(workspace: Workspace) -> Iterator[str]:
    yield python_class(workspace, "programs that import NumPy", 30, NUMPY, with_packages(workspace))


def pandas(workspace: Workspace) -> Iterator[str]:
    yield python_class(workspace, "programs that import pandas", 10, PANDAS, with_packages(workspace))


def java(workspace: Workspace) -> Iterator[str]:
    workspace.add_tests(TESTS)
    script = SCRIPT.format(build="javac add.java", run="java add")
    yield Class("Java programs", 40, "add.java", JAVA, script).compare(workspace)


def kotlin(workspace: Workspace) -> Iterator[str]:
    workspace.add_tests(TESTS)
    script = SCRIPT.format(build="kotlinc add.kt -include-runtime -d add.jar", run="java -jar add.jar")
    yield Class("Kotlin programs", 10, "add.kt", KOTLIN, script).compare(workspace)


def go(workspace: Workspace) -> Iterator[str]:
    workspace.add_tests(TESTS)
    script = SCRIPT.format(build="go build -o add add.go", run="./add")
    environment = {"GOCACHE": str(workspace.root / "go-cache")}
    yield Class("Go programs", 40, "add.go", GO, script, environment=environment).compare(workspace)


def cpp(workspace: Workspace) -> Iterator[str]:
    workspace.add_tests(TESTS)
    script = SCRIPT.format(build="g++ -O2 -std=gnu++20 -o add add.cpp", run="./add")
    yield Class("C++ programs", 60, "add.cpp", CPP, script).compare(workspace)
    (again,) = measure_interleaved([workspace.grade("-j", "2")], rounds=5, warm_up=False)
    yield f"the same again | {again} | |"
