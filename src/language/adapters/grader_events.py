"""What the adapters for unittest and pytest share: the lines that they print, and Gradescope's decorators.

An adapter is given a test file. With a second argument it runs the test of that id, and without one it lists them all.
A fork server runs an adapter up to `Events.start`, and may give it no arguments until then.
"""

from __future__ import annotations

import io
import os
import sys
import traceback
from typing import Any, NoReturn

ROOT = os.getcwd()
MAX_FRAMES = 10
# The function that a fork server puts into `__main__`. It returns in each run's own process.
FORK_POINT = "wait_for_run"


class EmptyInput(io.RawIOBase):
    """Standard input, which remembers the source that was being imported when it was read."""

    importing: str | None = None

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        modules = [frame.filename for frame in own_frames(traceback.extract_stack()) if frame.name == "<module>"]
        if modules:
            self.importing = os.path.relpath(modules[-1], ROOT)
        return 0


class Events:
    has_started = False
    file = sys.argv[1] if len(sys.argv) > 1 else ""

    def start(self) -> None:
        """Takes the token and a copy of standard output. Call it before any tested code can run.

        A fork server waits here, and the call returns in each run's own process.
        """
        if self.has_started:
            return
        self.has_started = True
        if is_fork_server():
            vars(sys.modules["__main__"]).pop(FORK_POINT)()
        self.token = os.read(0, 100).decode().strip()
        self.output = os.dup(1)
        self.pid = os.getpid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.input = EmptyInput()
        sys.stdin = io.TextIOWrapper(io.BufferedReader(self.input))
        self.file = sys.argv[1]
        self.selected = sys.argv[2] if len(sys.argv) > 2 else None

    def emit(self, **fields: object) -> None:
        # A test may fork, and its child may then return into the framework.
        if os.getpid() == self.pid:
            words = (f"{key}={str(value).encode(errors='replace').hex()}" for key, value in fields.items())
            os.write(self.output, f"\n{self.token} {' '.join(words)}\n".encode())

    def emit_listed(self, test_id: str, name: str, function: object) -> None:
        if getattr(function, "__leaderboard_column__", None) is not None:
            return
        fields: dict[str, object] = {"status": "listed", "id": test_id, "name": name}
        if getattr(function, "__weight__", None) is not None:
            fields["points"] = getattr(function, "__weight__", None)
        if getattr(function, "__visibility__", None) not in (None, "visible"):
            fields["hidden"] = "true"
        self.emit(**fields)

    def emit_failure(self, error: BaseException, is_assertion: bool, function: object = None, label: str = "") -> None:
        frames = own_frames(traceback.extract_tb(error.__traceback__))
        text = str(error)
        message = text if is_assertion and text else f"{type(error).__name__}: {text}".rstrip(": ")
        if self.input.importing:
            guard = 'if __name__ == "__main__":'
            message = f"{self.input.importing} reads input when it is imported; put that code under `{guard}`"
        elif frames and not is_assertion:
            message += f", at {os.path.relpath(frames[-1].filename, ROOT)} line {frames[-1].lineno}"
        trace = "".join(traceback.format_list(frames[-MAX_FRAMES:])).replace(ROOT + os.sep, "")
        if getattr(function, "__hide_errors__", None):
            message, label, trace = getattr(function, "__hide_errors__", ""), "", ""
        self.emit(status="failed" if is_assertion else "error", message=label + message, trace=trace)

    def emit_partial_credit(self, function: object) -> None:
        score, weight = getattr(function, "__score__", None), getattr(function, "__weight__", None)
        if score is not None and weight:
            self.emit(status="scored", share=score / weight)

    def finish(self) -> NoReturn:
        """Ends at once, so that a thread that a test has left cannot make it time out."""
        self.emit(status="done")
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream and not stream.closed:
                stream.flush()
        os._exit(0)


def is_fork_server() -> bool:
    return hasattr(sys.modules["__main__"], FORK_POINT)


def own_frames(frames: traceback.StackSummary) -> list[traceback.FrameSummary]:
    """The frames in the student's and the teacher's files."""
    return [frame for frame in frames if is_own(frame.filename)]


def is_own(file: str) -> bool:
    path = os.path.abspath(file)
    return path.startswith(ROOT + os.sep) and ".grader" not in path and not file.startswith("<")


def open_project() -> None:
    """Makes the tested code importable. Call it once the framework is loaded, so that no file can stand in for it."""
    for folder in (os.path.join(ROOT, "src"), ROOT):
        if os.path.isdir(folder):
            sys.path.insert(0, folder)
            for name in os.listdir(folder):
                if name.endswith(".py"):
                    sys.modules.pop(name[: -len(".py")], None)
    with open(sys.argv[1], "rb") as source:
        if b"check_submitted_files" in source.read():
            files = __import__("gradescope_utils.autograder_utils.files", fromlist=["files"])
            files.check_submitted_files.__defaults__ = (ROOT,)
    del sys.argv[1:]
