"""Starts a fork server. Its arguments are a socket, and then the modules to import, or `--` and a script to run.

It prints `ready`, the CPU time and the memory that a plain start takes, and the names that the imports looked for. So
that these figures are right, it is small, and loads the server itself as late as it can.
"""

import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


class ImportRecorder:
    """Notes the name of each module that is looked for, since a program's own file of that name would be found."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self.names.add(name.partition(".")[0])


def own_status(field: bytes) -> int:
    with open("/proc/self/status", "rb") as status:
        return int(status.read().partition(field)[2].split()[0])


def report_start(recorder: ImportRecorder) -> None:
    sys.meta_path.remove(recorder)
    if own_status(b"\nThreads:") > 1:
        sys.exit("a module has started a thread, which a child would lack")
    with open(1, "w", closefd=False) as output:
        print("ready", time.process_time_ns(), own_status(b"\nVmHWM:") << 10, *recorder.names, end="", file=output)


def load_server() -> "ModuleType":
    """Leaves no trace in `sys.modules`."""
    plain_modules = set(sys.modules)
    # With -I, the script's folder is not on the path.
    sys.path.insert(0, __file__.rpartition("/")[0])
    server = __import__("fork_server")
    del sys.path[0]
    for module in set(sys.modules) - plain_modules:
        del sys.modules[module]
    return server


recorder = ImportRecorder()
sys.meta_path.insert(0, recorder)
socket, words = int(sys.argv[1]), sys.argv[2:]
if words[:1] == ["--"]:
    load_server().serve_script(socket, words[1:], lambda: report_start(recorder))
for module in words:
    __import__(module)
report_start(recorder)
load_server().serve_programs(socket)
