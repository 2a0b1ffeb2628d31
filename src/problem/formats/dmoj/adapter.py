"""Runs a DMOJ checker function as a CMS checker.

The arguments are INPUT ANSWER OUTPUT CALL CASE. CALL is the JSON list [function, its arguments],
and CASE is a JSON object of facts about the case. The score goes to standard output, and the
message to standard error.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import sys
from types import ModuleType
from typing import Any, NoReturn

# The arguments that DMOJ gives a checker, but that are not available here.
UNSUPPORTED = ("submission_source", "submission_language", "execution_time", "case", "result")


class CheckerResult:
    """Stands in for `dmoj.result.CheckerResult`."""

    def __init__(
        self,
        passed: bool,
        points: float,
        feedback: str | None = None,
        extended_feedback: str | None = None,
    ) -> None:
        self.passed = passed
        self.points = points
        self.feedback = feedback
        self.extended_feedback = extended_feedback


class UnsupportedArgument:
    """An argument that only DMOJ can give. A checker may take it, but using it is a judge error."""

    def __init__(self, argument: str) -> None:
        self._argument = argument

    def refuse(self, *_: object) -> NoReturn:
        # A checker might catch an ordinary Exception, and turn it into a wrong answer.
        raise SystemExit(f"the checker uses DMOJ's `{self._argument}`, which is not supported")

    __getattr__ = __getitem__ = __contains__ = __iter__ = __len__ = refuse
    __bool__ = __float__ = __str__ = __bytes__ = refuse
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = refuse
    __add__ = __mul__ = __truediv__ = refuse


def utf8bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def utf8text(data: str | bytes, errors: str = "strict") -> str:
    return data.decode("utf-8", errors) if isinstance(data, bytes) else data


def standard(process_output: bytes, judge_output: bytes, **_: object) -> bool:
    """Compares as DMOJ's `standard` checker does: by tokens, on the lines that have any."""

    def rows(data: bytes) -> list[list[bytes]]:
        return [line.split() for line in utf8bytes(data).splitlines() if line.strip()]

    return rows(process_output) == rows(judge_output)


def define_module(name: str, **members: object) -> None:
    """Makes `name` a module that can be imported."""
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __path__=[])
    parent, _, own = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own, module)


def read(path: str, *, as_text: bool) -> bytes:
    """Reads a file. As in DMOJ, text gets Unix line ends and a final newline."""
    with open(path, "rb") as file:
        data = file.read()
    if not as_text or not data:
        return data
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def define_dmoj_modules() -> None:
    """Provides the parts of the `dmoj` package that checkers import."""
    define_module("dmoj")
    define_module("dmoj.result", CheckerResult=CheckerResult, Result=UnsupportedArgument("Result"))
    define_module("dmoj.error", InternalError=RuntimeError)
    define_module("dmoj.utils")
    define_module("dmoj.utils.unicode", utf8bytes=utf8bytes, utf8text=utf8text)
    define_module("dmoj.checkers")
    define_module("dmoj.checkers.standard", check=standard)


def judge(input_path: str, answer: str, output: str, call: str, case: str) -> tuple[float, str]:
    """Returns the share of the case's points that the output earns, and the checker's message."""
    define_dmoj_modules()
    function, arguments = json.loads(call)
    facts: dict[str, Any] = json.loads(case)
    as_text = not facts["binary_data"]
    # A case that is worth nothing must still tell right from wrong.
    max_points = facts["point_value"] = facts["point_value"] or 1
    facts.update({name: UnsupportedArgument(name) for name in UNSUPPORTED})
    facts["judge_input"] = read(input_path, as_text=as_text)
    check = getattr(importlib.import_module("problem_checker"), function)
    actual = read(output, as_text=False)
    expected = read(answer, as_text=as_text)
    try:
        result = check(actual, expected, **{**arguments, **facts})
    except UnicodeDecodeError:
        return 0, "the output is not UTF-8"
    if not isinstance(result, CheckerResult):
        return (1 if result else 0), ""
    share = result.points / max_points
    if share >= 1 and not result.passed:
        share = 0
    return share, result.feedback or result.extended_feedback or ""


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        score, message = judge(*sys.argv[1:6])
    print(f"{score:.12f}")
    print(message, file=sys.stderr)
