"""A Python interpreter that waits, and forks for each run.

This process never learns what is run. Only the child reads the request, and it enters the run's Landlock rules before
it opens the program. The launcher's side is in launcher/fork_server.rs.
"""

import _ctypes
import _socket
import _thread
import _weakref
import atexit
import gc
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

# These numbers are the same on x86-64 and AArch64, except for that of waitid.
SYS_LANDLOCK_ADD_RULE, SYS_LANDLOCK_RESTRICT_SELF = 445, 446
SYS_WAITID = {"x86_64": 247, "aarch64": 95}[posix.uname().machine]
RULE_PATH_BENEATH, READ_FILE_AND_FOLDER = 1, 0b1100
PR_SET_PDEATHSIG, SIGINT, SIGKILL = 1, 2, 9
SIGINFO_BYTES, RUSAGE_BYTES = 128, 144
MAX_REQUEST_BYTES = 64 << 10
# The standard streams and the Landlock rules.
DESCRIPTOR_COUNT = 4
# The calls through which `start_program` reaches the program, and which count towards its recursion limit.
ENCLOSING_CALLS = 2


class Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "l"


class Int(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "i"


def c_function(name: str, result: type = Int) -> "Callable[..., int]":
    """A function of the C library or of Python's C API. It keeps the interpreter's lock."""
    flags = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_PYTHONAPI
    prototype = type(name, (_ctypes.CFuncPtr,), {"_flags_": flags, "_restype_": result})
    function: Callable[..., int] = prototype(_ctypes.dlsym(_ctypes.dlopen(None), name))
    return function


syscall, prctl, fflush, memset = map(c_function, ("syscall", "prctl", "fflush", "memset"))
fopen = c_function("fopen", Long)
run_file, run_text = c_function("PyRun_SimpleFileExFlags"), c_function("PyRun_SimpleStringFlags")
leave_recursive_call = c_function("Py_LeaveRecursiveCall")
NULL = Long(0)


def serve(launcher: "_socket.socket") -> None:
    """Returns only in a child. The end of each child is reported in the kernel's own structures."""
    info, usage = bytes(SIGINFO_BYTES), bytes(RUSAGE_BYTES)
    child = 0
    while launcher.recv(1):
        # The child was left unreaped, so that its id stayed its own while the launcher killed its group.
        if child:
            syscall(SYS_WAITID, posix.P_PID, child, NULL, posix.WEXITED, NULL)
        if not (child := posix.fork()):
            return
        if syscall(SYS_WAITID, posix.P_PID, child, info, posix.WEXITED | posix.WNOWAIT, usage):
            break
        launcher.sendmsg([info, usage])
        # The next child must find nothing of this one.
        memset(info, 0, Long(SIGINFO_BYTES))
        memset(usage, 0, Long(RUSAGE_BYTES))
    posix._exit(0)


def enter_sandbox(descriptors: "memoryview") -> None:
    *streams, rules = descriptors
    posix.setpgid(0, posix.getpid())
    own_folder = posix.open("/proc/self", posix.O_PATH)
    rule = READ_FILE_AND_FOLDER.to_bytes(8, sys.byteorder) + own_folder.to_bytes(4, sys.byteorder)
    if (
        syscall(SYS_LANDLOCK_ADD_RULE, rules, RULE_PATH_BENEATH, rule, 0)
        or syscall(SYS_LANDLOCK_RESTRICT_SELF, rules, 0)
        or prctl(PR_SET_PDEATHSIG, Long(SIGKILL))
    ):
        raise OSError("cannot enter the sandbox")
    for number, stream in enumerate(streams):
        posix.dup2(stream, number)
    for descriptor in (*descriptors, own_folder):
        posix.close(descriptor)


def reset_interpreter(import_folder: str, arguments: list[str]) -> None:
    """Makes it what it would be, had it been started with these arguments."""
    is_text = arguments[0] == "-c"
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[-len(sys.argv) :] = arguments
    sys.argv[:] = ["-c", *arguments[2:]] if is_text else arguments
    if sys.path[0] == __file__.rpartition("/")[0]:
        sys.path[0] = import_folder
    old = vars(sys.modules["__main__"])
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__loader__ = sys.__loader__
    vars(main).update({name: old[name] for name in ("__annotations__", "__builtins__") if name in old})
    # Python's own `random` does this by itself after a fork.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def has_nothing_to_finalize(collections: "list[int]") -> bool:
    """Whether no object that the program has made would do anything when it is freed."""
    # Its objects are in the two young generations, unless one of the older ones has been collected since the fork.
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
    return [generation["collections"] for generation in gc.get_stats()[1:]]


def end_program(result: int, collections: "list[int]") -> int:
    """Returns the exit status, or exits at once where tearing the interpreter down would only cost time."""
    if result and getattr(sys, "last_type", None) is KeyboardInterrupt:
        # A plain start ends by that signal.
        c_function("__cxa_atexit")(Long(_ctypes.dlsym(_ctypes.dlopen(None), "raise")), Long(SIGINT), NULL)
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


def main(socket: int) -> None:
    launcher = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, socket)
    gc.collect()
    collections = older_collections()
    launcher.send(posix.getpid().to_bytes(4, sys.byteorder))
    serve(launcher)

    request, ((_, _, descriptors),), _, _ = launcher.recvmsg(MAX_REQUEST_BYTES, _socket.CMSG_SPACE(4 * DESCRIPTOR_COUNT))
    enter_sandbox(memoryview(descriptors).cast("i"))
    import_folder, script, *arguments = request.decode(sys.getfilesystemencoding(), "surrogateescape").split("\0")
    reset_interpreter(import_folder, arguments)
    _, path, _, *texts = request.split(b"\0")
    if not script:
        function, call = run_text, [texts[0], NULL]
    elif file := fopen(path, b"rbe"):
        function, call = run_file, [Long(file), path, 1, NULL]
    else:
        raise OSError("cannot open the program")
    launcher.send(posix.getpid().to_bytes(4, sys.byteorder))
    launcher.close()
    start_program(function, call, collections)
