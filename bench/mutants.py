#!/usr/bin/env python3
"""Counts the mutants of Python's standard modules that a bundle kills, explored and from a few recorded calls alone."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Dict, List, Sequence, Tuple

from timing import ENVIRONMENT, UNDERSTUDY, heading, measure, row

Calls = List[Tuple[str, List[object]]]

SENTENCE = "The quick brown fox jumps over the lazy dog."
MODULES: Dict[str, Calls] = {
    "colorsys": [(op, [0.2, 0.4, 0.6]) for op in (
        "rgb_to_yiq", "yiq_to_rgb", "rgb_to_hls", "hls_to_rgb", "rgb_to_hsv", "hsv_to_rgb")],
    "fnmatch": [("fnmatch", ["notes.txt", "*.txt"]), ("fnmatchcase", ["a1.py", "a?.py"]),
                ("fnmatch", ["b.c", "[ab].h"]), ("filter", [["a.py", "b.txt"], "*.py"]), ("translate", ["*.txt"])],
    "shlex": [("split", ["ls -l 'my file'"]), ("split", ['echo "hello world"']), ("quote", ["my file"]),
              ("quote", ["plain"]), ("join", [["echo", "a b"]])],
    "textwrap": [("wrap", [SENTENCE, 20]), ("fill", [SENTENCE, 30]), ("shorten", [SENTENCE, 25]),
                 ("dedent", ["  one\n  two\n"]), ("indent", ["one\ntwo\n", "> "])],
}


def source_of(module: str) -> str:
    """As the interpreter that will run it has it."""
    script = f"import {module}; print({module}.__file__)"
    return subprocess.check_output(["python3", "-c", script], env=ENVIRONMENT, text=True).strip()


def assess(module: str, folder: Path, record_flags: Sequence[str]) -> Dict[str, Any]:
    """The module is its own replacement, under a name that hides no other."""
    file = f"own_{module}.py"
    (folder / ".understudy").mkdir(parents=True)
    shutil.copy(source_of(module), folder / file)
    calls = MODULES[module]
    boundary = {"legacy": {"require": [file]}, "subjects": {"Module": {"operations": sorted({op for op, _ in calls})}}}
    (folder / ".understudy" / "boundary.yml").write_text(json.dumps(boundary))
    (folder / "calls.jsonl").write_text(
        "".join(json.dumps({"subject": "Module", "op": op, "args": args}) + "\n" for op, args in calls))
    measure([UNDERSTUDY, "record", "--inputs", "calls.jsonl", *record_flags], folder)
    measure([UNDERSTUDY, "synthesize"], folder)
    measure([UNDERSTUDY, "adequacy", "--mutant", "--require", file, "--out", "adequacy.txt", "--report",
             "json=adequacy.json"], folder)
    answers: Dict[str, Any] = json.loads((folder / "adequacy.json").read_text())
    return answers


def killed(answers: Dict[str, Any]) -> str:
    return "{killed} ({score}%)".format(**answers["mutation"])


def reached(answers: Dict[str, Any]) -> str:
    return "{reached}/{lines}".format(**answers["coverage"]["replacement"][0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--modules", nargs="+", choices=MODULES, default=["colorsys", "fnmatch", "shlex"])
    parser.add_argument("--seed", default="1")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in a new folder under DIR, and leave it there")
    options = parser.parse_args()
    heading("Module", "Calls", "Mutants", "Killed by the calls", "Killed once explored", "Examples", "Lines reached")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(tempfile.mkdtemp(prefix="mutants-", dir=options.keep or scratch)).resolve()
        for module in options.modules:
            alone = assess(module, work / f"{module}-recorded", ["--explore", "0"])
            explored = assess(module, work / f"{module}-explored", ["--seed", options.seed])
            loaded = len(explored["mutation"]["mutants"]) - explored["mutation"]["did_not_load"]
            examples = explored["generated"]["recorded"] + explored["generated"]["explored"]
            row(f"`{module}`", len(MODULES[module]), loaded, killed(alone), killed(explored), f"{examples:,}",
                f"{reached(alone)}, then {reached(explored)}")


if __name__ == "__main__":
    main()
