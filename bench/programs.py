#!/usr/bin/env python3
"""Times `verify` of a `program:` and a `command:` against `xargs -P` on the same invocations."""

import argparse
import json
import os
import tempfile
from pathlib import Path
from typing import Dict, List

from timing import UNDERSTUDY, heading, measure, row

# Each replies with the number in its request, which xargs passes as a word because it can give no stdin.
SHELL_COMMAND = r"""[ -n "$1" ] || read -r line; line=${1:-$line}; line=${line#*[}; echo "{\"return\":${line%%]*}}" """
PYTHON_COMMAND = """import json, sys
print(json.dumps({"return": json.loads(sys.argv[1] if sys.argv[1:] else input())["args"][0]}))"""
# The kind, the words, and the share of --calls that it makes. The quickest programs show the overhead most.
PROGRAMS = {
    "`echo`": ("program", ["/bin/echo"], 1.0),
    "Python, printing": ("program", ["python3", "-c", "import sys; print(sys.argv[1])"], 0.1),
    "`sh`": ("command", ["sh", "-c", SHELL_COMMAND, "sh"], 1.0),
    "Python, with `json`": ("command", ["python3", "-c", PYTHON_COMMAND], 0.1),
}


def freeze(folder: Path, kind: str, words: List[str], count: int) -> None:
    (folder / ".understudy").mkdir(exist_ok=True)
    for name, settings in (("boundary", {"legacy": {kind: words}, "subjects": {"Tool": None}}),
                           ("adapter", {"replacement": {kind: words}})):
        (folder / ".understudy" / f"{name}.yml").write_text(json.dumps(settings))
    calls: List[Dict[str, object]] = [
        {"op": "run", "args": [{"argv": [str(n)]} if kind == "program" else n]} for n in range(count)]
    (folder / "calls.jsonl").write_text("".join(json.dumps(call) + "\n" for call in calls))
    (folder / "words").write_text(
        "".join(f"{n if kind == 'program' else json.dumps(call)}\n" for n, call in enumerate(calls)))
    measure([UNDERSTUDY, "record", "--explore", "0", "--inputs", "calls.jsonl"], folder)
    measure([UNDERSTUDY, "synthesize"], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    heading("Kind", "Program", "Calls", "`xargs`", "`verify` / `xargs`", "The same in CPU time")
    for name, (kind, words, share) in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder, count, jobs = Path(scratch), max(int(options.calls * share), 1), str(options.jobs)
            freeze(folder, kind, words, count)
            # In turn, so that a change in the machine's load hits both.
            floors, runs = zip(*[
                (measure(["xargs", "-P", jobs, "-n", "1", "-d", "\n", *words], folder, folder / "words"),
                 measure([UNDERSTUDY, "verify", "--jobs", jobs], folder))
                for _ in range(options.runs)])
            floor = min(run.seconds for run in floors)
            row(f"`{kind}:`", name, f"{count:,}", f"{floor:.2f} s", f"{min(run.seconds for run in runs) / floor:.2f}",
                f"{min(run.cpu_seconds for run in runs) / min(run.cpu_seconds for run in floors):.2f}")


if __name__ == "__main__":
    main()
