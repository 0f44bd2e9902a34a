"""Mealy machines as Python classes, with faults to put into them. The tests of models use these too."""

import copy
import random
from collections import deque
from typing import Dict, List, Optional, Tuple

# By state and operation, the output and the next state. State 0 is the first.
Table = List[Dict[str, Tuple[str, int]]]


def source_of(table: Table) -> str:
    methods = "".join(f"\n    def {op}(self):\n        output, self._at = TABLE[self._at][{op!r}]\n"
                      "        return output\n" for op in table[0])
    return f"TABLE = {table!r}\n\n\nclass Machine:\n    def __init__(self):\n        self._at = 0\n{methods}"


def random_table(states: int, operations: int, outputs: int, rng: random.Random) -> Table:
    """The first operation goes round all the states."""
    return [{f"op{i}": (f"out{rng.randrange(outputs)}", rng.randrange(states) if i else (state + 1) % states)
             for i in range(operations)} for state in range(states)]


def with_fault(table: Table, extra_state: bool, rng: random.Random) -> Table:
    """One transition is redirected: to another state, or to a copy of its target that differs in one transition."""
    while True:
        faulty = copy.deepcopy(table)
        row, op = rng.choice(faulty), rng.choice(list(table[0]))
        output, target = row[op]
        row[op] = (output, len(table) if extra_state else rng.randrange(len(table)))
        if extra_state:
            other = rng.choice(list(table[0]))
            faulty.append({**table[target], other: (table[target][other][0], rng.randrange(len(table) + 1))})
        if shortest_difference(table, faulty):
            return faulty


def shortest_difference(first: Table, second: Table) -> Optional[int]:
    """The number of calls that it takes to tell them apart."""
    lengths = {(0, 0): 1}
    waiting = deque(lengths)
    while waiting:
        here = waiting.popleft()
        for op, (output, target) in first[here[0]].items():
            other_output, other_target = second[here[1]][op]
            if output != other_output:
                return lengths[here]
            if (target, other_target) not in lengths:
                lengths[target, other_target] = lengths[here] + 1
                waiting.append((target, other_target))
    return None


def read_aut(text: str) -> Table:
    """What `--export-lts` wrote of such a class."""
    head, *lines = text.splitlines()
    table: Table = [{} for _ in range(int(head.rstrip(")").split(",")[2]))]
    for line in lines:
        source, label, target = line.strip("()").split('"')
        op, output = label.split("() / ")
        table[int(source.strip(", "))][op] = (output.strip("'"), int(target.strip(", ")))
    return table
