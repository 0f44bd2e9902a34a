#!/usr/bin/env python3
"""Counts the seeded bugs that a bundle catches once the legacy is deleted, and the correct rewrites that it fails."""

import argparse
import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Dict, List, Sequence

from timing import CHECKOUT, ENVIRONMENT, UNDERSTUDY, heading, measure, row

# The extension and the interpreter.
LANGUAGES = {"python": ("py", "python3"), "ruby": ("rb", "ruby"), "javascript": ("js", "node")}


@dataclass
class Outcome:
    bugs: int
    missed: List[str]
    good_status: int  # of verifying the correct rewrite
    bundle_bytes: int
    record_seconds: float

    @property
    def caught(self) -> int:
        return self.bugs - len(self.missed)


def write_boundary(folder: Path, trial: Dict[str, Any]) -> None:
    extension, interpreter = LANGUAGES[trial["language"]]
    subject = {"operations": trial["operations"]}
    if trial["target"]:
        subject["target"] = trial["target"]
    boundary = {"legacy": {"require": [f"legacy.{extension}"]}, "subjects": {"Subject": subject},
                "driver": [interpreter, f"drive.{extension}"]}
    (folder / ".understudy").mkdir()
    (folder / ".understudy" / "boundary.yml").write_text(json.dumps(boundary, indent=2) + "\n")


def seed_bug(good: Path, bug: Dict[str, Any]) -> Path:
    """Writes the correct rewrite with one bug in it, beside the original."""
    source = good.read_text()
    if source.count(bug["find"]) != 1:
        raise SystemExit(f"{good}: the text that {bug['name']} replaces must occur exactly once")
    broken = good.with_stem(f"bug_{bug['name']}")
    broken.write_text(source.replace(bug["find"], bug["replace"]))
    return broken


def verify(replacement: Path) -> int:
    """The exit status. The report is left beside the replacement."""
    with replacement.with_suffix(".log").open("w") as log:
        return subprocess.run([UNDERSTUDY, "verify", "--require", replacement.name], cwd=replacement.parent,
                              env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode


def run_trial(source: Path, folder: Path, record_flags: Sequence[str]) -> Outcome:
    trial = json.loads((source / "trial.json").read_text())
    extension, _ = LANGUAGES[trial["language"]]
    # Recording sees only the legacy and its driver: trial.json holds the witnesses.
    folder.mkdir(parents=True)
    for name in ("legacy", "drive"):
        shutil.copy(source / f"{name}.{extension}", folder)
    write_boundary(folder, trial)
    recorded = measure([UNDERSTUDY, "record", *record_flags], folder)
    measure([UNDERSTUDY, "synthesize"], folder)
    (folder / f"legacy.{extension}").unlink()
    good = Path(shutil.copy(source / f"good.{extension}", folder))
    statuses = {bug["name"]: verify(seed_bug(good, bug)) for bug in trial["bugs"]}
    missed = [f"{name} (exit {status})" if status else name for name, status in statuses.items() if status != 1]
    bundle = folder / ".understudy" / "spec_bundle.yml"
    return Outcome(len(statuses), missed, verify(good), bundle.stat().st_size, recorded.seconds)


def show(name: str, seed: object, outcomes: Sequence[Outcome], missed: str = "") -> None:
    """One row. Of several outcomes, it gives the largest bundle and the slowest recording."""
    caught, bugs = sum(outcome.caught for outcome in outcomes), sum(outcome.bugs for outcome in outcomes)
    alarms = [f"exit {outcome.good_status}" for outcome in outcomes if outcome.good_status]
    row(name, seed, f"{caught}/{bugs} ({caught / bugs:.1%})", ", ".join(alarms) or "none",
        f"{max(outcome.bundle_bytes for outcome in outcomes) / 1000:.0f}",
        f"{max(outcome.record_seconds for outcome in outcomes):.1f} s", missed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", default=[CHECKOUT / "bench" / "trials"],
                        help="trials, or folders that hold them (default: bench/trials)")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--explore", metavar="SECONDS", help="passed on to `record`")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in a new folder under DIR, and leave it there")
    options = parser.parse_args()
    trials = [path.parent for folder in options.folders for path in sorted(folder.resolve().rglob("trial.json"))]
    if not trials:
        parser.error("no trial.json under " + ", ".join(map(str, options.folders)))
    explore = ["--explore", options.explore] if options.explore else []
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    work = Path(tempfile.mkdtemp(prefix="migrations-", dir=options.keep)).resolve()
    heading("Trial", "Seed", "Bugs caught", "False alarms", "Bundle, kB", "`record`", "Missed")
    outcomes: List[Outcome] = []
    try:
        for seed in options.seeds:
            for source in trials:
                name = f"{source.parent.name}/{source.name}"
                outcomes.append(run_trial(source, work / f"{name}-{seed}", ["--seed", str(seed), *explore]))
                show(name, seed, outcomes[-1:], ", ".join(outcomes[-1].missed))
            show("**all**", seed, outcomes[-len(trials):])
        if len(options.seeds) > 1:
            show("**all**", "all", outcomes)
    finally:
        if options.keep:
            print(f"\nKept in {work}")
        else:
            shutil.rmtree(work)
    if any(outcome.good_status for outcome in outcomes):
        raise SystemExit("a correct rewrite did not pass")


if __name__ == "__main__":
    main()
