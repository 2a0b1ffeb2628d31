"""Lists the pytest tests of one file, or runs one of them, and reports the outcome.

pytest does as much as it can before it needs the tested code, since a fork server does that part only once. A fork
server has the test file, and an empty file in place of each that `start_up_files` in frameworks.toml names.
"""

from __future__ import annotations

import io
import os
import pdb  # noqa: F401  # pytest would import it only when a student's cmd.py or code.py can break it.
import sys
import warnings
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion import rewrite
from grader_events import Events, is_fork_server, open_project

CONFIGURATION_FILES = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
PYTEST_FAILURES = (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR)


class Plugin:
    def __init__(self, events: Events, is_configured: bool) -> None:
        self.events = events
        self.is_configured = is_configured
        self.is_project_open = False
        self.has_passed = False
        self.status: int = pytest.ExitCode.USAGE_ERROR

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> None:
        if self.is_configured or any((folder / "conftest.py").exists() for folder in Path(self.events.file).parents):
            self.start_run(early_config)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            self.start_run(collector.config)

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: Any) -> None:
        """What pytest itself prints would bury what the tested code prints."""
        if reporter := config.pluginmanager.get_plugin("terminalreporter"):
            reporter._tw._file = io.StringIO()

    def pytest_internalerror(self, excrepr: object) -> None:
        print(excrepr, file=sys.stderr)

    def start_run(self, config: Any) -> None:
        """Called at each moment from which pytest may need the tested code. Only the first call counts."""
        if self.is_project_open:
            return
        self.is_project_open = True
        if is_fork_server():
            compile_once(Path(self.events.file).absolute(), config)
        self.events.start()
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

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        self.status = exitstatus

    @pytest.hookimpl(tryfirst=True)
    def pytest_unconfigure(self) -> None:
        """The process is about to end, so pytest need not clean up, which collects all garbage several times."""
        if self.events.has_started and self.status not in PYTEST_FAILURES:
            self.events.finish()


def compile_once(path: Path, config: Any) -> None:
    """Compiles the test file now, and has pytest use that code. This relies on a private function of pytest."""
    compile_tests = getattr(rewrite, "_rewrite_test", None)
    if compile_tests is None:
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        compiled = compile_tests(path, config)
    # A conftest.py may turn these into errors.
    if caught:
        return

    def compile_others(other: Path, config: Any) -> Any:
        return compiled if other == path else compile_tests(other, config)

    rewrite._rewrite_test = compile_others  # type: ignore[assignment]


def options(configuration: str) -> list[str]:
    places = ["-c", configuration, "--rootdir=.", "--confcutdir=.", "--basetemp=.pytest", "-p", "no:cacheprovider"]
    return [*places, "-s", "-qq", "--tb=no", "--no-header", "--no-summary", "-o", "console_output_style=classic"]


def find_configuration(test_file: str) -> str | None:
    folders = (os.path.dirname(test_file), "")
    paths = (os.path.join(folder, name) for folder in folders for name in CONFIGURATION_FILES)
    return next(filter(os.path.exists, paths), None)


def main() -> None:
    events = Events()
    # A fork server that all test files share does not know the file yet, and a configuration file can load any code.
    # In all other cases, the plugin chooses a later moment.
    if not events.file or find_configuration(events.file):
        events.start()
    configuration = find_configuration(events.file)
    plugin = Plugin(events, is_configured=configuration is not None)
    status = pytest.main([*options(configuration or os.devnull), events.file], plugins=[plugin])
    # A fork server that gets this far has not seen the tested code, so its outcome says nothing.
    if status in PYTEST_FAILURES or is_fork_server():
        raise SystemExit(status)
    events.start()
    events.finish()


if __name__ == "__main__":
    main()
