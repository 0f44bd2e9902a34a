"""Follows the threads, tasks and pool jobs that a call starts, which may call out after it returns."""

import os
from time import sleep

from . import SETUP
from .imports import after_import
from .scope import GIVEN_CALLBACK, MUTED, ThreadScope, current, served, thread, within

MYPY = False
if MYPY:
    from typing import Any, Callable, List, Optional, Set
    from .scope import Events

__tracebackhide__ = True
PATIENCE = 1.0  # seconds
endless = set()  # type: Set[Any]  # the code of work that has outlasted it once
watching = []  # type: List[bool]


def followed():
    # type: () -> Optional[Events]
    """The events of the running call, if it has an external or a callback to call."""
    events = current()
    return events if SETUP["externals"] or events and GIVEN_CALLBACK in events[:1] else None


class Work(object):
    def __init__(self, events, function):
        # type: (Events, Any) -> None
        self.events, self.deadline = events, os.times()[4] + PATIENCE
        self.code = getattr(function, "__code__", None) or getattr(function, "cr_code", type(function))
        self.is_done = lambda: True  # type: Callable[[], bool]
        self.loop = None  # type: Any
        events.append(("work", self))

    def is_overdue(self):
        # type: () -> bool
        return os.times()[4] > self.deadline

    def adopt(self, function):
        # type: (Any) -> Any
        """When recording, makes what the function does on another thread count for the call."""
        def adopted(*args, **kwargs):
            # type: (*Any, **Any) -> Any
            thread.work = self
            try:
                return function(*args, **kwargs)
            finally:
                thread.work = None
        return adopted if served.events is None else function

    def wait(self):
        # type: () -> None
        pause = 0.0
        while not self.is_done() and self.code not in endless:
            if self.is_overdue():
                endless.add(self.code)
            elif self.loop is None or self.loop.is_running() or self.loop.is_closed():
                sleep(pause)
            else:
                self.loop.call_later(pause, self.loop.stop)
                self.loop.run_forever()
            pause = 0.001


def wait_for_all(events):
    # type: (Events) -> None
    for kind, work in events:  # The list grows as the work goes on.
        if kind == "work":
            work.wait()


def follow_threads(threading):
    # type: (Any) -> None
    real = vars(threading.Thread)["start"]

    def start(self):
        # type: (Any) -> None
        events = followed()
        if events is not None:
            target = getattr(self, "_target", None) or getattr(self, "function", None)
            work = Work(events, target or getattr(self, "_Thread__target", None) or self.run)
            work.is_done = lambda: not self.is_alive()
            if served.events is None:
                self.run = work.adopt(self.run)
        real(self)
    threading.Thread.start = start


def follow_pools(module):
    # type: (Any) -> None
    real = vars(module.ThreadPoolExecutor)["submit"]

    def submit(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        events = followed()
        if events is None or len(args) < 2:
            return real(*args, **kwargs)
        work = Work(events, args[1])
        # The pool's own threads outlive the job.
        future = within(MUTED, real, (args[0], work.adopt(args[1])) + args[2:], kwargs)
        work.is_done = future.done
        return future
    module.ThreadPoolExecutor.submit = submit


def follow_tasks(module):
    # type: (Any) -> None
    from . import awaiting  # noqa: F401  It makes the context variable.
    real, variable = module.BaseEventLoop.create_task, ThreadScope.task_work

    def create_task(self, coro, **options):
        # type: (Any, Any, **Any) -> Any
        events = followed()
        if events is None:
            return real(self, coro, **options)
        work = Work(events, coro)
        token = variable and variable.set(work)
        try:
            task = real(self, coro, **options)
        finally:
            if variable:
                variable.reset(token)
        work.is_done, work.loop = task.done, self
        return task
    module.BaseEventLoop.create_task = create_task


def watch():
    # type: () -> None
    if watching:
        return
    watching.append(True)
    after_import("threading", "Thread", follow_threads)
    after_import("concurrent.futures.thread", "ThreadPoolExecutor", follow_pools)
    after_import("asyncio.base_events", "BaseEventLoop", follow_tasks)
