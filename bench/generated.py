#!/usr/bin/env python3
"""Times f2 and `differential` against the two sides' floors, and the first shrunk counterexample against Hypothesis."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Dict, List, Sequence, Tuple

from replay import LANGUAGES
from timing import CHECKOUT, ENVIRONMENT, UNDERSTUDY, heading, measure, row

CHECKS = {
    "f2": ["prove", "--level", "f2", "--scope", "size=6", "--alphabet", "abcdefg "],
    "differential": ["verify", "--runners", "differential", "--budget", "15"],
}
# The parameters, the legacy's result, the replacement's, the arguments of two recorded calls, and the strategies.
BUGS: Dict[str, Tuple[str, str, str, Sequence[object], str]] = {
    "a border": ("grams", "9 if grams > 500 else 5", "9 if grams >= 500 else 5", [[20], [900]], "st.integers(0, 1000)"),
    "a rounding tie": ("cents, parts", "(2 * cents + parts) // (2 * parts) if parts > 0 else 0",
                       "round(cents / parts) if parts > 0 else 0", [[900, 3], [70, 7]],
                       "st.integers(0, 1000), st.integers(1, 10)"),
    "repeated spaces": ("text", "text.split()", "text.split(' ') if text else []", [["a b"], ["one"]], "st.text()"),
    "repeats in a list": ("items", "sorted(items)", "sorted(set(items))", [[[3, 1, 2]], [[5]]],
                          "st.lists(st.integers())"),
    "a letter beyond ASCII": ("text", "len(text)", "len(text.encode())", [["abc"], ["hello"]], "st.text()"),
}
LOGGING = """import json, subject
log = open({!r}, "a", buffering=1)
def words(text):
    log.write(json.dumps(dict(subject="Subject", op="words", args=[text])) + "\\n")
    return subject.words(text)
"""
HYPOTHESIS = """import sys
from hypothesis import given, seed, settings, strategies as st
import legacy, new
@seed(int(sys.argv[1]))
@settings(database=None, max_examples=100_000, deadline=None)
@given(st.tuples({}))
def test(args):
    assert legacy.f(*args) == new.f(*args)
try:
    test()
except AssertionError:
    print("found:", file=sys.stderr, flush=True)
"""


def freeze(folder: Path, boundary: str, op: str, calls: Sequence[object]) -> None:
    (folder / ".understudy").mkdir(exist_ok=True)
    (folder / ".understudy" / "boundary.yml").write_text(boundary)
    (folder / "seeds.jsonl").write_text("".join(json.dumps({"op": op, "args": args}) + "\n" for args in calls))
    measure([UNDERSTUDY, "record", "--explore", "0", "--inputs", "seeds.jsonl"], folder)
    measure([UNDERSTUDY, "synthesize"], folder)


def log_calls(folder: Path, name: str) -> None:
    """Leaves in NAME.jsonl the calls that a check makes, for the floors to make too."""
    (folder / "logging_subject.py").write_text(LOGGING.format(f"{name}.jsonl"))
    freeze_subject(folder, "python")
    measure([UNDERSTUDY, *CHECKS[name], "--require", "logging_subject.py", "--allow-side-effects"], folder)


def freeze_subject(folder: Path, language: str) -> None:
    extension, _, _, target = LANGUAGES[language]
    freeze(folder, f"legacy: {{require: [subject.{extension}]}}\n"
           f"subjects: {{Subject: {{target: {target}, operations: [words]}}}}", "words", [["a b"], ["one two"]])


def time_throughput(folder: Path, language: str, name: str, runs: int) -> None:
    extension, interpreter, _, _ = LANGUAGES[language]
    freeze_subject(folder, language)
    command = [UNDERSTUDY, *CHECKS[name], "--require", f"subject.{extension}", "--report", "json=report.json"]
    side = f"{interpreter} floor.{extension} <{name}.jsonl >/dev/null"
    # In turn, so that a change in the machine's load hits both.
    pairs = [(measure(command, folder), measure(["sh", "-c", f"{side} & {side}; wait"], folder)) for _ in range(runs)]
    taken, floor = (min((pair[which] for pair in pairs), key=lambda result: result.seconds) for which in (0, 1))
    cases = json.loads((folder / "report.json").read_text())["checks"][0]["cases"]
    with (folder / f"{name}.jsonl").open() as calls:
        scale = cases / sum(1 for _ in calls)
    row(language, name, f"{cases:,}", f"{cases / taken.seconds:,.0f}", f"{taken.seconds / floor.seconds / scale:.2f}",
        f"{taken.cpu_seconds / floor.cpu_seconds / scale:.2f}", f"{taken.megabytes:.0f}")


def seconds_to_find(command: List[str], folder: Path) -> float:
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE) as child:
        found = any(line.startswith(b"found:") for line in child.stderr or [])
        seconds = time.perf_counter() - began
        child.terminate()
    if not found:
        raise SystemExit(f"{command} found nothing in {folder}")
    return seconds


def time_finding(folder: Path, name: str, seeds: int) -> None:
    parameters, legacy, replacement, calls, strategies = BUGS[name]
    for file, result in (("legacy.py", legacy), ("new.py", replacement)):
        (folder / file).write_text(f"def f({parameters}):\n    return {result}\n")
    (folder / "search.py").write_text(HYPOTHESIS.format(strategies))
    freeze(folder, "legacy: {require: [legacy.py]}\nsubjects: {Subject: }", "f", calls)
    commands = ([UNDERSTUDY, "verify", "--runners", "differential", "--require", "new.py", "--seed"],
                ["python3", "search.py"])
    times = [[seconds_to_find([*command, str(seed)], folder) for command in commands] for seed in range(1, seeds + 1)]
    ours, theirs = (statistics.median(pair[side] for pair in times) for side in (0, 1))
    row(name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--languages", nargs="*", choices=LANGUAGES, default=list(LANGUAGES))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    heading("Shim", "Check", "Cases", "Cases a second", "Time / floors", "The same in CPU time", "MB")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(CHECKOUT / "bench" / "subjects", scratch, dirs_exist_ok=True)
        for name in CHECKS if options.languages else ():
            log_calls(Path(scratch), name)
            for language in options.languages:
                time_throughput(Path(scratch), language, name, options.runs)
    print()
    heading("Bug", "`differential`", "Hypothesis", "Ratio")
    for name in BUGS if options.seeds else ():
        with tempfile.TemporaryDirectory() as scratch:
            time_finding(Path(scratch), name, options.seeds)


if __name__ == "__main__":
    main()
