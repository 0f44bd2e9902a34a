#!/usr/bin/env python3
"""Times whole proofs: each language's cases, loop-free Python against CrossHair, and a pull request."""

import argparse
import ast
import math
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Sequence

from timing import CHECKOUT, ENVIRONMENT, UNDERSTUDY, heading, measure, row

CASES = CHECKOUT / "tests" / "prove" / "cases"
STATUS = {"same": 0, "differ": 1}
CHANGED = 100
FUNCTION = """
def fee{0}(cents: int, count: int) -> int:
{1}
"""
BEFORE = """\
    if count <= 0:
        raise ValueError("no items")
    if cents * 3 > {0} * 100:
        return (cents - {0}) // 7
    return max(cents, {0})"""
AFTER = """\
    if count < 1:
        raise ValueError("no items")
    least = cents if cents > {0} else {0}
    return least if 3 * cents <= {0} * 100 else (cents - {0}) // 7"""


def decided_cases(folder: Path) -> list[tuple[Path, list[str], int]]:
    """Each file with `before` and `after` that a proof decides, with its flags and the exit status."""
    found = []
    for path in sorted(folder.iterdir()):
        expected = re.search(r"expect: (same|differ)\b(.*?)(\*/)?$", path.read_text(), re.MULTILINE)
        if expected and len(path.suffixes) == 1:
            found.append((path, shlex.split(expected[2]), STATUS[expected[1]]))
    return found


def prove(case: tuple[Path, list[str], int], scratch: Path, runs: int) -> float:
    path, flags, status = case
    return measure([UNDERSTUDY, "prove", "--level", "f4", "--old-source", str(path), "--old-method", "before",
                    "--new-source", str(path), "--new-method", "after", *flags], scratch, runs=runs,
                   status=status).seconds


def is_loop_free(path: Path) -> bool:
    tree = ast.parse(path.read_text())
    calls_itself = any(isinstance(node, ast.Name) and node.id in ("before", "after") for node in ast.walk(tree))
    return not calls_itself and not any(isinstance(node, (ast.For, ast.While, ast.comprehension))
                                        for node in ast.walk(tree))


def crosshair_seconds(command: str, path: Path) -> float:
    """NaN if CrossHair gives no answer, as for a type that it lacks."""
    began = time.perf_counter()
    done = subprocess.run([*shlex.split(command), "diffbehavior", f"{path.stem}.before", f"{path.stem}.after"],
                          cwd=path.parent, env={**ENVIRONMENT, "PYTHONDONTWRITEBYTECODE": "1"}, capture_output=True,
                          text=True, check=False)
    return time.perf_counter() - began if done.returncode in (0, 1) and done.stdout else math.nan


def spread(times: Sequence[float]) -> list[str]:
    ordered = sorted(times)
    return [str(len(times)), f"{statistics.median(times):.3f} s", f"{ordered[-(len(times) // 20) - 1]:.3f} s"]


def pull_request(scratch: Path, runs: int) -> float:
    def git(*words: str) -> None:
        subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", *words], cwd=scratch,
                       check=True, capture_output=True)

    git("init")
    for body in BEFORE, AFTER:
        for file in range(10):
            numbers = range(file * CHANGED // 10, (file + 1) * CHANGED // 10)
            (scratch / f"fees{file}.py").write_text("\n".join(FUNCTION.format(n, body.format(n)) for n in numbers))
        git("add", "-A")
        git("commit", "-m", "change")
    return measure([UNDERSTUDY, "pr"], scratch, runs=runs).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crosshair", metavar="COMMAND", help="how to start CrossHair; without it, it is left out")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("languages", nargs="*", default=sorted(folder.name for folder in CASES.iterdir()))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        heading("Cases", "Pairs", "Median", "p95")
        for language in given.languages:
            if times := [prove(case, scratch, 1) for case in decided_cases(CASES / language)]:
                row(language, *spread(times))
        ours, theirs = [], []
        for case in decided_cases(CASES / "python"):
            if is_loop_free(case[0]):
                ours.append(prove(case, scratch, given.runs))
                if given.crosshair:
                    theirs.append(min(crosshair_seconds(given.crosshair, case[0]) for _ in range(given.runs)))
        row("loop-free Python", *spread(ours))
        if given.crosshair:
            ratios = [other / own for own, other in zip(ours, theirs) if not math.isnan(other)]
            if not ratios:
                raise SystemExit(f"{given.crosshair} answered for no pair")
            row("those that CrossHair answers, by CrossHair", *spread([t for t in theirs if not math.isnan(t)]))
            print(f"\nCrossHair takes {statistics.median(ratios):.1f} times as long on the median pair.")
        print(f"\nPython starts in {measure(['python3', '-c', ''], scratch, runs=5).seconds:.3f} s.")
        print(f"A `pr` of {CHANGED} functions in 10 files takes {pull_request(scratch, given.runs):.2f} s.")


if __name__ == "__main__":
    main()
