"""Which observed call is running, and its events: all that it does besides returning, as (kind, payload) pairs."""

import sys

if sys.version_info[0] == 2:
    import thread as _thread
else:
    import _thread

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple
    Events = List[Tuple[str, Any]]

threads = _thread  # type: Any
MUTED = False
GIVEN_CALLBACK = "callback", None  # the first event of such a call


class ThreadScope(threads._local):  # type: ignore[misc]
    events = None  # type: Any  # None outside a recorded call, and MUTED where nothing counts
    depth = 0  # of observed calls within the recorded one
    extension = 0  # what has been added to the recursion limit for them
    ticket = None  # type: Any  # a context variable, once a coroutine has been recorded
    work = None  # type: Any  # what a recorded call left this thread to do
    task_work = None  # type: Any  # a context variable with the same for a task


class Served(object):
    """A server runs one call at a time, so whatever any thread does belongs to that call."""

    events = None  # type: Optional[Events]
    script = None  # type: Any  # the request's answers and reads, if it has any


thread = ThreadScope()
served = Served()
# The events of the recorded coroutines that have not finished, by the ticket that the tasks they start inherit.
awaited = {}  # type: Dict[object, Any]


def enclosing():
    # type: () -> Any
    """The events of the recorded call that this code runs in, MUTED, or None."""
    events = thread.events
    if events is None and awaited:
        return awaited.get(ThreadScope.ticket.get(None))
    return events


def current():
    # type: () -> Optional[Events]
    """Where to note an event, if it counts."""
    events = enclosing()
    if events is not None:
        return None if events is MUTED else events
    if served.events is not None:
        return served.events
    work = ThreadScope.task_work and ThreadScope.task_work.get(None) or thread.work
    return None if work is None or work.is_overdue() else work.events


def note(kind, payload):
    # type: (str, Any) -> None
    events = current()
    if events is not None:
        events.append((kind, payload))


def within(events, function, args=(), kwargs=None):
    # type: (Any, Any, Any, Any) -> Any
    outer, thread.events = thread.events, events
    try:
        return function(*args, **(kwargs or {}))
    finally:
        thread.events = outer
