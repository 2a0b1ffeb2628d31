"""Calls a DMOJ checker function as a CMS checker: the score goes to standard output, the message to standard error.

Arguments: INPUT ANSWER OUTPUT, then as JSON [function, its arguments] and the facts of the case.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import sys
from types import ModuleType
from typing import Any, NoReturn

NOT_OFFERED = ("submission_source", "submission_language", "execution_time", "case", "result")


class CheckerResult:
    def __init__(
        self, passed: bool, points: float, feedback: str | None = None, extended_feedback: str | None = None
    ) -> None:
        self.passed = passed
        self.points = points
        self.feedback = feedback
        self.extended_feedback = extended_feedback


class Absent:
    """An argument that only DMOJ can give. A checker may take it, but any use is a judge error."""

    def __init__(self, argument: str) -> None:
        self._argument = argument

    def refuse(self, *_: object) -> NoReturn:
        # Not an Exception, which the checker might catch and turn into a wrong answer.
        raise SystemExit(f"the checker uses DMOJ's `{self._argument}`, which is not supported")

    __getattr__ = __getitem__ = __contains__ = __iter__ = __len__ = __bool__ = __float__ = __str__ = __bytes__ = refuse
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __add__ = __mul__ = __truediv__ = refuse


def utf8bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def utf8text(data: str | bytes, errors: str = "strict") -> str:
    return data.decode("utf-8", errors) if isinstance(data, bytes) else data


def standard(process_output: bytes, judge_output: bytes, **_: object) -> bool:
    def rows(data: bytes) -> list[list[bytes]]:
        return [line.split() for line in utf8bytes(data).splitlines() if line.strip()]

    return rows(process_output) == rows(judge_output)


def offer(name: str, **members: object) -> None:
    """Makes `name` a module that can be imported."""
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __path__=[])
    parent, _, own = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own, module)


def read(path: str, as_text: bool) -> bytes:
    with open(path, "rb") as file:
        data = file.read()
    if not as_text or not data:
        return data
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def judge(given: str, answer: str, output: str, call: str, case: str) -> tuple[float, str]:
    offer("dmoj")
    offer("dmoj.result", CheckerResult=CheckerResult, Result=Absent("Result"))
    offer("dmoj.error", InternalError=RuntimeError)
    offer("dmoj.utils")
    offer("dmoj.utils.unicode", utf8bytes=utf8bytes, utf8text=utf8text)
    offer("dmoj.checkers")
    offer("dmoj.checkers.standard", check=standard)
    function, arguments = json.loads(call)
    facts: dict[str, Any] = json.loads(case)
    as_text = not facts["binary_data"]
    # A case that is worth nothing must still tell right from wrong.
    worth = facts["point_value"] = facts["point_value"] or 1
    facts.update({name: Absent(name) for name in NOT_OFFERED}, judge_input=read(given, as_text))
    check = getattr(importlib.import_module("problem_checker"), function)
    try:
        result = check(read(output, False), read(answer, as_text), **{**arguments, **facts})
    except UnicodeDecodeError:
        return 0, "the output is not UTF-8"
    if not isinstance(result, CheckerResult):
        return (1 if result else 0), ""
    share = result.points / worth
    return (0 if share >= 1 and not result.passed else share), result.feedback or result.extended_feedback or ""


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        score, message = judge(*sys.argv[1:6])
    print(f"{score:.12f}")
    print(message, file=sys.stderr)
