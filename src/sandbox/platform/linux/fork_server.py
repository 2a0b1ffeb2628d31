"""A Python interpreter that waits, and forks for each run.

This process never learns what is run. Only the child reads the request, and it enters the run's Landlock rules before
it opens the program. The launcher's side is in launcher/fork_server.rs.
"""

import _socket
import gc
import posix
import sys

from fork_server_ffi import NULL, Long, c_function
from fork_server_program import older_collections, reset_main, set_arguments, start_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# These numbers are the same on x86-64 and AArch64, except for that of waitid.
SYS_LANDLOCK_ADD_RULE, SYS_LANDLOCK_RESTRICT_SELF = 445, 446
SYS_WAITID = {"x86_64": 247, "aarch64": 95}[posix.uname().machine]
RULE_PATH_BENEATH, READ_FILE_AND_FOLDER = 1, 0b1100
PR_SET_PDEATHSIG, SIGKILL = 1, 9
SIGINFO_BYTES, RUSAGE_BYTES = 128, 144
MAX_REQUEST_BYTES = 64 << 10
# The standard streams and the Landlock rules.
DESCRIPTOR_COUNT = 4

syscall, prctl, memset = map(c_function, ("syscall", "prctl", "memset"))
fopen = c_function("fopen", Long)
run_file, run_text = c_function("PyRun_SimpleFileExFlags"), c_function("PyRun_SimpleStringFlags")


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


def inherited_descriptors(socket: int) -> "dict[int, int | None]":
    """Maps each further open descriptor to the output stream of which it is a copy, or to `None` for /dev/null.

    All children would share these, and could pass data through them. So each child replaces them, and the server
    ends if it has any of another kind.
    """
    known = {posix.fstat(1)[1:3]: 1, posix.fstat(2)[1:3]: 2, posix.stat("/dev/null")[1:3]: None}
    found = {}
    for number in set(map(int, posix.listdir("/proc/self/fd"))) - {0, 1, 2, socket}:
        try:
            inode_and_device = posix.fstat(number)[1:3]
        except OSError:
            continue  # It was the listing's own.
        if inode_and_device not in known:
            sys.exit("a module has left a file open")
        found[number] = known[inode_and_device]
    return found


def replace_descriptors(inherited: "dict[int, int | None]") -> None:
    for number, stream in inherited.items():
        own = posix.open("/dev/null", posix.O_RDWR) if stream is None else posix.dup(stream)
        posix.dup2(own, number, inheritable=posix.get_inheritable(number))
        posix.close(own)


def enter_sandbox(descriptors: "memoryview") -> None:
    *streams, rules = descriptors
    # The seccomp policy passes on only this form of the call.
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


def receive_run(launcher: "_socket.socket") -> list[bytes]:
    """Returns only in a child, which is confined by then, with the script's path and the arguments."""
    inherited = inherited_descriptors(launcher.fileno())
    launcher.send(posix.getpid().to_bytes(4, sys.byteorder))
    serve(launcher)
    request, ((_, _, descriptors),), _, _ = launcher.recvmsg(
        MAX_REQUEST_BYTES, _socket.CMSG_SPACE(4 * DESCRIPTOR_COUNT)
    )
    enter_sandbox(memoryview(descriptors).cast("i"))
    replace_descriptors(inherited)
    import_folder, _, *arguments = request.decode(sys.getfilesystemencoding(), "surrogateescape").split("\0")
    set_arguments(import_folder, arguments)
    return request.split(b"\0")[1:]


def connect(socket: int) -> "_socket.socket":
    gc.collect()
    return _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, socket)


def report_child(launcher: "_socket.socket") -> None:
    launcher.send(posix.getpid().to_bytes(4, sys.byteorder))
    launcher.close()


def file_arguments(path: bytes) -> list[object]:
    """The arguments with which `run_file` runs this script."""
    if not (file := fopen(path, b"rbe")):
        raise OSError("cannot open the program")
    return [Long(file), path, 1, NULL]


def serve_programs(socket: int) -> None:
    """Each child starts the program that it is sent."""
    launcher = connect(socket)
    collections = older_collections()
    path, _, *texts = receive_run(launcher)
    reset_main()
    function, call = (run_file, file_arguments(path)) if path else (run_text, [texts[0], NULL])
    report_child(launcher)
    start_program(function, call, collections)


def is_beside_server(module: object) -> bool:
    return str(getattr(module, "__dict__", {}).get("__file__")).rpartition("/")[0] == __file__.rpartition("/")[0]


def serve_script(socket: int, arguments: list[str], report_start: "Callable[[], None]") -> None:
    """Starts a script, and forks where that calls `wait_for_run`. Each child goes on with its own arguments."""
    own_path = arguments[0].encode(sys.getfilesystemencoding(), "surrogateescape")

    def wait_for_run() -> None:
        report_start()
        own_modules = [module for module in sys.modules.values() if is_beside_server(module)]
        launcher = connect(socket)
        path, *_ = receive_run(launcher)
        report_child(launcher)
        # The only other script is the one with which a new server is tried.
        if path.rpartition(b"/")[2] != own_path.rpartition(b"/")[2]:
            posix._exit(run_file(*file_arguments(path)))
        # The run may read only its own copies. `multiprocessing` reads the script again to start a process.
        folder = path.decode(sys.getfilesystemencoding(), "surrogateescape").rpartition("/")[0]
        for module in own_modules:
            module.__file__ = f"{folder}/{str(module.__file__).rpartition('/')[2]}"

    set_arguments(sys.path[0], arguments)
    reset_main()
    vars(sys.modules["__main__"])["wait_for_run"] = wait_for_run
    start_program(run_file, file_arguments(own_path), [])
