"""Does, once and in a waiting interpreter, all that pytest does before it opens a test file, and compiles that file.

It is imported in an empty folder, and only for tests that have no configuration file and no conftest.py. It relies on
pytest's internals. If those differ, the import fails, and each test then starts pytest in the usual way.
"""

from __future__ import annotations

import faulthandler
import os
import warnings
from pathlib import Path
from typing import Any

import _pytest.config
import pytest
from _pytest.assertion import rewrite
from grader_events import open_project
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


def resume(arguments: object, plugins: list[object], **others: object) -> pytest.Config:
    """Replaces the first step of `pytest.main` in a forked process, and skips the set-up that is already done.

    All else runs as usual, so the tested code has the same stack beneath it, and its errors are handled alike.
    """
    if faulthandler.is_enabled():
        # It was given a copy of the waiting interpreter's standard error.
        faulthandler.enable(os.dup(2))
    _pytest.config._prepareconfig = prepare_config
    open_project()
    for plugin in plugins:
        config.pluginmanager.register(plugin)
    answer_once(pytest.Session, "from_config", session)
    answer_once(config, "_do_configure", None)
    answer_once(config.hook, "pytest_sessionstart", None)
    # The process ends right after the test, and this would first collect all garbage several times.
    config._ensure_unconfigure = lambda: None  # type: ignore[method-assign]
    return config


def answer_once(owner: object, name: str, result: object) -> None:
    original = getattr(owner, name)

    def answer(*arguments: object, **keywords: object) -> object:
        setattr(owner, name, original)
        return result

    setattr(owner, name, answer)


prepare_config = _pytest.config._prepareconfig
config = prepare_config([*options(os.devnull), FILE])
session = pytest.Session.from_config(config)
config._do_configure()
config.hook.pytest_sessionstart(session=session)
compile_tests_once()
_pytest.config._prepareconfig = resume  # type: ignore[assignment]
