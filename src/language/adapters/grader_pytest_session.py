"""Does, once and in a waiting interpreter, all that pytest does before it opens a test file, and compiles that file.

It is imported in an empty folder, and only for tests that have no configuration file and no conftest.py. It relies on
pytest's internals. If those differ, the import fails, and each test then starts pytest in the usual way.
"""

from __future__ import annotations

import faulthandler
import os
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion import rewrite
from _pytest.config import _prepareconfig
from _pytest.main import _main
from grader_pytest_plugin import options

FILE = Path(__file__).with_name("test_name").read_text()


def compile_tests_once() -> None:
    path, compile_tests = Path(FILE).absolute(), rewrite._rewrite_test
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(Path(__file__).with_name("test_source").read_bytes())
    with warnings.catch_warnings(record=True):
        compiled = compile_tests(path, config)

    def compile_others(other: Path, config: Any) -> Any:
        return compiled if other == path else compile_tests(other, config)

    rewrite._rewrite_test = compile_others  # type: ignore[assignment]


def run(plugin: object) -> int:
    """Runs in a forked process, and returns what `pytest.main` would."""
    if faulthandler.is_enabled():
        # It was given a copy of the waiting interpreter's standard error.
        faulthandler.enable(os.dup(2))
    config.pluginmanager.register(plugin)
    try:
        return _main(config, session) or pytest.ExitCode.OK
    except pytest.UsageError as error:
        print(f"ERROR: {error}", file=sys.stderr)
        return pytest.ExitCode.USAGE_ERROR
    except (KeyboardInterrupt, pytest.exit.Exception, session.Failed):
        return pytest.ExitCode.INTERRUPTED
    except BaseException:
        traceback.print_exc()
        return pytest.ExitCode.INTERNAL_ERROR


config = _prepareconfig([*options(os.devnull), FILE])
session = pytest.Session.from_config(config)
config._do_configure()
config.hook.pytest_sessionstart(session=session)
compile_tests_once()
