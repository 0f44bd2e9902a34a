"""Intercepts calls to externals. A recorder and a live server let them through, and any other server answers them."""

import os
import sys

from . import SETUP, background, subjects
from .aliases import divert, twin_of
from .answering import COROUTINE, ask, replay
from .disguises import Method, disguise, unwrap
from .doubles import add_site, externals, sites
from .encoding import is_mock
from .imports import listen, source_of
from .scope import note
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
        names = [] if real is None or is_mock(real) else subjects.positional(real)[skip:]

        def intercept(*args, **kwargs):
            # type: (*Any, **Any) -> Any
            if names:
                note("parameters", (to, names))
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
        if isinstance(target, CLASSES) and hasattr(target, "__getattr__"):
            for name in self.lacking(target):
                setattr(target, name, self.interceptor(name, made_up(name), skip=1))
        self.spread()
        if ANSWERED and isinstance(target, CLASSES):
            # A library's client may connect as it is made. The program's own class may have more to it than this.
            if self.listed is None or not subjects.is_own(source_of(sys.modules.get(target.__module__))):
                setattr(target, "__init__", lambda *args, **kwargs: None)

    def lacking(self, target):
        # type: (Any) -> List[str]
        return [name for name in self.listed or () if subjects.locate([target], name) is None]

    def spread(self):
        # type: () -> None
        """Intercepts a class's overrides, and the methods behind a module's operations that are no functions."""
        for target in self.targets:
            if isinstance(target, CLASSES) and not isinstance(target, StandInClass):
                names = list(subjects.operations([target], [], self.listed))
                classes = descendants(target)
            elif type(target) is Module:
                names = self.lacking(target)
                classes = classes_in(target.__name__) if names else []
            else:
                continue
            for cls, name in [(cls, name) for cls in classes for name in names if name in vars(cls)]:
                if subjects.is_routine(vars(cls)[name]) and not is_relay(cls, name):
                    self.replace(name, cls, name)

    def catch_aliases(self, operation, owner, function, bound):
        # type: (str, Any, Any, bool) -> Any
        """Returns what to call in place of the function, whose first argument is a receiver if it is `bound`."""
        if type(function) is not Function or unwrap(function) is not function or id(function) in interceptors:
            return function

        def applies(args):
            # type: (Any) -> bool
            if not bound or not args or args[0] is owner:
                return True
            kind = args[0] if isinstance(args[0], CLASSES) else args[0].__class__
            return isinstance(owner, CLASSES) and owner in subjects.lineage(kind)
        twin = twin_of(function)
        divert(function, applies, self.interceptor(operation, twin, skip=int(bound)))
        return twin

    def replace(self, operation, owner, name):
        # type: (str, Any, str) -> None
        member = definition(owner, name)[1]
        if id(member) in interceptors or subjects.is_property(member):
            return
        if isinstance(owner, CLASSES) and not isinstance(member, (staticmethod, classmethod, subjects.Builtin)):
            wrapper = self.interceptor(operation, self.catch_aliases(operation, owner, member, True), skip=1)
        elif isinstance(member, classmethod):
            function = self.catch_aliases(operation, owner, member.__func__, True)
            wrapper = classmethod(self.interceptor(operation, function, skip=1))
        else:
            real = getattr(owner, name)
            if type(real) is Method and real.__self__ is not None:
                function = Method(self.catch_aliases(operation, real.__self__, real.__func__, True), real.__self__)
            else:
                function = self.catch_aliases(operation, owner, real, False)
            wrapper = self.interceptor(operation, function)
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


def made_up(name):
    # type: (str) -> Any
    """The method that a class's __getattr__ makes up."""
    return lambda self, *args, **kwargs: self.__getattr__(name)(*args, **kwargs)


def descendants(cls):
    # type: (Any) -> List[Any]
    children = type.__subclasses__(cls) if isinstance(cls, type) else []  # type: List[Any]
    return children + [each for child in children for each in descendants(child)]


def classes_in(package):
    # type: (str) -> List[Any]
    return [member for name, module in list(sys.modules.items()) if (name + ".").startswith(package + ".")
            for member in list(getattr(module, "__dict__", {}).values())
            if isinstance(member, CLASSES) and member.__module__ == name]


def is_relay(cls, name):
    # type: (Any, str) -> bool
    """Whether an override is part of the program: a subject's, or its own that passes the call on."""
    member = unwrap(getattr(vars(cls)[name], "__func__", vars(cls)[name]))
    used = getattr(getattr(member, "__code__", None), "co_names", ())
    overrides = any(name in vars(base) for base in subjects.lineage(cls)[1:])
    return any((each["target"] or "").split(".")[-1] == cls.__name__ for each in SETUP["subjects"].values()) or (
        overrides and name in used and subjects.is_own(source_of(sys.modules.get(cls.__module__))))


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


def spread_all():
    # type: () -> None
    for external in externals:
        external.spread()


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


def attach_while_loading(frame, event, value):
    # type: (Any, str, Any) -> Any
    """Traces a required file's top level, as the rest of it may use an external that it has just defined."""
    code = frame.f_code
    if code.co_name != "<module>" or os.path.realpath(code.co_filename) not in subjects.required_files:
        return None
    module = sys.modules.get(frame.f_globals["__name__"])
    for external in externals if module else ():
        target = subjects.find_target([module], external.path)
        external.attach(None if isinstance(target, Module) else target)  # a module may be only half loaded
        external.spread()
    return attach_while_loading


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
        external.spread()
        for module in required + own:
            external.adopt_aliases(module)


externals.extend(External(settings) for settings in SETUP["externals"])
if externals:
    background.watch()
    listen(lambda name, path: bool(path), lambda module: spread_all())
