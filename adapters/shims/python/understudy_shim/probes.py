"""Loads the copies of the program's files that `probed` names, and counts their probes; docs/shims.md has them."""

import os
import sys

from . import SETUP

MYPY = False
if MYPY:
    from typing import Any, Dict, List

# Asking any other value for its truth or its equality could run the program's own code.
PLAIN = frozenset([bool, int, float, str, bytes, list, tuple, dict, set, frozenset])
NUMBERS = frozenset([int, float])


class Probes(object):
    def __init__(self):
        # type: () -> None
        self.counts = {}  # type: Dict[int, int]
        self.operands = {}  # type: Dict[int, Any]

    def t(self, probe, value):
        # type: (int, Any) -> Any
        if value if type(value) in PLAIN else value is not None:
            probe += 1
        self.counts[probe] = self.counts.get(probe, 0) + 1
        return value

    def l(self, probe, value):  # noqa: E741, E743
        # type: (int, Any) -> Any
        self.operands[probe] = value
        return value

    def r(self, probe, value):
        # type: (int, Any) -> Any
        left, kind = self.operands.get(probe - 4), type(value)
        self.operands[probe] = value
        if kind in NUMBERS and type(left) in NUMBERS:
            for apart in 0, 1, -1:
                if left == value + apart:
                    self.counts[-(probe + apart + 2)] = 1
        elif kind is type(left) and (kind is str or kind.__module__ in ("decimal", "datetime")) and left == value:
            self.counts[-(probe + 2)] = 1
        return value

    def start(self):
        # type: () -> None
        self.counts.clear()

    def stop(self):
        # type: () -> List[int]
        return [way * 32 + count.bit_length() - 1 for way, count in list(self.counts.items())]


def install():
    # type: () -> Probes
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    real = loader.get_code

    def get_code(self, name):
        # type: (Any, str) -> Any
        copy = SETUP["probed"].get(os.path.realpath(self.path))
        return self.source_to_code(self.get_data(copy), self.path) if copy else real(self, name)

    loader.get_code = get_code
    probes = Probes()
    setattr(sys.modules["builtins"], "_understudy", probes)
    return probes
