"""DMOJ's built-in checkers that no built-in comparison can replace. `adapter.py` calls them."""

from __future__ import annotations

from collections.abc import Sequence

from dmoj.result import CheckerResult  # type: ignore[import-not-found]


def lines(data: bytes, keep_empty: bool = False) -> list[bytes]:
    return [line for line in data.replace(b"\r", b"\n").split(b"\n") if line or keep_empty]


def linecount(output: bytes, answer: bytes, point_value: float, **_: object) -> CheckerResult:
    """Gives each right line an equal share of the points."""
    got, wanted = lines(output), lines(answer)
    if len(got) > len(wanted):
        return CheckerResult(False, 0, f"expected {len(wanted)} lines, got {len(got)}")
    right = sum(line.strip() == wanted[index].strip() for index, line in enumerate(got))
    if right == len(wanted):
        return CheckerResult(True, point_value)
    feedback = f"{right} of {len(wanted)} lines are right"
    return CheckerResult(False, point_value * right / len(wanted), feedback)


def linematches(
    output: bytes,
    answer: bytes,
    point_value: float,
    point_distribution: Sequence[float] = (1,),
    filler_lines_required: bool = True,
    **_: object,
) -> CheckerResult:
    """Gives each right line its share of the points by `point_distribution`."""
    got, wanted = lines(output), lines(answer)
    if len(point_distribution) != len(wanted) or sum(point_distribution) <= 0:
        raise ValueError("`point_distribution` must give points to each line of the answer")
    if filler_lines_required and len(got) != len(wanted):
        return CheckerResult(False, 0, f"expected {len(wanted)} lines, got {len(got)}")
    count = min(len(point_distribution), len(got), len(wanted))
    right = [point_distribution[line] for line in range(count) if got[line] == wanted[line]]
    share = sum(right) / sum(point_distribution)
    feedback = f"{len(right)} of {len(wanted)} lines are right"
    return CheckerResult(share > 0, point_value * share, feedback)


def rstripped(output: bytes, answer: bytes, filter_new_line: bool = False, **_: object) -> bool:
    """Compares line by line, and ignores white space at the end of each line."""

    def stripped(data: bytes) -> list[bytes]:
        return [line.rstrip() for line in lines(data, keep_empty=not filter_new_line)]

    return stripped(output) == stripped(answer)
