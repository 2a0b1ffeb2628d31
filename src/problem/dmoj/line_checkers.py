"""Those of DMOJ's built-in checkers that are no plain comparison. `adapter.py` calls them."""

from __future__ import annotations

from collections.abc import Sequence

from dmoj.result import CheckerResult  # type: ignore[import-not-found]


def lines(data: bytes, keep_empty: bool = False) -> list[bytes]:
    return [line for line in data.replace(b"\r", b"\n").split(b"\n") if line or keep_empty]


def linecount(output: bytes, answer: bytes, point_value: float, **_: object) -> CheckerResult:
    got, wanted = lines(output), lines(answer)
    if len(got) > len(wanted):
        return CheckerResult(False, 0, f"expected {len(wanted)} lines, got {len(got)}")
    right = sum(line.strip() == wanted[index].strip() for index, line in enumerate(got))
    if right == len(wanted):
        return CheckerResult(True, point_value)
    return CheckerResult(False, point_value * right / len(wanted), f"{right} of {len(wanted)} lines are right")


def linematches(
    output: bytes,
    answer: bytes,
    point_value: float,
    point_distribution: Sequence[float] = (1,),
    filler_lines_required: bool = True,
    **_: object,
) -> CheckerResult:
    got, wanted = lines(output), lines(answer)
    if len(point_distribution) != len(wanted) or sum(point_distribution) <= 0:
        raise ValueError("`point_distribution` must give points to each line of the answer")
    if filler_lines_required and len(got) != len(wanted):
        return CheckerResult(False, 0, f"expected {len(wanted)} lines, got {len(got)}")
    right = [point_distribution[index] for index, line in enumerate(got[: len(wanted)]) if line == wanted[index]]
    share = sum(right) / sum(point_distribution)
    return CheckerResult(share > 0, point_value * share, f"{len(right)} of {len(wanted)} lines are right")


def rstripped(output: bytes, answer: bytes, filter_new_line: bool = False, **_: object) -> bool:
    got, wanted = ([line.rstrip() for line in lines(data, not filter_new_line)] for data in (output, answer))
    return got == wanted
