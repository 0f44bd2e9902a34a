"""Observes calls to externals that a test has replaced with a mock or another double."""

from .answering import ask
from .disguises import Proxy
from .encoding import is_mock
from .subjects import CLASSES

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple

__tracebackhide__ = True
externals = []  # type: List[Any]
# Where the program finds an external, one of its operations or its package, and so where a test may put a double.
# Each has the holder, the name there, what belongs there, and its dotted path.
sites = {}  # type: Dict[Tuple[int, str], Tuple[Any, str, Any, str]]


def add_site(holder, name, value, path):
    # type: (Any, str, Any, str) -> None
    """A mock that is there from the start came from sys.modules, where the tests put it."""
    sites[id(holder), name] = holder, name, None if is_mock(value) else value, path


def operation_at(path):
    # type: (str) -> Optional[str]
    """The name under which calls to a dotted path are logged."""
    target, _, operation = path.rpartition(".")
    return next(("%s.%s" % (external.name, operation) for external in externals
                 if external.path == target and external.covers(operation)), None)


def intercepted(double, path):
    # type: (Any, str) -> Any
    leads_on = any((external.path + ".").startswith(path + ".") for external in externals)
    is_operation = operation_at(path) and callable(double) and not isinstance(double, CLASSES)
    return Intercepted(double, path) if leads_on or is_operation else double


class Intercepted(Proxy):
    """Stands in a double's place for the length of a call."""

    __slots__ = ("understudy_path",)

    def __init__(self, double, path):
        # type: (Any, str) -> None
        Proxy.__init__(self, double)
        object.__setattr__(self, "understudy_path", path)

    def __getattribute__(self, name):
        # type: (str) -> Any
        member = Proxy.__getattribute__(self, name)
        return member if name.startswith("understudy_") else intercepted(member, self.understudy_path + "." + name)

    def __call__(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        double, path = args[0].understudy_real, args[0].understudy_path
        if any(external.path == path for external in externals) or not operation_at(path):
            return Intercepted(double(*args[1:], **kwargs), path)  # an instance of a class that is an external
        return ask(operation_at(path), double, args[1:], kwargs)

    def __get__(self, instance, cls=None):
        # type: (Any, Any) -> Any
        double = self.understudy_real
        binds = hasattr(type(double), "__get__")
        return Intercepted(double.__get__(instance, cls), self.understudy_path) if binds else self

    def __enter__(self):
        # type: () -> Any
        return Intercepted(self.understudy_real.__enter__(), self.understudy_path)

    def __exit__(self, *error):
        # type: (*Any) -> Any
        return self.understudy_real.__exit__(*error)


def intercept_doubles():
    # type: () -> Tuple[Any, ...]
    """Returns the functions that put the doubles back."""
    restorers = []
    for holder, name, expected, path in list(sites.values()):
        double = getattr(holder, "__dict__", {}).get(name)
        if double is not None and double is not expected and type(double) is not Intercepted:
            restorers.append(swap(holder, name, double, intercepted(double, path)))
    return tuple(restorers)


def swap(holder, name, double, proxy):
    # type: (Any, str, Any, Any) -> Any
    def restore():
        # type: () -> None
        if vars(holder).get(name) is proxy:
            setattr(holder, name, double)
    setattr(holder, name, proxy)
    return restore
