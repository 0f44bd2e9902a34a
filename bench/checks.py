"""Scores `check` on annotated files with known verdicts, and times it.

    bench/checks.py CASES.jsonl [KIND...]     each line has name, kind, file, source, flags and expect
    bench/checks.py --examples FOLDER         each file as it is, and then with its last `ensures` negated
    bench/checks.py --speed
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from timing import ENVIRONMENT, UNDERSTUDY, heading, measure, row

VERDICTS = {0: "holds", 1: "violated", 3: "unproved"}
FUNCTION = """export function count{n}(limit: number): number {{
  //@ requires limit >= 0
  //@ ensures \\result === limit + {n}
  let total = {n};
  for (let i = 0; i < limit; i++) {{
    //@ invariant i <= limit && total === i + {n}
    total++;
  }}
  return total;
}}
"""


def judge(case: dict[str, Any], folder: Path) -> str:
    (folder / case["file"]).write_text(case["source"])
    began = time.perf_counter()
    done = subprocess.run([UNDERSTUDY, "check", case["file"], *case["flags"]], cwd=folder, env=ENVIRONMENT,
                          capture_output=True, text=True)
    verdict = VERDICTS.get(done.returncode, f"status {done.returncode}")
    score = "right" if verdict == case["expect"] else "undecided" if verdict == "unproved" else "wrong"
    row(case["name"], case["expect"], verdict, score, f"{time.perf_counter() - began:.2f}")
    if score != "right":
        print(done.stdout + done.stderr, file=sys.stderr)
    return score


def score(path: str, kinds: list[str]) -> int:
    cases = [json.loads(line) for line in Path(path).read_text().splitlines() if line.strip()]
    scores: Counter[str] = Counter()
    heading("Case", "Expected", "Verdict", "Score", "Seconds")
    for case in cases:
        if not kinds or case["kind"] in kinds:
            with tempfile.TemporaryDirectory() as folder:
                scores[judge(case, Path(folder))] += 1
    print(f"\n{scores['right']} right, {scores['undecided']} undecided, {scores['wrong']} wrong")
    return 0 if not scores["wrong"] and scores["right"] >= max(1, 0.9 * scores.total()) else 1


def examples(source: str) -> int:
    def verdict(file: Path) -> str:
        done = subprocess.run([UNDERSTUDY, "check", file.name, "--budget", "4"], cwd=file.parent, env=ENVIRONMENT,
                              capture_output=True)
        return VERDICTS.get(done.returncode, "malformed")

    plain: Counter[str] = Counter()
    negated: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for file in sorted(Path(shutil.copytree(source, Path(folder, "examples"))).glob("*.ts")):
            text, found = file.read_text(), verdict(file)
            plain[found] += 1
            clauses = list(re.finditer(r"^\s*//@ ensures (.*)", text, re.MULTILINE))
            if found == "holds" and clauses:
                start, end = clauses[-1].span(1)
                file.write_text(f"{text[:start]}!({text[start:end]}){text[end:]}")
                negated[verdict(file)] += 1
                file.write_text(text)
    heading("Examples", "Hold", "Violated", "Unproved")
    for name, counts in (("as they are", plain), ("that hold, with an `ensures` negated", negated)):
        row(name, *(counts[each] for each in VERDICTS.values()))
    return 1 if negated["holds"] or plain["malformed"] else 0


def speed() -> int:
    heading("Functions of ten lines", "Seconds", "CPU seconds")
    for count in (1, 25, 50, 100):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "counts.ts").write_text("".join(FUNCTION.format(n=n) for n in range(count)))
            taken = measure([UNDERSTUDY, "check", "counts.ts"], Path(folder), runs=3)
        row(count, f"{taken.seconds:.2f}", f"{taken.cpu_seconds:.2f}")
    return 0


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    if sys.argv[1] == "--examples":
        sys.exit(examples(sys.argv[2]))
    sys.exit(speed() if sys.argv[1] == "--speed" else score(sys.argv[1], sys.argv[2:]))
