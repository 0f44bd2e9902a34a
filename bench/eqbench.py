#!/usr/bin/env python3
"""Runs `compare` on six suites of EqBench (Badihi, Li and Rubin, MSR 2021), in C and in Java."""

import argparse
import json
import re
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import List, NamedTuple

from timing import ENVIRONMENT, UNDERSTUDY, heading, row

SUITES = ["CLEVER", "REVE", "airy", "bess", "dart", "tcas"]
DESCRIPTIONS = {"c": "C-Desc.json", "java": "J-Desc.json"}
VERDICTS = {0: "same", 1: "differ", 3: "inconclusive"}


class Pair(NamedTuple):
    name: str
    folder: Path
    language: str

    @property
    def label(self) -> str:
        return "same" if self.folder.name == "Eq" else "differ"

    def source(self, side: str) -> Path:
        return next(self.folder.glob(f"{side}*.{self.language}"))


class Result(NamedTuple):
    pair: Pair
    verdict: str
    seconds: float


def entry_of(pair: Pair) -> str:
    """The client that the description names, else the function that it names, else the file's first."""
    description = pair.folder / DESCRIPTIONS[pair.language]
    # Not all of the descriptions are valid JSON.
    text = description.read_text() if description.exists() else ""
    client = re.search(r'"program name": *"\w+\.(\w+)"', text)
    named = client or re.search(r'"(?:function|method) name": *"(\w+)"', text)
    first = named or re.search(r"\b(?:int|double|void) +(\w+) *\([^;{]*\)\s*\{", pair.source("old").read_text())
    assert first, f"{pair.folder} has no function"
    return first[1]


def run(pair: Pair, budget: str) -> Result:
    started = time.monotonic()
    done = subprocess.run([UNDERSTUDY, "compare", "--old", pair.source("old"), "--new", pair.source("new"), "--fn",
                           entry_of(pair), "--budget", budget, "--format", "json"],
                          env=ENVIRONMENT, capture_output=True, text=True)
    result = Result(pair, VERDICTS.get(done.returncode, "error"), time.monotonic() - started)
    if result.verdict != pair.label:
        check = json.loads(done.stdout)["checks"][0] if done.returncode in VERDICTS else {"reason": done.stderr.strip()}
        why = json.dumps(check["differences"][0]) if check.get("differences") else check["reason"]
        print(f"{pair.name} in {pair.language}: {result.verdict}: {why}", flush=True)
    return result


def summarise(title: str, results: List[Result]) -> None:
    def count(label: str, verdict: str) -> int:
        return sum(result.pair.label == label and result.verdict == verdict for result in results)

    decided = sum(result.verdict in ("same", "differ") for result in results)
    row(title, str(len(results)), f"{decided} ({decided / len(results):.0%})", str(count("same", "same")),
        str(count("same", "differ")), str(count("differ", "differ")), str(count("differ", "same")),
        f"{statistics.median(result.seconds for result in results):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a checkout of EqBench")
    parser.add_argument("--budget", default="30", help="seconds for each pair")
    parser.add_argument("--only", default="", metavar="PATTERN", help="such as 'REVE/.*/Eq java'")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    root = options.folder.resolve() / "benchmarks"
    pairs = [Pair(str(folder.relative_to(root)), folder, language) for language in DESCRIPTIONS for suite in SUITES
             for folder in sorted((root / suite).glob("*/*")) if folder.name in ("Eq", "Neq")]
    pairs = [pair for pair in pairs if re.search(options.only, f"{pair.name} {pair.language}")]
    if not pairs:
        parser.error(f"{root} holds no such pair")
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda pair: run(pair, options.budget), pairs))
    heading("Suite", "Pairs", "Decided", "Eq, proved", "Eq, differs", "Neq, differs", "Neq, proved", "Median")
    for language in DESCRIPTIONS:
        for suite in [*SUITES, ""]:
            chosen = [each for each in results if each.pair.language == language and each.pair.name.startswith(suite)]
            if chosen:
                summarise(f"{suite or 'all'}, {language}", chosen)


if __name__ == "__main__":
    main()
