"""The pytest plugin that selects one test, or lists them all, and reports the outcome."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import pytest
from grader_events import Events, open_project

CONFIGURATION_FILES = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


class Plugin:
    def __init__(self, events: Events) -> None:
        self.events = events

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        open_project()

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[Any] | None:
        """Collecting the other tests of the file would take longer than running this one."""
        if self.events.selected is None or name in self.events.selected.partition("::")[2]:
            return None
        return []

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        self.events.input.importing = None
        for item in items if self.events.selected is None else []:
            path, bracket, parameters = item.nodeid.partition("::")[2].partition("[")
            name = path.replace("::", "/") + bracket + parameters
            self.events.emit_listed(item.nodeid, name, getattr(item, "obj", None))
        items[:] = [item for item in items if item.nodeid == self.events.selected]

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            self.events.emit_failure(
                error.__cause__ if isinstance(error, node.CollectError) and error.__cause__ else error, False
            )

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self.events.emit(status="skipped", message=report.longrepr[2])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        function = getattr(item, "obj", None)
        if report.failed and call.excinfo:
            is_assertion = call.excinfo.errisinstance((AssertionError, pytest.fail.Exception))
            self.events.emit_failure(call.excinfo.value, is_assertion, function)
        elif report.failed:
            self.events.emit(status="failed", message=report.longrepr)
        elif report.skipped:
            self.events.emit(status="skipped", message=call.excinfo.value if call.excinfo else "")
        elif call.when == "call":
            self.has_passed = True
        # A subtest is reported as a call too, so a pass counts only once the test is over.
        if call.when == "teardown":
            self.events.emit_partial_credit(function)
            if self.has_passed:
                self.events.emit(status="passed")

    has_passed = False


def options(configuration: str) -> list[str]:
    places = ["-c", configuration, "--rootdir=.", "--confcutdir=.", "--basetemp=.pytest", "-p", "no:cacheprovider"]
    # What pytest itself prints would bury what the tested code prints.
    return [*places, "-s", "-qq", "--tb=no", "--no-header", "--no-summary", "-o", "console_output_style=classic"]


def main() -> None:
    events = Events()
    folder = os.path.dirname(events.file)
    paths = (os.path.join(place, name) for place in (folder, "") for name in CONFIGURATION_FILES)
    configuration = next(filter(os.path.exists, paths), os.devnull)
    status = pytest.main([*options(configuration), events.file], plugins=[Plugin(events)])
    if status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
        raise SystemExit(status)
    events.finish()
