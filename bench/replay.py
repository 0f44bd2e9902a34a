#!/usr/bin/env python3
"""Times record, synthesize and verify against the floor, for each shim, shape of value and number of calls."""

import argparse
import json
import random
import shutil
import tempfile
from pathlib import Path
from typing import Callable, Dict

from timing import CHECKOUT, UNDERSTUDY, heading, measure, row

# The extension, the interpreter, its start-up with JSON loaded, and the subject's target.
LANGUAGES = {
    "python": ("py", "python3", ["-c", "import json"], "null"),
    "ruby": ("rb", "ruby", ["-rjson", "-e", "0"], "Subject"),
    "node": ("js", "node", ["-e", "0"], "null"),
}
WORDS = "the quick brown fox jumps over a lazy dog and runs far away from here café".split()


def text(draw: random.Random, number: int) -> object:
    return " ".join(draw.choices(WORDS, k=draw.randint(3, 8)) + [str(number)])


def order(draw: random.Random, number: int) -> object:
    items = [{"sku": f"{draw.choice(WORDS)}-{draw.randint(1, 999)}", "price": draw.randint(1, 9999),
              "count": draw.randint(1, 9)} for _ in range(draw.randint(1, 4))]
    customer = {"name": draw.choice(WORDS), "tags": draw.choices(WORDS, k=2)}
    return {"number": number, "customer": customer, "items": items}


SHAPES: Dict[str, Callable[[random.Random, int], object]] = {"words": text, "invoice": order}


def write_calls(path: Path, op: str, count: int) -> None:
    draw = random.Random(count)
    with path.open("w") as calls:
        for number in range(count):
            calls.write(json.dumps({"subject": "Subject", "op": op, "args": [SHAPES[op](draw, number)]}) + "\n")


def time_one(folder: Path, language: str, op: str, count: int) -> None:
    extension, interpreter, start_up, target = LANGUAGES[language]
    (folder / ".understudy").mkdir(exist_ok=True)
    (folder / ".understudy" / "boundary.yml").write_text(
        f"legacy: {{require: [subject.{extension}]}}\n"
        f"subjects: {{Subject: {{target: {target}, operations: [{op}]}}}}\n")
    runs = 15 if count <= 10_000 else 3 if count <= 500_000 else 1
    loop = [interpreter, f"floor.{extension}"]
    record = [UNDERSTUDY, "record", "--explore", "0"]
    floor = measure(loop, folder, folder / "calls.jsonl", runs).seconds
    steps = [measure(command, folder, runs=runs) for command in (
        [*record, "--inputs", "calls.jsonl"],
        [*record, "--", *loop, "calls.jsonl"],
        [UNDERSTUDY, "synthesize"],
        [UNDERSTUDY, "verify", "--require", f"subject.{extension}"],
    )]
    started = measure([interpreter, *start_up], folder, runs=runs).seconds
    row(language, op, f"{count:,}", f"{floor:.3f} s", *(f"{step.seconds / floor:.2f}" for step in steps),
        f"{steps[-1].megabytes:.0f}", f"{steps[-1].seconds / started:.2f}" if count <= 10_000 else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, nargs="+", default=[1_000, 200_000, 2_000_000])
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=list(LANGUAGES))
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave it there to profile in")
    options = parser.parse_args()
    heading("Shim", "Calls of", "Calls", "Floor", "`record --inputs`", "`record` with a driver", "`synthesize`",
            "`verify`", "`verify`, MB", "`verify` / start-up")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        shutil.copytree(CHECKOUT / "bench" / "subjects", folder, dirs_exist_ok=True)
        for count in options.calls:
            for op in SHAPES:
                write_calls(folder / "calls.jsonl", op, count)
                for language in options.languages:
                    time_one(folder, language, op, count)


if __name__ == "__main__":
    main()
