"""A temporary workspace for one benchmark, and the commands that run the grader in it."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import Command

ADD_CPP = "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n"
ADD_STDIO = '#include <cstdio>\nint main() { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\\n", a + b); }\n'


@dataclass
class Workspace:
    grader: Path
    root: Path

    def write(self, path: str, text: str) -> Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def add_tests(self, count: int, folder: str = "problems/add/tests", answer: str = "out") -> list[Path]:
        for number in range(count):
            self.write(f"{folder}/{number}.{answer}", f"{3 * number}\n")
        return [self.write(f"{folder}/{number}.in", f"{number} {2 * number}\n") for number in range(count)]

    def compile(self, source: str, path: str, language: str = "c++") -> Path:
        program = self.write(path, "")
        compiler = "g++" if language == "c++" else "gcc"
        subprocess.run([compiler, "-O2", "-x", language, "-", "-o", program], input=source, text=True, check=True)
        return program

    def clear_cache(self) -> None:
        shutil.rmtree(self.root / "cache", ignore_errors=True)

    def command(self, *arguments: str) -> Command:
        return Command([self.grader, *arguments], self.root, {"GRADER_CACHE_DIR": str(self.root / "cache")})

    def grade(self, *flags: str) -> Command:
        """Returns a `grader run` command that fails unless every test is accepted."""
        return self.command("run", "--format", "json", "--fail-under", "100", *flags)
