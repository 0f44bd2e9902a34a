#!/usr/bin/env python3
"""Scores `understudy compare` on pairs of functions with known verdicts.

Each line of the file has `name`, `old` and `new` (each a `file` and its `source`, with a function `f`), `flags`, and
`expect`: "same" or "differ". It fails on a wrong verdict, or if under 90% are decided.
"""
import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

UNDERSTUDY = Path(__file__).resolve().parents[1] / "build/bin/understudy"
VERDICTS = {0: "same", 1: "differ"}


def compare(pair: dict[str, Any], budget: str) -> tuple[str, str, float]:
    """The verdict, how it was reached or why it was not, and the seconds that the whole command took."""
    with tempfile.TemporaryDirectory() as folder:
        for side in ("old", "new"):
            (Path(folder) / side).mkdir()
            (Path(folder) / side / pair[side]["file"]).write_text(pair[side]["source"])
        command = [str(UNDERSTUDY), "compare", "--old", "old/" + pair["old"]["file"], "--new",
                   "new/" + pair["new"]["file"], "--fn", "f", "--budget", budget, "--format", "json", *pair["flags"]]
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds = time.perf_counter() - start
    if done.returncode not in (0, 1, 3):
        return "undecided", f"status {done.returncode}: {done.stderr.strip()}", seconds
    check = json.loads(done.stdout)["checks"][0]
    how = json.dumps(check["differences"][0]["input"]) if check["differences"] else check["scope"].get("method")
    return VERDICTS.get(done.returncode, "undecided"), how or check["reason"], seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--budget", default="10")
    parser.add_argument("--only", default="", help="a part of a pair's name, or of its files' names")
    options = parser.parse_args()
    pairs = [json.loads(line) for line in options.pairs.read_text().splitlines() if line.strip()]
    pairs = [each for each in pairs if options.only in f'{each["name"]} {each["old"]["file"]} {each["new"]["file"]}']
    times = defaultdict(list)
    outcomes = []
    for pair in pairs:
        verdict, how, seconds = compare(pair, options.budget)
        outcomes.append("right" if verdict == pair["expect"] else verdict if verdict == "undecided" else "WRONG")
        languages = {Path(pair[side]["file"]).suffix for side in ("old", "new")}
        times[languages.pop() if len(languages) == 1 else "across"].append(seconds)
        print(f"{outcomes[-1]:9} {seconds:6.2f} s  {pair['name']}: {how}", flush=True)
    for language, seconds_taken in sorted(times.items()):
        p95 = sorted(seconds_taken)[math.ceil(0.95 * len(seconds_taken)) - 1]
        median = statistics.median(seconds_taken)
        print(f"{language:7} {len(seconds_taken):3} pairs, median {median:.2f} s, p95 {p95:.2f} s")
    print(f"{outcomes.count('right')} right, {outcomes.count('WRONG')} wrong, {outcomes.count('undecided')} undecided")
    return 0 if pairs and "WRONG" not in outcomes and outcomes.count("right") >= 0.9 * len(pairs) else 1


if __name__ == "__main__":
    sys.exit(main())
