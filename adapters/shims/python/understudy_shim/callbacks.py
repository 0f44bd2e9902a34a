"""Observes the functions that a recorded call is given, by handing it proxies in their place."""

from _weakref import ref

from . import identities
from .answering import ask
from .disguises import Method, Proxy
from .encoding import is_mock
from .subjects import Builtin, Function
from .wire import ATOMS

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Sequence, Set, Tuple

KINDS = frozenset("partial Lookalike method_descriptor wrapper_descriptor method-wrapper itemgetter attrgetter "
                  "methodcaller _lru_cache_wrapper".split())
proxies = {}  # type: Dict[Any, Any]  # weak references, so that a function has one proxy for as long as that is held
method_numbers = {}  # type: Dict[Any, int]
receivers = identities.Numbering()


class CallbackProxy(Proxy, identities.Callback):
    __slots__ = ("understudy_number",)
    understudy_overrides = ("__call__", "__reduce_ex__", "__deepcopy__")

    def __call__(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        return ask(args[0].understudy_number, args[0].understudy_real, args[1:], kwargs)

    def __get__(self, instance, cls=None):
        # type: (Any, Any) -> Any
        return Method(self, instance) if instance is not None and type(self.understudy_real) is Function else self

    def __reduce_ex__(self, protocol):
        # type: (Any) -> Any
        return min, ([self.understudy_real],)  # Unpickled, it is the function itself.

    def __deepcopy__(self, memo):
        # type: (Any) -> Any
        return self


def number_of(function):
    # type: (Any) -> int
    """A bound method is a new object each time it is looked up, yet the same callback."""
    if getattr(function, "__self__", None) is None:
        return identities.callbacks.of(function)
    key = receivers.of(function.__self__), id(getattr(function, "__func__", None)), function.__name__
    if key not in method_numbers:
        method_numbers[key] = next(identities.callbacks.numbers)
    return method_numbers[key]


def proxy_for(function):
    # type: (Any) -> Any
    number = number_of(function)
    proxy = proxies[number]() if number in proxies else None
    if proxy is None:
        proxy = CallbackProxy(function)
        object.__setattr__(proxy, "understudy_number", number)
        proxies[number] = ref(proxy, lambda _: proxies and proxies.pop(number, None))
    return proxy


def tap_mock(mock):
    # type: (Any) -> None
    """Every mock has a class of its own, so it can be observed in place."""
    if identities.callbacks.get(mock) is None:
        number, real = identities.callbacks.add(mock), type(mock).__call__
        type(mock).__call__ = lambda *args, **kwargs: ask(number, real.__get__(args[0]), args[1:], kwargs)


class Substitution(object):
    """The proxies of one call. Those in the caller's lists and dicts are taken out again after it."""

    def __init__(self):
        # type: () -> None
        self.containers = {}  # type: Dict[int, Any]
        self.seen = set()  # type: Set[int]

    def apply(self, args, kwargs):
        # type: (Sequence[Any], Dict[str, Any]) -> Tuple[List[Any], Dict[str, Any]]
        return [self.visit(value, 0) for value in args], {name: self.visit(value, 0) for name, value in kwargs.items()}

    def visit(self, value, depth):
        # type: (Any, int) -> Any
        kind = type(value)
        if kind is list or kind is dict:
            if id(value) not in self.seen and depth < 8:
                self.seen.add(id(value))
                for key, item in list(value.items() if kind is dict else enumerate(value)):
                    proxy = item if type(item) in ATOMS else self.visit(item, depth + 1)
                    if proxy is not item:
                        value[key] = proxy
                        self.containers[id(value)] = value
        elif kind is Function or kind is Builtin or kind is Method or kind.__name__ in KINDS and callable(value):
            return proxy_for(value)
        elif callable(value) and is_mock(value):
            tap_mock(value)
        return value

    def undo(self):
        # type: () -> None
        for container in self.containers.values():
            for key, item in list(container.items() if type(container) is dict else enumerate(container)):
                if type(item) is CallbackProxy:
                    container[key] = item.understudy_real
