"""Traces which steps from line to line a served call takes through the program's own files."""

import os
import sys

from .subjects import ROOT, is_own

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Set

# An arc is one integer: a hash of the file's name, the line before and the line after, 16 bits each.
BITS = 16
MASK = (1 << BITS) - 1
OUTSIDE = 0  # before a function's first line, and after its last
ELSEWHERE = MASK  # the same for a lambda or a comprehension, and after an error
ENDS = (StopIteration, getattr(sys.modules[int.__module__], "StopAsyncIteration", StopIteration))


class Tracer(object):
    def __init__(self):
        # type: () -> None
        self.files = {}  # type: Dict[str, Optional[int]]  # the high bits of each own file's arcs
        self.counts = {}  # type: Dict[int, int]
        self.reached = set()  # type: Set[int]
        self.hook = self.enter

    def prefix_of(self, path):
        # type: (str) -> Optional[int]
        if path not in self.files:
            self.files[path] = self.new_prefix(os.path.realpath(path)) if is_own(path) else None
        return self.files[path]

    def new_prefix(self, path):
        # type: (str) -> int
        """It depends on the file's name alone, so that every process gives the same integers, unless two collide."""
        code = 0
        for character in path[len(ROOT):] if path.startswith(ROOT) else os.path.basename(path):
            code = (code * 131 + ord(character)) % 65521
        taken = [prefix for other, prefix in self.files.items() if prefix and os.path.realpath(other) != path]
        while code + 1 << 2 * BITS in taken:
            code = (code + 1) % 65521
        return code + 1 << 2 * BITS

    def enter(self, frame, event, argument):
        # type: (Any, str, Any) -> Any
        code = frame.f_code
        try:
            prefix = self.files[code.co_filename]
        except KeyError:
            prefix = self.prefix_of(code.co_filename)
        if prefix is None or code.co_name == "<module>":
            return None
        counts, base = self.counts, prefix
        edge = ELSEWHERE if code.co_name[0] == "<" else OUTSIDE
        # A generator that resumes goes on from the line where it stopped.
        last = [base | (frame.f_lineno & MASK if frame.f_trace else edge) << BITS]

        def step(frame, event, argument):
            # type: (Any, str, Any) -> Any
            if event == "line":
                line = frame.f_lineno & MASK
                arc, last[0] = last[0] | line, base | line << BITS
            elif event == "return":
                arc = last[0] | edge
            elif issubclass(argument[0], ENDS):
                return step
            else:
                arc, last[0] = last[0] | ELSEWHERE, base | ELSEWHERE << BITS
            counts[arc] = counts.get(arc, 0) + 1
            return step
        return step

    def start(self):
        # type: () -> None
        self.counts.clear()
        if "threading" in sys.modules and hasattr(sys.modules["threading"], "settrace"):
            sys.modules["threading"].settrace(self.hook)
        sys.settrace(self.hook)

    def stop(self):
        # type: () -> List[int]
        """The call's arcs, each with the number of binary digits of how often it ran."""
        sys.settrace(None)
        counts = self.counts.copy()
        self.reached.update(counts)
        return sorted([arc << 4 | min(count.bit_length(), 15) for arc, count in counts.items()])


tracer = Tracer()
