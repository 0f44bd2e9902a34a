"""Makes wrappers and proxies look like what they stand for, to the tests and to the inspect module."""

from .imports import after_import
from .subjects import Function

MYPY = False
if MYPY:
    from typing import Any

Method = type(getattr(lambda: None, "__get__")(0))
INSPECTIONS = ("getargspec getfullargspec getcallargs getfile findsource getclosurevars isbuiltin isgeneratorfunction "
               "iscoroutinefunction isasyncgenfunction").split()


def disguise(wrapper, original):
    # type: (Any, Any) -> Any
    names = ["__module__", "__name__", "__qualname__", "__doc__", "__annotations__", "__type_params__"]
    if isinstance(original, Function):
        names += list(vars(original)) + ["__kwdefaults__", "__defaults__"]
    else:
        names += [name for name in dir(original) if not name.startswith("_")]  # such as lru_cache's cache_clear
    for name in names:
        try:
            setattr(wrapper, name, getattr(original, name))
        except (AttributeError, TypeError):
            continue
    wrapper.__wrapped__ = original
    wrapper.understudy_wraps = id(wrapper), original  # functools.wraps copies this, so it says whose it is.
    return wrapper


def unwrap(thing):
    # type: (Any) -> Any
    if type(thing) is Method and thing.__self__ is not None:
        function = unwrap(thing.__func__)
        return thing if function is thing.__func__ else Method(function, thing.__self__)
    if issubclass(type(thing), Proxy):
        return unwrap(thing.understudy_real)
    function = thing.__func__ if type(thing) is Method else thing
    owner, original = vars(function).get("understudy_wraps", (0, None)) if type(function) is Function else (0, None)
    return unwrap(original) if owner == id(function) else thing


class Proxy(object):
    """Passes for another object in every way but `is` and `type`."""

    __slots__ = ("understudy_real", "__weakref__")

    def __init__(self, real):
        # type: (Any) -> None
        object.__setattr__(self, "understudy_real", real)

    def __getattribute__(self, name):
        # type: (str) -> Any
        if name.startswith("understudy_") or name in type(self).understudy_overrides:
            return object.__getattribute__(self, name)
        return getattr(object.__getattribute__(self, "understudy_real"), name)

    understudy_overrides = ()  # type: Any

    def __setattr__(self, name, value):
        # type: (str, Any) -> None
        setattr(self.understudy_real, name, value)

    def __eq__(self, other):
        # type: (Any) -> Any
        return self.understudy_real == (other.understudy_real if issubclass(type(other), Proxy) else other)

    def __ne__(self, other):
        # type: (Any) -> bool
        return not self == other

    def __hash__(self):
        # type: () -> int
        return hash(self.understudy_real)

    def __repr__(self):
        # type: () -> str
        return repr(self.understudy_real)


def see_through(inspection):
    # type: (Any) -> Any
    def inspect(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        return inspection(*tuple(map(unwrap, args[:1])) + args[1:], **kwargs)
    return disguise(inspect, inspection)


def teach(inspect):
    # type: (Any) -> None
    """Only inspect.signature follows __wrapped__ by itself."""
    for name in INSPECTIONS:
        if hasattr(inspect, name):
            setattr(inspect, name, see_through(getattr(inspect, name)))


after_import("inspect", "getmembers", teach)
