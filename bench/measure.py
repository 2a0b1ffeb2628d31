"""Times commands that take turns, so that a change in the machine's load hits them alike."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Command:
    words: Sequence[str | Path]
    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    prepare: Callable[[], None] = lambda: None
    # Raises if the output shows that the work was not done.
    check: Callable[[Path], None] = lambda output: None


@dataclass
class Cost:
    seconds: float
    peak_mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s"


def once(command: Command) -> Cost:
    command.prepare()
    environment = {**os.environ, **command.environment}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.NamedTemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command.words, cwd=command.folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            said = Path(output.name).read_bytes()[-1000:] + errors.read()[-1000:]
            raise RuntimeError(f"{command.words[0]} ended with {process.returncode}: {said.decode(errors='replace')}")
        command.check(Path(output.name))
    return Cost(seconds, usage.ru_maxrss / 1024)


def in_turns(commands: Sequence[Command], rounds: int, warm_up: bool = True) -> list[Cost]:
    """The median time and the largest peak of each command."""
    for command in commands if warm_up else []:
        once(command)
    costs = [[once(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(statistics.median(cost.seconds for cost in own), max(cost.peak_mib for cost in own))
        for own in zip(*costs, strict=True)
    ]
