"""Intercepts calls to externals. A recorder and a live server let them through, and any other server answers them."""

import sys

from . import SETUP, background, subjects
from .answering import COROUTINE, ask, replay
from .disguises import disguise, unwrap
from .doubles import add_site, externals, sites
from .encoding import is_mock
from .imports import listen, source_of
from .subjects import CLASSES, Function, Module, definition

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple

__tracebackhide__ = True
ANSWERED = SETUP["output"] is None and not SETUP["live"]
interceptors = {}  # type: Dict[int, Any]  # every wrapper made here


class External(object):
    def __init__(self, settings):
        # type: (Dict[str, Any]) -> None
        self.name, self.listed = settings["target"], settings["operations"]
        self.path = self.name.replace("::", ".")
        self.targets = []  # type: List[Any]
        self.homes = []  # type: List[Any]  # where the classes of its errors may be
        self.replaced = []  # type: List[Tuple[Any, Any, str]]  # the original, the wrapper and the operation

    def covers(self, operation):
        # type: (str) -> bool
        return not operation.startswith("_") if self.listed is None else operation in self.listed

    def interceptor(self, operation, real, skip=0):
        # type: (str, Any, int) -> Any
        """A function in the real one's place. It does not log its first `skip` arguments."""
        to, flags = "%s.%s" % (self.name, operation), getattr(getattr(unwrap(real), "__code__", None), "co_flags", 0)

        def intercept(*args, **kwargs):
            # type: (*Any, **Any) -> Any
            if ANSWERED:
                return replay(to, args[skip:], kwargs, self.homes, isinstance(flags, int) and bool(flags & COROUTINE))
            return ask(to, lambda *rest, **named: real(*args[:skip] + rest, **named), args[skip:], kwargs)
        interceptors[id(intercept)] = intercept
        return intercept if real is None or is_mock(real) else disguise(intercept, real)

    def attach(self, target):
        # type: (Any) -> None
        if target is None or any(target is known for known in self.targets):
            return
        self.targets.append(target)
        home = target.__name__ if isinstance(target, Module) else getattr(target, "__module__", "")
        self.homes += [target] + [sys.modules[name] for name in (home, self.path.partition(".")[0])
                                  if isinstance(name, str) and name in sys.modules]
        if is_mock(target) or isinstance(target, (StandInModule, StandInClass)):
            return
        for operation, (owner, name) in subjects.operations([target], [], self.listed).items():
            self.replace(operation, owner, name)
        if ANSWERED and isinstance(target, CLASSES):
            # A library's client may connect as it is made. The program's own class may have more to it than this.
            if self.listed is None or not subjects.is_own(source_of(sys.modules.get(target.__module__))):
                setattr(target, "__init__", lambda *args, **kwargs: None)

    def replace(self, operation, owner, name):
        # type: (str, Any, str) -> None
        member = definition(owner, name)[1]
        if id(member) in interceptors or subjects.is_property(member):
            return
        if isinstance(owner, CLASSES) and not isinstance(member, (staticmethod, classmethod, subjects.Builtin)):
            wrapper = self.interceptor(operation, member, skip=1)
        elif isinstance(member, classmethod):
            wrapper = classmethod(self.interceptor(operation, member.__func__, skip=1))
        else:
            real = getattr(owner, name)
            wrapper = self.interceptor(operation, real)
            self.replaced.append((real, wrapper, operation))
            wrapper = staticmethod(wrapper) if isinstance(owner, CLASSES) else wrapper
        interceptors[id(wrapper)] = wrapper
        if isinstance(owner, CLASSES) or not hasattr(owner, "__dict__"):
            setattr(owner, name, wrapper)
        else:
            vars(owner)[name] = wrapper
        add_site(owner, name, wrapper, self.path + "." + operation)

    def adopt_aliases(self, module):
        # type: (Any) -> None
        """Finds the module's own names for the external and its operations."""
        holders = [(target, self.path) for target in self.targets] + [
            (loaded, name) for name, loaded in list(sys.modules.items()) if self.path.startswith(name + ".") and loaded]
        for name, value in list(vars(module).items()):
            for real, wrapper, operation in self.replaced:
                if value is real or value is wrapper:
                    vars(module)[name] = wrapper
                    add_site(module, name, wrapper, self.path + "." + operation)
            for holder, path in holders:
                if value is holder:
                    add_site(module, name, holder, path)
                elif is_mock(value) and getattr(value, "_mock_new_parent", None) is holder:
                    add_site(module, name, value, "%s.%s" % (path, value._mock_new_name))

    def imported(self):
        # type: () -> Any
        names = self.path.split(".")
        for length in range(len(names), 0, -1):
            target = sys.modules.get(".".join(names[:length]))
            if target is not None:
                holder = None
                for name in names[length:]:
                    holder, target = target, getattr(target, name, None)
                if target is not None and isinstance(holder, Module) and (id(holder), names[-1]) not in sites:
                    add_site(holder, names[-1], target, self.path)
                return target
        return None


class StandInClass(type):
    """A class of a module that is not installed. Nothing says whether it is an error's, so it can be raised."""

    def __getattr__(cls, name):
        # type: (str) -> Any
        return stand_in_member(cls, "%s.%s" % (cls.__module__, cls.__name__), name)


class StandInModule(Module):  # type: ignore[misc,valid-type]
    def __getattr__(self, name):
        # type: (str) -> Any
        return stand_in_member(self, self.__name__, name)


def stand_in_module(name):
    # type: (str) -> Any
    module = sys.modules[name] = StandInModule(name)
    module.__path__ = []
    return module


def stand_in_member(owner, path, name):
    # type: (Any, str, str) -> Any
    if name.startswith("_"):
        raise AttributeError(name)
    member = None  # type: Any
    for external in externals:
        if external.path == path and external.covers(name) and (external.listed or not name[0].isupper()):
            member = external.interceptor(name, None)
    if member is None and (name[0].isupper() or any((each.path + ".").startswith("%s.%s." % (path, name))
                                                    for each in externals)):
        member = StandInClass(name, (Exception,), {
            "__module__": path, "__init__": lambda self, *args, **kwargs: Exception.__init__(self, *args),
            "__getattr__": lambda self, attribute: getattr(type(self), attribute)})
    if member is None:
        raise AttributeError("%s is not installed, and %s is not among its operations in `externals`" % (path, name))
    setattr(owner, name, staticmethod(member) if isinstance(owner, type) and type(member) is Function else member)
    return member


def import_all():
    # type: () -> None
    """Intercepts what can be imported before the program loads, so that loading reaches no real service either."""
    for external in externals:
        names = external.path.split(".")
        for length in range(1, len(names) + 1):
            name = ".".join(names[:length])
            parent = sys.modules.get(".".join(names[:length - 1]))
            try:
                __import__(name, level=0)
            except ImportError:
                if not ANSWERED or name.rpartition(".")[2][0].isupper() or length > 1 and not isinstance(
                        parent, StandInModule):
                    break
                module = stand_in_module(name)
                if parent is not None:
                    setattr(parent, names[length - 1], module)
        external.attach(external.imported())


def watch():
    # type: () -> None
    for external in externals:
        def attach(module, external=external):
            # type: (Any, External) -> None
            external.attach(external.imported())

        def is_home(name, path, external=external):
            # type: (str, str, External) -> bool
            return bool((external.path + ".").startswith(name + "."))
        listen(is_home, attach)


def intercept_in(required):
    # type: (List[Any]) -> None
    """Intercepts the externals that are named as targets are, and follows every external into the program's modules."""
    own = [module for module in list(sys.modules.values()) if subjects.is_own(source_of(module))]
    for external in externals:
        external.attach(external.imported())
        external.attach(subjects.find_target(required, external.path))
        for module in required + own:
            external.adopt_aliases(module)


externals.extend(External(settings) for settings in SETUP["externals"])
if externals:
    background.watch()
