"""Catches calls through any other name for a function: an earlier import, a bound method, a table, a default."""

import os
import sys

from .imports import SHIM, standard

MYPY = False
if MYPY:
    from typing import Any, Callable, List

# It runs among the function's own globals, and must have as many free variables as the code that it replaces.
TRAMPOLINE = """
def outer(%(cells)s):
    def diverted(*args, **kwargs):
        lambda: (%(cells)s)
        return __import__("sys").understudy_diversions[%(number)d](*args, **kwargs)
    return diverted
"""
diversions = vars(sys).setdefault("understudy_diversions", [])  # type: List[Any]


def twin_of(function):
    # type: (Any) -> Any
    """It does what the function does now, whatever becomes of that."""
    twin = type(function)(function.__code__, function.__globals__, function.__name__, function.__defaults__,
                          function.__closure__)
    vars(twin).update(vars(function))
    for name in "__module__", "__qualname__", "__doc__", "__annotations__", "__kwdefaults__":
        if hasattr(function, name):
            setattr(twin, name, getattr(function, name))
    return twin


def divert(function, applies, interceptor):
    # type: (Any, Callable[[Any], bool], Any) -> None
    """From now on the function itself calls the interceptor, with the arguments that `applies` accepts."""
    twin, names = twin_of(function), {}  # type: Any, Any
    cells = "".join("cell%d," % number for number in range(len(function.__closure__ or ())))
    source = TRAMPOLINE % {"cells": cells, "number": len(diversions)}
    eval(compile(source, os.path.join(SHIM, "<diverted>"), "exec"), names)
    diversions.append(lambda *args, **kwargs: (interceptor if applies(args) else twin)(*args, **kwargs))
    with standard("warnings").catch_warnings():  # Python 3.13 warns if the function was a coroutine or a generator.
        standard("warnings").simplefilter("ignore")
        function.__code__ = names["outer"](*function.__closure__ or ()).__code__
    vars(function).setdefault("__wrapped__", twin)
