#!/usr/bin/env python3
"""Learns Mealy machines that are served as Python classes, and looks for faults in them with the legacy gone."""

import argparse
import importlib
import json
import os
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Dict, List, Tuple

from machines import Table, random_table, shortest_difference, source_of, with_fault
from timing import ENVIRONMENT, UNDERSTUDY, heading, measure, row

# Whether the model is right, the calls that it took, and the seconds by the clock and of CPU.
Learned = Tuple[bool, int, float, float]

BOUNDARY = "legacy: {require: [legacy.py]}\ndriver: [python3, drive.py]\nsubjects: {Machine: {target: Machine}}\n"
LRU_BOUNDARY = """legacy: {require: [old.js]}
driver: [node, drive.js]
subjects: {Cache: {target: Cache, operations: [set, get, has, del, keys%s]}}
compare: [%s]
"""
LRU_ADAPTER = """replacement: {require: [new.js]}
subjects:
  Cache: {operations: {$new: {args: ["{max: args[0]}"]}, del: {call: delete}, keys: {result: "[...result]"}}}
"""
LRU_DRIVER = """const cache = new (require('./old.js').Cache)(2);
cache.set('a', 1); cache.set('b', 2); cache.get('a'); cache.set('c', 3); cache.has('b'); cache.del('a'); cache.keys();
"""


def understudy(folder: Path, *words: object) -> str:
    done = subprocess.run([UNDERSTUDY, *map(str, words)], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode == 2:
        raise SystemExit(done.stderr)
    return done.stdout


def since(began: os.times_result) -> Tuple[float, float]:
    now = os.times()
    return now.elapsed - began.elapsed, sum(now[:4]) - sum(began[:4])


def table_in(path: Path) -> Table:
    machine = json.loads(path.read_text())
    states = [machine["initial"], *(state for state in machine["transitions"] if state != machine["initial"])]
    return [{re.sub(r"\W+", "_", name).lower(): (output, states.index(target))
             for name, (output, target) in machine["transitions"][state].items()} for state in states]


def learned_table(folder: Path) -> Tuple[Table, bool]:
    """The corpus's machine, and whether it is exact."""
    with open(folder / ".understudy/corpus.jsonl") as corpus:
        [model] = json.loads(corpus.readline())["models"]
    ops = [json.loads(call)["op"] for call in model["inputs"]]
    outputs = [None] + [json.loads(seen)["return"] for seen in model["outputs"]]
    rows = [[pair.split(":") for pair in line.split()] for line in model["transitions"]]
    exact = "suite" in model
    return [{op: (str(outputs[int(output)]), int(target)) for op, (output, target) in zip(ops, pairs)}
            for pairs in rows if exact], exact


def learn(folder: Path, table: Table, *options: object) -> Learned:
    """The calls are those of learning, and the times those of all of `record`."""
    (folder / ".understudy").mkdir(exist_ok=True)
    (folder / ".understudy/boundary.yml").write_text(BOUNDARY)
    (folder / "legacy.py").write_text(source_of(table))
    (folder / "drive.py").write_text(f"from legacy import Machine\nMachine().{next(iter(table[0]))}()\n")
    began = os.times()
    said = understudy(folder, "record", *options)
    seconds = since(began)
    learned, exact = learned_table(folder)
    calls = int(re.findall(r"Learned .* from ([\d,]+) call", said)[0].replace(",", ""))
    return (exact and shortest_difference(table, learned) is None, calls, *seconds)


def faults_found(folder: Path, table: Table, count: int) -> Tuple[int, int]:
    """How many `verify` finds, and how many of those by a shortest sequence."""
    rng = random.Random(1)
    found = shortest = 0
    for number in range(count):
        faulty = with_fault(table, number % 2 == 1, rng)
        (folder / f"fault{number}.py").write_text(source_of(faulty))
        said = understudy(folder, "verify", "--runners", "model", "--require", f"fault{number}.py", "--format", "json")
        for difference in json.loads(said)["checks"][0]["differences"][:1]:
            found += 1
            shortest += len(difference["input"]["steps"]) == shortest_difference(table, faulty)
    return found, shortest


def learn_with_peer(table: Table, seed: int) -> Learned:
    """AALpy's L# with ADS and 100,000 random Wp tests a round, on the same class in its own process."""
    aalpy: Any = importlib.import_module("aalpy")
    oracles: Any = importlib.import_module("aalpy.oracles")
    learners: Any = importlib.import_module("aalpy.learning_algs")
    names: Dict[str, Any] = {}
    exec(source_of(table), names)
    system = type("System", (aalpy.SUL,), {
        "pre": lambda self: setattr(self, "machine", names["Machine"]()),
        "post": lambda self: None,
        "step": lambda self, op: getattr(self.machine, op)()})()
    random.seed(seed)
    began = os.times()
    oracle = oracles.RandomWpMethodEqOracle(list(table[0]), system, num_tests=100_000)
    model, facts = learners.run_Lsharp(list(table[0]), system, oracle, "mealy", print_level=0, return_data=True)
    seconds = since(began)
    states = sorted(model.states, key=lambda state: state is not model.initial_state)
    learned = [{op: (state.output_fun[op], states.index(state.transitions[op])) for op in table[0]} for state in states]
    calls = facts["steps_learning"] + facts["steps_eq_oracle"]
    return (shortest_difference(table, learned) is None, calls, *seconds)


def summary(runs: List[Learned]) -> List[str]:
    right, calls, seconds, cpu_seconds = zip(*runs)
    return [f"{sum(right)} of {len(runs)}", f"{sum(calls) // len(runs):,}", f"{max(calls):,}",
            f"{sum(seconds) / len(runs):.1f} s", f"{sum(cpu_seconds) / len(runs):.1f} s"]


def try_lru_cache(folder: Path) -> None:
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, "old@npm:lru-cache@4.1.5",
                    "new@npm:lru-cache@10.4.3"], check=True)
    (folder / ".understudy").mkdir()
    (folder / ".understudy/adapter.yml").write_text(LRU_ADAPTER)
    (folder / "old.js").write_text("exports.Cache = require('old');\n")
    (folder / "new.js").write_text("exports.Cache = require('new').LRUCache;\n")
    (folder / "drive.js").write_text(LRU_DRIVER)
    ignored = ", ".join(f"{{op: Cache.{op}, path: return, ignore: true}}" for op in ("set", "del"))
    heading("lru-cache 4.1.5 against 10.4.3", "Verdict", "States", "Operations that differ")
    for name, terms in ("as they are, with `pop`", (", pop", "")), ("`set` and `del` results ignored", ("", ignored)):
        (folder / ".understudy/boundary.yml").write_text(LRU_BOUNDARY % terms)
        understudy(folder, "record")
        understudy(folder, "synthesize")
        [check] = json.loads(understudy(folder, "prove", "--level", "f3", "--format", "json"))["checks"]
        ops = sorted({difference["input"]["steps"][-1]["op"] for difference in check["differences"]})
        row(name, check["verdict"], "{legacy_states} and {replacement_states}".format(**check["scope"]), ", ".join(ops))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path,
                        help='each {"initial": STATE, "transitions": {STATE: {INPUT: [OUTPUT, NEXT]}}}')
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--faults", type=int, default=10, help="to put into each machine")
    parser.add_argument("--peer", action="store_true", help="run AALpy too, which must be importable, on each seed")
    parser.add_argument("--large", action="store_true", help="learn a random machine of 1,000 states")
    parser.add_argument("--lru-cache", action="store_true", help="compare two releases from npm")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        heading("Machine", "States", "Right", "Mean calls", "Most calls", "Time", "CPU", "`verify`",
                "Faults found", "By a shortest sequence")
        jobs: List[Tuple[str, Table, int, List[str]]] = [
            (path.stem, table_in(path), options.seeds, []) for path in options.files]
        if options.large:
            jobs.append(("random, `--budget 60`", random_table(1000, 2, 2, random.Random(1)), 1, ["--budget", "60"]))
        for name, table, seeds, flags in jobs:
            runs = [learn(folder, table, "--seed", seed + 1, *flags) for seed in range(seeds)]
            understudy(folder, "synthesize")
            (folder / "legacy.py").rename(folder / "same.py")
            verified = measure([UNDERSTUDY, "verify", "--require", "same.py"], folder)
            found, shortest = faults_found(folder, table, options.faults)
            row(name, len(table), *summary(runs), f"{verified.seconds:.1f} s", f"{found} of {options.faults}", shortest)
            if options.peer:
                row("the same with AALpy", "", *summary([learn_with_peer(table, seed) for seed in range(seeds)]))
        if options.lru_cache:
            (folder / "lru").mkdir()
            try_lru_cache(folder / "lru")


if __name__ == "__main__":
    main()
