"""Measures commands in interleaved rounds, so that a change in the machine's load affects them all equally."""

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
    arguments: Sequence[str | Path]
    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    # Runs before each measurement, and is not timed.
    prepare: Callable[[], None] = lambda: None
    # Raises if the output shows that the work was not done.
    check: Callable[[Path], None] = lambda output: None


@dataclass
class Cost:
    seconds: float
    peak_mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s"


def measure_once(command: Command) -> Cost:
    command.prepare()
    environment = {**os.environ, **command.environment}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.NamedTemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command.arguments,
            cwd=command.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            messages = (Path(output.name).read_bytes()[-1000:] + errors.read()[-1000:]).decode(errors="replace")
            raise RuntimeError(f"{command.arguments[0]} ended with {process.returncode}: {messages}")
        command.check(Path(output.name))
    return Cost(seconds, usage.ru_maxrss / 1024)


def measure_interleaved(commands: Sequence[Command], rounds: int, warm_up: bool = True) -> list[Cost]:
    """Returns the median time and the highest peak memory of each command."""
    for command in commands if warm_up else []:
        measure_once(command)
    costs = [[measure_once(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(statistics.median(cost.seconds for cost in samples), max(cost.peak_mib for cost in samples))
        for samples in zip(*costs, strict=True)
    ]
