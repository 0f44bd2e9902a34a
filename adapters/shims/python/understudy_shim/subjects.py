"""Finds a subject's target and operations in the required modules, the same way for serving and recording."""

import os
import sys

from . import SETUP
from .imports import SHIM, source_of

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple
    Place = Tuple[Any, str]


class Classic:
    """Of the old style in Python 2."""


CLASSES = (type, type(Classic))
Module = type(sys)
Function = type(lambda: None)
Builtin = type(len)
HEAP_TYPE = 1 << 9  # in a class's __flags__, unless it is a static one written in C
ROOT = os.path.join(os.path.realpath(SETUP["root"]), "")
FOREIGN = tuple(os.path.join(os.path.realpath(folder), "") for folder in (SHIM, os.path.dirname(os.__file__)))
# What a caller reaches through brackets and operators is as public as a named method.
OPERATORS = frozenset("__%s__" % name for name in (
    "len getitem setitem delitem contains iter next call add sub mul div truediv floordiv mod neg iadd isub "
    "pow divmod abs round floor ceil trunc and or xor lshift rshift invert").split())

required_files = set(os.path.realpath(entry) for entry in SETUP["require"] if os.path.isabs(entry))
modules = []  # type: List[Any]  # the required ones that have loaded
classes = {}  # type: Dict[Any, str]  # the subjects that are classes, with their names


def is_own(path):
    # type: (str) -> bool
    """Whether a file is required, in a package that is, or below the root and not installed there."""
    if not path or path.startswith("<"):
        return False
    path = os.path.realpath(path)
    packages = tuple(each[:-len("__init__.py")] for each in required_files if each.endswith("/__init__.py"))
    if path in required_files or path.startswith(packages):
        return True
    return path.startswith(ROOT) and "-packages/" not in path[len(ROOT):] and not path.startswith(FOREIGN)


def lineage(cls):
    # type: (Any) -> List[Any]
    return list(getattr(cls, "__mro__", None) or [cls] + [base for each in cls.__bases__ for base in lineage(each)])


def definition(owner, name):
    # type: (Any, str) -> Tuple[Any, Any]
    """What holds the owner's member, and the member as it is stored there. No property is read."""
    holders = lineage(owner) if isinstance(owner, CLASSES) else [owner] + lineage(owner.__class__)
    for holder in holders:
        if name in getattr(holder, "__dict__", ()):
            return holder, holder.__dict__[name]
    return None, None


def is_property(member):
    # type: (Any) -> bool
    return isinstance(member, property) or type(member).__name__ == "cached_property"


def is_routine(member):
    # type: (Any) -> bool
    if isinstance(member, (Function, Builtin, classmethod, staticmethod)):
        return True
    if isinstance(member, CLASSES):
        return False
    kind = type(member)
    return kind.__name__ in ("partial", "partialmethod", "singledispatchmethod", "method", "instancemethod") or (
        callable(member) and (hasattr(kind, "__get__") or "__wrapped__" in getattr(member, "__dict__", ())))


def locate(owners, path):
    # type: (List[Any], str) -> Optional[Place]
    """The owner and the last name of a dotted path, from the first of the owners that has it."""
    names = path.replace("::", ".").split(".")
    for owner in owners:
        for name in names[:-1]:
            owner = getattr(owner, name, None)
        if owner is not None and (definition(owner, names[-1])[0] is not None or hasattr(owner, names[-1])):
            return owner, names[-1]
    return None


def find_target(loaded, path):
    # type: (List[Any], str) -> Any
    place = locate(loaded, path)
    for module in loaded if place is None else ():
        for name in module.__name__, module.__name__.rpartition(".")[2]:
            if path == name:
                return module
            if path.startswith(name + "."):
                place = place or locate([module], path[len(name) + 1:])
    return None if place is None else getattr(*place)


def defines(module, name):
    # type: (Any, str) -> bool
    """Whether a top-level name is public, and not merely imported."""
    member = vars(module)[name]
    if name.startswith("_") or name in vars(module).get("__all__", ()):
        return not name.startswith("_")
    if isinstance(member, Module):
        return member.__name__.startswith(module.__name__ + ".")
    if type(member).__name__ == "partial" or not (isinstance(member, CLASSES) or is_routine(member)):
        return type(member).__module__ not in ("__future__", "typing")
    home = str(getattr(member, "__module__", None))
    if (home + ".").startswith(module.__name__ + ".") or home == "_" + module.__name__:
        return True
    # A decorator that does not copy names leaves its own module's on the function.
    return getattr(sys.modules.get(home), getattr(member, "__name__", ""), None) is not member and (
        is_own(source_of(sys.modules.get(home))))


def public_names(target):
    # type: (Any) -> List[str]
    if isinstance(target, Module):
        return [name for name, member in list(vars(target).items()) if is_routine(member) and defines(target, name)]
    is_class = isinstance(target, CLASSES)
    cls = target if is_class else target.__class__
    package = str(cls.__module__).partition(".")[0]
    holders = [base for base in lineage(cls) if base is not object and (
        str(base.__module__).partition(".")[0] == package or is_own(source_of(sys.modules.get(base.__module__))))]
    names = set(name for holder in holders + [target] for name in getattr(holder, "__dict__", ()))
    members = [(name, definition(target, name)[1]) for name in sorted(names) if name[0] != "_" or name in OPERATORS]
    return [name for name, member in members if is_routine(member) or is_property(member)]


def operations(owners, loaded, listed):
    # type: (List[Any], List[Any], Optional[List[str]]) -> Dict[str, Place]
    """The listed operations that exist, or else the public ones."""
    if listed is None:
        return {name: (owner, name) for owner in reversed(owners) for name in public_names(owner)}
    places = [(name, locate(owners + loaded, name)) for name in listed]
    return {name: place for name, place in places if place is not None}


def owners_of(subject, loaded):
    # type: (str, List[Any]) -> List[Any]
    """What holds a subject's operations: its target, the modules if it has none, or nothing if it does not exist."""
    path = SETUP["subjects"][subject]["target"]
    if path is None:
        return list(loaded)
    target = find_target(loaded, path)
    if isinstance(target, CLASSES):
        classes.setdefault(target, subject)
    return [] if target is None else [target]


def positional(function, bound=False):
    # type: (Any, bool) -> List[str]
    """The names of the parameters that a caller can give by position."""
    bound = bound or getattr(function, "__self__", None) is not None and hasattr(function, "__func__")
    function = getattr(function, "__func__", function)
    for _ in range(100):
        if not hasattr(function, "__wrapped__"):
            break
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    return list(code.co_varnames[int(bound):code.co_argcount]) if isinstance(code, type(positional.__code__)) else []
