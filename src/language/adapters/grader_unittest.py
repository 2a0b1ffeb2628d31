"""Lists the unittest tests of one file, or runs one of them."""

from __future__ import annotations

import importlib
import os
import sys
import unittest
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from grader_events import Events, open_project


class Result(unittest.TestResult):
    def __init__(self, events: Events, function: object) -> None:
        super().__init__()
        self.events, self.function = events, function

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.events.emit(status="passed")

    def addFailure(self, test: unittest.TestCase, error: Any) -> None:
        self.events.emit_failure(error[1], True, self.function)

    def addError(self, test: unittest.TestCase, error: Any) -> None:
        self.events.emit_failure(error[1], False, self.function)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, error: Any) -> None:
        if error:
            label = subtest.id()[len(test.id()) :].strip() + " "
            self.events.emit_failure(error[1], isinstance(error[1], test.failureException), self.function, label)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.events.emit(status="skipped", message=reason)

    def addExpectedFailure(self, test: unittest.TestCase, error: Any) -> None:
        self.events.emit(status="skipped", message="it is expected to fail")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.events.emit(status="passed")


def import_file(path: str) -> ModuleType:
    """Imports it as a part of the packages that it is in."""
    folder, name = os.path.split(os.path.splitext(os.path.abspath(path))[0])
    while os.path.exists(os.path.join(folder, "__init__.py")) and folder != os.getcwd():
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    sys.path.append(os.path.dirname(os.path.abspath(path)))
    return importlib.import_module(name)


def cases_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from cases_in(test) if isinstance(test, unittest.TestSuite) else [test]


def main() -> None:
    events = Events()
    events.start()
    try:
        open_project()
        module = import_file(events.file)
        suite = unittest.defaultTestLoader.loadTestsFromModule(module)
    except unittest.SkipTest as reason:
        events.emit(status="skipped", message=reason)
        events.finish()
    except BaseException as error:
        events.emit_failure(error, False)
        events.finish()
    events.input.importing = None
    for case in cases_in(suite):
        function = getattr(case, case._testMethodName, None)
        if events.selected is None:
            events.emit_listed(case.id(), f"{type(case).__name__}/{case.id().rpartition('.')[2]}", function)
        elif events.selected == case.id():
            unittest.TestSuite([case]).run(Result(events, function))
            events.emit_partial_credit(function)
    events.finish()


if __name__ == "__main__":
    main()
