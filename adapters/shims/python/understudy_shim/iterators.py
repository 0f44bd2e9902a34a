"""Records a returned iterator as the caller consumes it."""

from .disguises import Proxy
from .observation import text_of
from .scope import MUTED, within

MYPY = False
if MYPY:
    from typing import Any


class Consumed(Proxy):
    __slots__ = ("understudy_call",)

    def __init__(self, real, call):
        # type: (Any, Any) -> None
        Proxy.__init__(self, real)
        object.__setattr__(self, "understudy_call", call)
        call.start_iterating()

    def __del__(self):
        # type: () -> None
        self.understudy_call.finish_iterating()


class RecordedIterator(Consumed):
    __slots__ = ()
    understudy_overrides = ("__iter__", "__next__", "next", "send", "throw", "close")

    def __iter__(self):
        # type: () -> Any
        return self

    def understudy_advance(self, step, *args):
        # type: (Any, *Any) -> Any
        call = self.understudy_call
        call.take += 1
        restorers = call.watch_surroundings()
        try:
            item = within(call.events, step, args)
        except BaseException as error:
            call.finish_iterating(None if isinstance(error, StopIteration) else error)
            raise
        finally:
            for restorer in restorers:
                restorer()
        call.items.append(text_of(item, call.events))
        return item

    def __next__(self):
        # type: () -> Any
        return self.understudy_advance(next, self.understudy_real)

    next = __next__

    def send(self, value):
        # type: (Any) -> Any
        self.understudy_call.steered |= value is not None
        return self.understudy_advance(self.understudy_real.send, value)

    def throw(self, *error):
        # type: (*Any) -> Any
        self.understudy_call.steered = True
        return self.understudy_advance(self.understudy_real.throw, *error)

    def close(self):
        # type: () -> Any
        self.understudy_call.finish_iterating()
        return within(MUTED, self.understudy_real.close)
