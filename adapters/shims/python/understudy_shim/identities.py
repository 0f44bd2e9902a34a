"""The numbers of subject objects and callbacks. A recorder gives them out, and a server is told them."""

from _weakref import ref
from itertools import count

from .scope import served
from .subjects import classes, lineage

MYPY = False
if MYPY:
    from typing import Any, Dict, Optional, Tuple
    from .scope import Events


class Numbering(object):
    """Numbers things by identity, without keeping alive those that can be referred to weakly."""

    def __init__(self):
        # type: () -> None
        self.known = {}  # type: Dict[int, Tuple[int, Any]]
        self.numbers = count(1)

    def get(self, thing):
        # type: (Any) -> Optional[int]
        entry = self.known.get(id(thing))
        return None if entry is None else entry[0]

    def add(self, thing, number=None):
        # type: (Any, Optional[int]) -> int
        key, known = id(thing), self.known
        try:
            keeper = ref(thing, lambda _: known.pop(key, None))
        except TypeError:
            keeper = thing
        number = next(self.numbers) if number is None else number
        known[key] = number, keeper
        return number

    def of(self, thing):
        # type: (Any) -> int
        return self.get(thing) or self.add(thing)

    def forget(self, thing, number):
        # type: (Any, int) -> None
        if self.get(thing) == number:
            del self.known[id(thing)]


objects = Numbering()
callbacks = Numbering()


def subject_of(cls):
    # type: (Any) -> Optional[str]
    for base in lineage(cls) if classes else ():
        if base in classes:
            return classes[base]
    return None


def hand_out(thing, events):
    # type: (Any, Events) -> int
    """Numbers an object that a call shows to its caller for the first time."""
    if served.events is not None:
        return int(served.script.bind(thing)) if served.script else 0
    number = objects.add(thing)
    events.append(("binds", number))
    return number


class Callback(object):
    """What stands for a caller's function, and is encoded as its number."""

    __slots__ = ()
    understudy_number = 0
