"""What the benchmarks share: running a command for its time and memory, and printing a table."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

CHECKOUT = Path(__file__).resolve().parents[1]
UNDERSTUDY = str(CHECKOUT / "build" / "bin" / "understudy")
# The system's interpreters come first: a version manager's launcher would pad both sides of every ratio.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
ENVIRONMENT["PATH"] = "/usr/bin:" + ENVIRONMENT["PATH"]


@dataclass
class Measured:
    seconds: float
    megabytes: float  # the peak of the largest process
    cpu_seconds: float  # of all its processes


def measure(command: Sequence[str], folder: Path, stdin: Optional[Path] = None, runs: int = 1,
            status: int = 0) -> Measured:
    """The fastest of `runs` runs, each of which must end with `status`."""
    results = []
    for _ in range(runs):
        with open(stdin or os.devnull) as source, tempfile.TemporaryFile() as output:
            began = time.perf_counter()
            child = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdin=source, stdout=output, stderr=output)
            _, ended, usage = os.wait4(child.pid, 0)
            results.append(Measured(time.perf_counter() - began, usage.ru_maxrss / 1024,
                                    usage.ru_utime + usage.ru_stime))
            child.returncode = os.waitstatus_to_exitcode(ended)
            if child.returncode != status:
                output.seek(0)
                raise SystemExit(f"{command} ended with {child.returncode}:\n{output.read(4000).decode()}")
    return min(results, key=lambda result: result.seconds)


def heading(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
