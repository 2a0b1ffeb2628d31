"""Makes a forked interpreter start and end a program as a new interpreter would."""

import _thread
import _weakref
import atexit
import gc
import posix
import sys

from fork_server_ffi import NULL, Long, address_of, c_function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

SIGINT = 2
# The calls through which `start_program` reaches the program, and which count towards its recursion limit.
ENCLOSING_CALLS = 3

fflush, leave_recursive_call = c_function("fflush"), c_function("Py_LeaveRecursiveCall")


def set_arguments(import_folder: str, arguments: list[str]) -> None:
    """Sets `sys.argv`, `sys.path` and the random seeds as a new interpreter would for these arguments."""
    is_text = arguments[0] == "-c"
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[-len(sys.argv) :] = arguments
    sys.argv[:] = ["-c", *arguments[2:]] if is_text else arguments
    own_folder = __file__.rpartition("/")[0]
    sys.path[:] = [import_folder if folder == own_folder else folder for folder in sys.path]
    # Python's own `random` does this by itself after a fork.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def reset_main() -> None:
    old = vars(sys.modules["__main__"])
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__loader__ = sys.__loader__
    vars(main).update({name: old[name] for name in ("__annotations__", "__builtins__") if name in old})


def has_nothing_to_finalize(collections: "list[int]") -> bool:
    """Whether no object that the program has made would do anything when it is freed."""
    # From Python 3.14, the collector has other generations.
    if collections != older_collections() or sys.version_info >= (3, 14):
        return False
    objects = gc.get_objects(0) + gc.get_objects(1)
    kinds = set(map(type, objects))
    if any(hasattr(kind, "__del__") for kind in kinds):
        return False
    for own in objects:
        if isinstance(own, type) and hasattr(own, "__del__"):
            return False
        if isinstance(own, _weakref.ref) and not isinstance(own.__callback__, (type(None), type(len))):
            return False
    return sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__


def older_collections() -> "list[int]":
    """Changes whenever objects may have left the two young generations."""
    return [gc.get_freeze_count(), *(generation["collections"] for generation in gc.get_stats()[1:])]


def end_program(result: int, collections: "list[int]") -> int:
    """Returns the exit status, or exits at once where tearing the interpreter down would only cost time."""
    if result and getattr(sys, "last_type", None) is KeyboardInterrupt:
        # A plain start ends by that signal.
        c_function("__cxa_atexit")(Long(address_of("raise")), Long(SIGINT), NULL)
    elif not _thread._count():
        try:
            # In Python 3.9, each import of this module has its own list.
            sys.modules.get("atexit", atexit)._run_exitfuncs()
            if not _thread._count() and has_nothing_to_finalize(collections):
                sys.stdout.flush()
                sys.stderr.flush()
                fflush(NULL)
                posix._exit(-result)
        except Exception:
            pass  # The usual way out deals with it as in a plain start.
    return -result


def start_program(function: "Callable[..., int]", arguments: "list[Any]", collections: "list[int]") -> "NoReturn":
    """Ends this script, and has the interpreter call `function` with no Python frame beneath it.

    The interpreter reads the `code` of an uncaught SystemExit once the stack is empty, and this `code` is a property
    that is made only of built-in functions. So the program's tracebacks and recursion depth are its own.
    """
    statuses = map(end_program, map(function, *zip(arguments)), [collections])
    members = {"code": property(next), "__next__": statuses.__next__}
    for _ in range(ENCLOSING_CALLS):
        leave_recursive_call()
    raise type("ProgramExit", (SystemExit,), members)()
