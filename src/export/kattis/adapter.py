"""A Kattis output validator that calls checkers and interactors of other protocols.

usage: adapter.py INPUT ANSWER FEEDBACK_DIR [--points N] [ARGUMENT...]

programs.json says how they are called. N is what the test is worth. Without it, only full credit
is accepted.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO, Any, NamedTuple

HERE = Path(__file__).resolve().parent
ACCEPTED, REJECTED, BROKEN = 42, 43, 1
# The verdicts of testlib that have the same exit status as some `partially correct (n)`.
OTHER_VERDICTS = {1: "wrong answer ", 2: "wrong output format ", 3: "FAIL ", 7: "points "}


class ProtocolError(Exception):
    """The checker or interactor is broken, so the submission gets no verdict."""


class Reply(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Test(NamedTuple):
    paths: dict[str, Path]
    arguments: list[str]
    points: float | None
    points_are_percent: bool


def call(program: dict[str, Any], test: Test, is_interactor: bool) -> Reply:
    folder = str(HERE / program["folder"])
    command = [word.replace("{folder}", folder) for word in program["run"]]
    command += [str(test.paths[name]) + "/" * name.endswith("/") for name in program["files"]]
    if not (is_interactor and program["protocol"] == "Testlib"):
        command += test.arguments
    with tempfile.TemporaryDirectory(dir=test.paths["feedback/"]) as work:
        stdout, stderr = Path(work, "stdout"), Path(work, "stderr")
        with stdout.open("wb") as printed, stderr.open("wb") as errors:
            if is_interactor and program["protocol"] == "Cms":
                status = run_manager(command, test, Path(work), printed, errors)
            elif is_interactor:
                # A write to a submission that has ended must fail, and not kill the interactor.
                status = subprocess.call(command, stderr=errors, restore_signals=False)
            else:
                with test.paths["output"].open("rb") as output:
                    status = subprocess.call(command, stdin=output, stdout=printed, stderr=errors)
        return Reply(status, stdout.read_text(errors="replace"), stderr.read_text(errors="replace"))


def run_manager(command: list[str], test: Test, work: Path, out: IO[bytes], errors: IO[bytes]) -> int:
    """Connects the two named pipes of a CMS manager to the submission."""
    from_program, to_program = work / "from-program", work / "to-program"
    os.mkfifo(from_program)
    os.mkfifo(to_program)
    shutil.copyfile(test.paths["input"], work / "input.txt")

    def relay_to_manager() -> None:
        with contextlib.suppress(OSError), from_program.open("wb", buffering=0) as pipe:
            while chunk := os.read(0, 1 << 16):
                pipe.write(chunk)

    def relay_to_program() -> None:
        with to_program.open("rb", buffering=0) as pipe:
            while chunk := pipe.read(1 << 16):
                with contextlib.suppress(OSError):
                    while chunk:
                        chunk = chunk[os.write(1, chunk) :]

    threading.Thread(target=relay_to_manager, daemon=True).start()
    sender = threading.Thread(target=relay_to_program, daemon=True)
    sender.start()
    with test.paths["input"].open("rb") as given:
        pipes = [str(from_program), str(to_program)]
        status = subprocess.call(command + pipes, stdin=given, stdout=out, stderr=errors, cwd=work)
    # The manager may never have opened its pipe.
    sender.join(1)
    return status


def first_number(text: str) -> float:
    try:
        return float(text.split()[0])
    except (IndexError, ValueError):
        raise ProtocolError(f"it gave {text[:40]!r} where a score belongs") from None


def share_of_points(points: float, test: Test) -> float:
    worth = 100 if test.points_are_percent else test.points
    if points < 0:
        raise ProtocolError(f"it gave {points} points")
    if not worth:
        return float(points > 0)
    return 1 if points >= worth - 1e-4 * min(worth, 1) else points / worth


def testlib_share(reply: Reply, test: Test) -> float:
    percents = re.findall(r"partially correct \((\d+)\)", reply.stderr)
    other = OTHER_VERDICTS.get(reply.status)
    if percents:
        fits_status = (reply.status - int(percents[-1])) % 256 in (0, 50)
        if other is None or (fits_status and not re.search(f"^{other}", reply.stderr, re.M)):
            return int(percents[-1]) / 100
    if reply.status == 0:
        return 1
    if reply.status in (1, 2) or re.search("^(wrong output format|unexpected eof)", reply.stderr, re.M):
        return 0
    if reply.status != 7:
        raise ProtocolError(f"it ended with status {reply.status}")
    if fraction := re.search(r"^\s*partial (\S+)/(\S+)", reply.stderr, re.M):
        return first_number(fraction[1]) / first_number(fraction[2])
    stated = re.findall(r"^\s*points (.*)", reply.stderr, re.M) or [reply.stderr]
    return share_of_points(first_number(stated[-1]), test)


def kattis_share(reply: Reply, test: Test) -> float:
    if reply.status not in (ACCEPTED, REJECTED):
        raise ProtocolError(f"it ended with status {reply.status}")
    share = 1.0
    for name in ("score.txt", "score_multiplier.txt"):
        path = test.paths["feedback/"] / name
        if path.exists():
            number = first_number(path.read_text().strip() or "1")
            share = share_of_points(number, test) if name == "score.txt" else number
            path.unlink()
    return share if reply.status == ACCEPTED else 0


def share_from(program: dict[str, Any], test: Test, is_interactor: bool) -> float:
    """Runs a checker or an interactor, and returns its credit, from 0 to 1."""
    reply = call(program, test, is_interactor)
    write_message(test, reply.stderr)
    has_crashed = reply.status in (1, 2) and any(words in reply.stderr for words in program["uncaught"])
    if reply.status < 0 or has_crashed:
        raise ProtocolError("it crashed")
    if program["protocol"] == "Kattis":
        share = kattis_share(reply, test)
    elif program["protocol"] == "LibraryChecker":
        share = float(reply.status == 0)
    elif program["protocol"] != "Cms":
        share = testlib_share(reply, test)
    elif reply.status == 0:
        share = first_number(reply.stdout)
    else:
        raise ProtocolError(f"it ended with status {reply.status}")
    if not 0 <= share <= 1:
        raise ProtocolError(f"it gave the score {share}, which is not from 0 to 1")
    return share


def write_message(test: Test, text: str) -> None:
    with (test.paths["feedback/"] / "judgemessage.txt").open("a", errors="replace") as messages:
        messages.write(text)


def judge(programs: dict[str, Any], test: Test) -> float:
    share = 1.0
    with test.paths["output"].open("wb") as output:
        if not programs["interactor"]:
            shutil.copyfileobj(sys.stdin.buffer, output)
    if programs["interactor"]:
        share = share_from(programs["interactor"], test, is_interactor=True)
    for checker in programs["checkers"]:
        if share > 0:
            share = min(share, share_from(checker, test, is_interactor=False))
    return share


def main() -> int:
    programs = json.loads((HERE / "programs.json").read_text())
    given, answer, feedback = (Path(name).resolve() for name in sys.argv[1:4])
    arguments, points = sys.argv[4:], None
    if arguments[:1] == ["--points"]:
        arguments, points = arguments[2:], float(arguments[1])
    paths = {"input": given, "answer": answer, "feedback/": feedback, "output": feedback / "output"}
    test = Test(paths, arguments, points, programs["points_are_percent"])
    try:
        share = judge(programs, test)
    except ProtocolError as error:
        write_message(test, f"The checker or interactor is broken: {error}\n")
        return BROKEN
    finally:
        paths["output"].unlink(missing_ok=True)
    if share == 0 or (points is None and share < 1):
        return REJECTED
    if points is not None:
        (feedback / "score.txt").write_text(f"{points * share!r}\n")
    return ACCEPTED


if __name__ == "__main__":
    # A relay may still wait for the submission, which must not delay the verdict.
    os._exit(main())
