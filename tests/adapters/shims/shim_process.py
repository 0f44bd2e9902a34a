"""Runs a shim by itself, as docs/shims.md describes, without the executables around it."""

import json
import os
import subprocess
from pathlib import Path

SHIMS = Path(__file__).resolve().parents[3] / "adapters" / "shims"


def write_setup(folder, require, subjects, **settings):
    defaults = {"target": None, "operations": None, "state": [], "stateful": False}
    setup = {
        "root": str(folder),
        "require": [str(name) for name in require],
        "subjects": {name: {**defaults, **subject} for name, subject in subjects.items()},
        "externals": [],
        "live": False,
        "coverage": False,
        "output": None,
        **settings,
    }
    path = folder / "setup.json"
    path.write_text(json.dumps(setup))
    return {**os.environ, "UNDERSTUDY_SETUP": str(path)}


def read_line(text):
    """Without the names of externals' parameters, which only an installed external has; see test_outcalls.py."""
    return {key: value for key, value in json.loads(text).items() if key != "parameters"}


def serve(command, folder, require, subjects, requests, **settings):
    """Returns the replies, without their ids, to $hello and then to each request."""
    requests = [{"op": "$hello"}, *requests]
    requests = [{"id": n, **request, "args": request.get("args", [])} for n, request in enumerate(requests, 1)]
    lines = "".join(json.dumps(request, separators=(",", ":")) + "\n" for request in requests)
    done = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, cwd=folder, timeout=60,
                          env=write_setup(folder, require, subjects, **settings))
    replies = [read_line(line) for line in done.stdout.splitlines()]
    assert [reply.pop("id") for reply in replies] == list(range(1, len(replies) + 1))
    return replies


def record(command, variables, folder, require, subjects, **settings):
    """Returns the finished driver, and its calls, each with the `test` that made it."""
    output = folder / "output"
    output.mkdir()
    environment = {**write_setup(folder, require, subjects, output=str(output), **settings), **variables}
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, timeout=120, env=environment)
    calls = []
    for path in sorted(output.glob("*.jsonl")):
        test = None
        for line in map(read_line, path.read_bytes().splitlines()):
            test = line.get("test", test)
            if "op" in line:
                calls.append({**line, "test": test})
    return done, calls
