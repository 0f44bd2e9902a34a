"""Observes reads of the clock and of random bytes and, when serving, answers them from the request."""

import os
import sys
import time

from .imports import after_import
from .scope import current, served

MYPY = False
if MYPY:
    from typing import Any, Callable, Optional
    from .scope import Events

# These read for their own ends, as often as log levels and thread timing have it, and would use up the answers.
BYSTANDERS = frozenset("logging threading Queue queue subprocess multiprocessing concurrent asyncio tempfile random "
                       "_strptime _pytest".split())
real_time, real_urandom = time.time, os.urandom


class Lookalike(object):
    """Takes a built-in function's place. Like one, and unlike a Python function, it is no method when a class holds
    it."""

    def __init__(self, real, call):
        # type: (Any, Any) -> None
        self.__wrapped__, self.understudy_call = real, call
        self.__doc__, self.__module__ = real.__doc__, getattr(real, "__module__", "")

    def __call__(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        return args[0].understudy_call(*args[1:], **kwargs)

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(self.__wrapped__, name)

    def __repr__(self):
        # type: () -> str
        return repr(self.__wrapped__)

    def __reduce_ex__(self, protocol):
        # type: (Any) -> Any
        return self.__wrapped__.__reduce__() if self.__module__ is None else self.__name__


def listening(depth):
    # type: (int) -> Optional[Events]
    """The running call's events, unless the reader, so many frames above the caller, is a bystander."""
    events = current()
    if events is None:
        return None
    try:
        reader = sys._getframe(depth + 1).f_globals
    except ValueError:
        return events
    if str(reader.get("__name__")).partition(".")[0] not in BYSTANDERS:
        return events
    from .subjects import is_own
    return events if is_own(reader.get("__file__", "")) else None


def read(events, kind, draw, fits=None):
    # type: (Events, str, Callable[[], Any], Any) -> Any
    value = served.script and served.script.read(kind)
    if value is None or fits and not fits(value):
        value = draw()
        events.append(("unanswered", kind))
    events.append((kind, value))
    return value


def microseconds(events):
    # type: (Events) -> int
    return int(read(events, "clock", lambda: int(real_time() * 1e6)))


def entropy(events, size):
    # type: (Events, int) -> bytes
    text = read(events, "entropy", lambda: "".join(map("%02x".__mod__, bytearray(real_urandom(size)))),
                lambda answer: len(answer) == 2 * size)
    return bytes(bytearray.fromhex(text))


def replace(module, name, arity, answer):
    # type: (Any, str, int, Any) -> None
    """A call with `arity` arguments, apart from a last None, is a read: answer(real function, events, *arguments)."""
    real = getattr(module, name)

    def call(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        given = args[:-1] if args[-1:] == (None,) and name.endswith("time") and name != "time" else args
        events = listening(2) if len(given) == arity and not kwargs else None
        return real(*args, **kwargs) if events is None else answer(real, events, *given)
    lookalike = Lookalike(real, call)
    lookalike.__module__ = module.__name__
    setattr(module, name, lookalike)


def intercept():
    # type: () -> None
    localtime = time.localtime
    replace(time, "time", 0, lambda real, events: microseconds(events) / 1e6)
    if hasattr(time, "time_ns"):
        replace(time, "time_ns", 0, lambda real, events: microseconds(events) * 1000)
    for name in "gmtime", "localtime", "ctime":
        replace(time, name, 0, lambda real, events: real(microseconds(events) // 10 ** 6))
    for name, arity in ("asctime", 0), ("strftime", 1):
        replace(time, name, arity,
                lambda real, events, *args: real(*args + (localtime(microseconds(events) // 10 ** 6),)))
    replace(os, "urandom", 1, lambda real, events, size: real(size) and entropy(events, size))
    after_import("datetime", "datetime_CAPI", intercept_datetime)
    after_import("random", "SystemRandom", intercept_random)


def intercept_random(module):
    # type: (Any) -> None
    from . import randomness
    randomness.intercept(module)


def intercept_datetime(module):
    # type: (Any) -> None
    """The class is written in C and refuses new attributes, and a subclass would show in types and reprs; so its
    dictionary is changed directly. today() needs nothing: it calls time.time."""
    import gc
    members = gc.get_referents(module.datetime.__dict__)[0]
    if isinstance(members["now"], classmethod):
        return
    real_now, real_utcnow = members["now"], members["utcnow"]

    def now(cls, tz=None):
        # type: (Any, Any) -> Any
        events = listening(1)
        if events is None:
            return real_now.__get__(None, cls)(tz)
        seconds, fraction = divmod(microseconds(events), 10 ** 6)
        return cls.fromtimestamp(seconds, tz).replace(microsecond=fraction)

    def utcnow(cls):
        # type: (Any) -> Any
        real, events = real_utcnow.__get__(None, cls)(), listening(1)
        return real if events is None else cls(1970, 1, 1) + module.timedelta(microseconds=microseconds(events))

    members.update(now=classmethod(now), utcnow=classmethod(utcnow))
    sys._clear_type_cache()
