#!/usr/bin/env python3
"""Times every command, through every kind of program and report format, on a small input, a large one, and one ten
times larger. Each cell is the time over the floor's for that input, and the peak memory of the largest process."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Dict, Iterator, List, Tuple

from replay import write_calls
from timing import CHECKOUT, ENVIRONMENT, UNDERSTUDY, Measured, heading, measure, row

Timed = Iterator[Tuple[str, Measured]]
FORMATS = ["text", "markdown", "json", "junit", "html"]
# A process a call is this many times dearer, so those kinds get so many times fewer calls.
PER_CALL = 1000


def run(folder: Path, *words: str, status: int = 0) -> Measured:
    return measure([UNDERSTUDY, *words], folder, status=status)


def configure(folder: Path, program: Dict[str, List[str]], operation: str = "invoice") -> None:
    (folder / ".understudy").mkdir(exist_ok=True)
    boundary = {"legacy": program, "subjects": {"Subject": {"operations": [operation]}}}
    (folder / ".understudy" / "boundary.yml").write_text(json.dumps(boundary))
    (folder / ".understudy" / "adapter.yml").write_text(json.dumps({"replacement": program}))


def main_job(folder: Path, kind: str) -> Timed:
    yield f"`record`, `{kind}:`", run(folder, "record", "--explore", "0", "--inputs", "calls.jsonl")
    yield f"`synthesize`, `{kind}:`", run(folder, "synthesize")
    yield f"`verify`, `{kind}:`", run(folder, "verify")


def on_a_bundle(folder: Path, count: int) -> Timed:
    write_calls(folder / "calls.jsonl", "invoice", count)
    yield "floor", measure(["python3", "floor.py"], folder, folder / "calls.jsonl")
    yield "`discover`", run(folder, "discover", "--require", "subject.py", "--", "python3", "floor.py", "calls.jsonl")
    configure(folder, {"server": ["python3", "server.py"]})
    yield from main_job(folder, "server")
    configure(folder, {"require": ["subject.py"]})
    yield "`record`, exploring", run(folder, "record", "--inputs", "calls.jsonl")
    yield from main_job(folder, "require")
    (folder / "wrong.py").write_text("import subject\n\ndef invoice(o):\n    return dict(subject.invoice(o), total=0)")
    for name in FORMATS:
        yield f"`verify`, all failing, {name}", run(folder, "verify", "--require", "wrong.py", "--format", name,
                                                    "--report", "json=report.json", status=1)
    yield "`report`", run(folder, "report", "report.json", "--format", "html", status=1)
    found = json.loads((folder / "report.json").read_text())["checks"][0]["differences"][0]["id"]
    yield "`explain`", run(folder, "explain", found)
    yield "`approve`", run(folder, "approve", found, "--reason", "Benchmark", "--approved-by", "Benchmark")
    yield "`verify`, all waived", run(folder, "verify", "--require", "wrong.py")
    (folder / ".understudy" / "waivers.yml").unlink()
    bundle = ".understudy/spec_bundle.yml"
    for words in (["diff", bundle, bundle], ["assumptions"], ["doctor"], ["adequacy"], ["prove", "--level", "f2"],
                  ["verify", "--runners", "differential"]):
        yield f"`{' '.join(word for word in words if word != bundle)}`", run(folder, *words)
    (folder / ".understudy" / "adapter.yml").unlink()
    yield "`init --from-spec`", run(folder, "init", "--from-spec", bundle)


def once_a_call(folder: Path, count: int) -> Timed:
    count = max(count // PER_CALL, 2)
    write_calls(folder / "calls.jsonl", "invoice", count)
    requests = [json.dumps({"id": 1, **json.loads(line)}) for line in (folder / "calls.jsonl").open()]
    (folder / "requests").write_text("\n".join(requests))
    yield "floor", measure(["xargs", "-P", "2", "-n", "1", "-d", "\n", "sh", "-c", 'echo "$0" | python3 server.py'],
                           folder, folder / "requests")
    configure(folder, {"command": ["python3", "server.py"]})
    yield from main_job(folder, "command")
    (folder / "calls.jsonl").write_text("".join(json.dumps({"op": "run", "args": [{"stdin": request}]}) + "\n"
                                                for request in requests))
    configure(folder, {"program": ["python3", "server.py"]}, "run")
    yield from main_job(folder, "program")


def on_source(folder: Path, count: int) -> Timed:
    """A function stands for a thousand calls, and the floor is compiling the file."""
    function = ("#@ requires n >= 0\n#@ ensures \\result >= {0}\n"
                "def f{0}(n: int) -> int:\n    return n * {1} + {0} if n > 9 else {0}\n\n")
    functions = range(max(count // PER_CALL, 1))

    def commit(factor: str) -> None:
        (folder / "lib.py").write_text("".join(function.format(number, factor) for number in functions))
        for words in (["init"], ["add", "lib.py"], ["-c", "user.name=b", "-c", "user.email=b", "commit", "-m", "b"]):
            subprocess.run(["git", *words], cwd=folder, env=ENVIRONMENT, check=True, capture_output=True)

    commit("2")
    shutil.copy(folder / "lib.py", folder / "old.py")
    commit("(1 + 1)")
    yield "floor", measure(["python3", "-B", "lib.py"], folder)
    yield "`compare`", run(folder, "compare", "--old", "old.py", "--new", "lib.py", "--fn", "f0")
    yield "`pr`", run(folder, "pr")
    yield "`check`", run(folder, "check", "lib.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=50_000, help="calls in the large input")
    groups = {group.__name__: group for group in (on_a_bundle, once_a_call, on_source)}
    parser.add_argument("--groups", nargs="+", choices=groups, default=list(groups))
    options = parser.parse_args()
    sizes = [100, options.large, 10 * options.large]
    heading("Command", *(f"{size:,}" for size in sizes), "Growth over the last step")
    for group in options.groups:
        results = []
        for size in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                shutil.copytree(CHECKOUT / "bench" / "subjects", scratch, dirs_exist_ok=True)
                results.append(dict(groups[group](Path(scratch), size)))
        for name in results[0]:
            cells = [f"{times[name].seconds:.2f} s" if name == "floor" else
                     f"{times[name].seconds / times['floor'].seconds:.2f}, {times[name].megabytes:.0f} MB"
                     for times in results]
            row(name, *cells, f"{results[2][name].seconds / results[1][name].seconds:.1f}")


if __name__ == "__main__":
    main()
