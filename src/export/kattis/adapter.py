"""A Kattis output validator that calls checkers and interactors of other protocols.

usage: adapter.py INPUT ANSWER FEEDBACK_DIR [--points N] [ARGUMENT...]

programs.json says how they are called. N is what the test is worth. Without it, only full credit
is accepted.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO, Any, NamedTuple

# BAPCtools builds in a folder of links to the package, so links must not be followed.
HERE = Path(__file__).absolute().parent
ACCEPTED, REJECTED, BROKEN = 42, 43, 1
# The verdicts of testlib that have the same exit status as some `partially correct (n)`.
OTHER_VERDICTS = {1: "wrong answer ", 2: "wrong output format ", 3: "FAIL ", 7: "points "}


class ProtocolError(Exception):
    """The checker or interactor is broken, so the submission gets no verdict."""


class Reply(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Credit(NamedTuple):
    """What an output that was not rejected earns: a share from 0 to 1, or a number of points."""

    amount: float
    is_points: bool = False


FULL_CREDIT = Credit(1)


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
    with contextlib.suppress(IndexError, ValueError):
        if math.isfinite(number := float(text.split()[0])):
            return number
    raise ProtocolError(f"it gave {text[:40]!r} where a score belongs")


def fraction(share: float) -> Credit:
    if not 0 <= share <= 1:
        raise ProtocolError(f"it gave the score {share}, which is not from 0 to 1")
    return Credit(share)


def share_of(credit: Credit | None, test: Test) -> float:
    if credit is None:
        return 0
    if not credit.is_points:
        return credit.amount
    points, worth = credit.amount, 100 if test.points_are_percent else test.points
    if points < 0:
        raise ProtocolError(f"it gave {points} points")
    if not worth:
        return float(points > 0)
    return 1 if points >= worth - 1e-4 * min(worth, 1) else points / worth


def has_line(text: str, start: str) -> bool:
    return any(line.startswith(start) for line in text.split("\n"))


def partial_percent(reply: Reply) -> int | None:
    """The n of `quitf(_pc(n), ...)`. A rejection that quotes the submission's output has none."""
    before, marker, after = reply.stderr.rpartition("partially correct (")
    stated = re.match(r"([0-9]+)\)", after)
    if not marker or not stated:
        return None
    percent = int(stated[1])
    fits_status = (reply.status - percent) % 256 in (0, 50)
    if reply.status in OTHER_VERDICTS:
        is_verdict = fits_status and not has_line(before, OTHER_VERDICTS[reply.status])
    else:
        is_verdict = fits_status or not before or before.endswith("\n")
    return percent if is_verdict else None


def testlib_credit(reply: Reply) -> Credit | None:
    if (percent := partial_percent(reply)) is not None:
        return fraction(percent / 100) if percent else None
    if reply.status == 0:
        return FULL_CREDIT
    words = {4: "wrong output format", 8: "unexpected eof"}.get(reply.status)
    if reply.status in (1, 2) or (words and has_line(reply.stderr, words)):
        return None
    if reply.status != 7:
        raise ProtocolError(f"it ended with status {reply.status}")
    partial = re.findall(r"^\s*partial (.*)", reply.stderr, re.M)
    if partial and "/" in partial[-1]:
        part, whole = map(first_number, partial[-1].split("/", 1))
        return fraction(part / whole if whole else math.inf)
    stated = re.findall(r"^\s*points (.*)", reply.stderr, re.M) or [reply.stderr]
    return Credit(first_number(stated[-1]), is_points=True)


def take_score_file(name: str, test: Test) -> float | None:
    """Removes the file, which the contest system would take for the adapter's own score."""
    path = test.paths["feedback/"] / name
    text = path.read_text(errors="replace") if path.exists() else ""
    path.unlink(missing_ok=True)
    return first_number(text) if text.strip() else None


def kattis_credit(reply: Reply, test: Test) -> Credit | None:
    score = take_score_file("score.txt", test)
    multiplier = take_score_file("score_multiplier.txt", test)
    if reply.status == REJECTED:
        if multiplier if score is None else score:
            raise ProtocolError("it rejected the output and yet wrote a score")
        return None
    if reply.status != ACCEPTED:
        raise ProtocolError(f"it ended with status {reply.status}")
    if score is None:
        return FULL_CREDIT if multiplier is None else fraction(multiplier)
    if multiplier is not None:
        raise ProtocolError("it wrote both score.txt and score_multiplier.txt")
    return Credit(score, is_points=True)


def credit_from(program: dict[str, Any], test: Test, is_interactor: bool) -> Credit | None:
    """Runs a checker or an interactor. Returns `None` if it rejects the output."""
    reply = call(program, test, is_interactor)
    write_message(test, reply.stderr)
    has_crashed = reply.status in (1, 2) and any(words in reply.stderr for words in program["uncaught"])
    if reply.status < 0 or has_crashed:
        raise ProtocolError("it crashed")
    if program["protocol"] == "Kattis":
        return kattis_credit(reply, test)
    if program["protocol"] == "LibraryChecker":
        return FULL_CREDIT if reply.status == 0 else None
    if program["protocol"] != "Cms":
        return testlib_credit(reply)
    if reply.status != 0:
        raise ProtocolError(f"it ended with status {reply.status}")
    share = first_number(reply.stdout)
    return fraction(share) if share else None


def write_message(test: Test, text: str) -> None:
    with (test.paths["feedback/"] / "judgemessage.txt").open("a", errors="replace") as messages:
        messages.write(text)


def judge(programs: dict[str, Any], test: Test) -> Credit | None:
    """The first checker without full credit decides, and otherwise the interactor."""
    credit: Credit | None = FULL_CREDIT
    with test.paths["output"].open("wb") as output:
        if not programs["interactor"]:
            shutil.copyfileobj(sys.stdin.buffer, output)
    if programs["interactor"]:
        credit = credit_from(programs["interactor"], test, is_interactor=True)
    if credit is None:
        return None
    for checker in programs["checkers"]:
        if (checked := credit_from(checker, test, is_interactor=False)) != FULL_CREDIT:
            return checked
    return credit


def main() -> int:
    programs = json.loads((HERE / "programs.json").read_text())
    given, answer, feedback = (Path(name).resolve() for name in sys.argv[1:4])
    arguments, points = sys.argv[4:], None
    if arguments[:1] == ["--points"]:
        arguments, points = arguments[2:], float(arguments[1])
    paths = {"input": given, "answer": answer, "feedback/": feedback, "output": feedback / "output"}
    worth = programs["test_points"] if points is None else points
    test = Test(paths, arguments, worth, programs["points_are_percent"])
    try:
        share = share_of(judge(programs, test), test)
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
