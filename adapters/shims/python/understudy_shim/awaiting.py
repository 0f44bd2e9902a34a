"""Coroutines, futures and asynchronous iterators. Only Python 3 has them, and only it imports this file."""

import sys

from .imports import standard
from .iterators import Consumed
from .observation import text_of
from .scope import MUTED, ThreadScope, awaited, within

MYPY = False
if MYPY:
    from typing import Any, Callable, Generator, Iterator, List

__tracebackhide__ = True
loops = []  # type: List[Any]
if sys.version_info >= (3, 7):
    from _contextvars import ContextVar  # type: ignore[import]
    ThreadScope.ticket = ContextVar("understudy")
    ThreadScope.task_work = ContextVar("understudy_work")


def wait_for(promise):
    # type: (Any) -> Any
    """Every served call runs on one loop, since objects keep locks and queues that belong to it."""
    if not hasattr(promise, "__await__"):
        return promise.result()

    async def wait():
        # type: () -> Any
        return await promise

    if not loops:
        asyncio = within(MUTED, standard, ("asyncio",))
        loops.append(getattr(promise, "_loop", None) or asyncio.new_event_loop())
        asyncio.set_event_loop(loops[0])
    return (getattr(promise, "_loop", None) or loops[0]).run_until_complete(wait())


def blocking(iterator):
    # type: (Any) -> Iterator[Any]
    while True:
        try:
            yield wait_for(iterator.__anext__())
        except StopAsyncIteration:
            return


async def eventually(deliver):
    # type: (Callable[[], Any]) -> Any
    return deliver()


class Steps(object):
    """Awaits something so that each of its steps, and the tasks that they start, count as part of a call."""

    def __init__(self, promise, call):
        # type: (Any, Any) -> None
        self.promise, self.call, self.key = promise, call, object()

    def __await__(self):
        # type: () -> Generator[Any, Any, Any]
        steps = self.promise.__await__()
        step, value = steps.send, None  # type: Any, Any
        if ThreadScope.ticket is not None:
            awaited[self.key] = self.call.events
        try:
            while True:
                try:
                    signal = self.run(step, value)
                except StopIteration as end:
                    return end.value
                try:
                    step, value = steps.send, (yield signal)
                except BaseException as error:
                    step, value = steps.throw, error
        finally:
            awaited.pop(self.key, None)

    def run(self, step, value):
        # type: (Any, Any) -> Any
        ticket = ThreadScope.ticket
        token = ticket and ticket.set(self.key)
        restorers = self.call.watch_surroundings()
        try:
            return within(self.call.events, step, (value,))
        finally:
            for restorer in restorers:
                restorer()
            if ticket is not None:
                ticket.reset(token)

    def __del__(self):
        # type: () -> None
        """If the caller's coroutine never ran, Python warns about that one, and need not about this one too."""
        if type(self.promise).__name__ == "coroutine":
            self.promise.close()


def follow(promise, call):
    # type: (Any, Any) -> Any
    """Tells the call, or the answer, how the promise ends. Returns what to hand on in the promise's place."""
    if hasattr(promise, "add_done_callback"):
        promise.add_done_callback(lambda future: settle(future, call))
        return promise
    if type(promise).__name__ != "coroutine":
        call.returned(object())  # Its caller may need more of it than awaiting, so it stays as it is, unobserved.
        return promise

    async def observe(steps):
        # type: (Steps) -> Any
        try:
            result = await steps
        except BaseException as error:
            if not is_abandonment(error):
                call.raised(error)
            raise
        return call.returned(result)

    coroutine = observe(Steps(promise, call))  # type: Any
    coroutine.__name__, coroutine.__qualname__ = promise.__name__, promise.__qualname__
    return coroutine


def is_abandonment(error):
    # type: (BaseException) -> bool
    """A call that its caller cancels has no outcome of its own."""
    return type(error).__name__ in ("CancelledError", "GeneratorExit")


def settle(future, call):
    # type: (Any, Any) -> None
    if future.cancelled():
        return
    if future.exception() is None:
        call.returned(future.result())
    else:
        call.raised(future.exception())


class RecordedAsyncIterator(Consumed):
    __slots__ = ()
    understudy_overrides = ("__aiter__", "__anext__", "asend", "athrow", "aclose")

    def __aiter__(self):
        # type: () -> Any
        return self

    async def understudy_advance(self, step, *args):
        # type: (Any, *Any) -> Any
        call = self.understudy_call
        try:
            item = await Steps(step(*args), call)
        except BaseException as error:
            call.take += not is_abandonment(error)
            call.finish_iterating(None if isinstance(error, StopAsyncIteration) or is_abandonment(error) else error)
            raise
        call.take += 1
        call.items.append(text_of(item, call.events))
        return item

    def __anext__(self):
        # type: () -> Any
        return self.understudy_advance(self.understudy_real.__anext__)

    def asend(self, value):
        # type: (Any) -> Any
        self.understudy_call.steered |= value is not None
        return self.understudy_advance(self.understudy_real.asend, value)

    def athrow(self, *error):
        # type: (*Any) -> Any
        self.understudy_call.steered = True
        return self.understudy_advance(self.understudy_real.athrow, *error)

    def aclose(self):
        # type: () -> Any
        self.understudy_call.finish_iterating()
        return self.understudy_real.aclose()
