"""Intercepts calls to externals. A recorder and a live server let them through, and any other server answers them."""

import sys

from . import SETUP, subjects
from .answering import COROUTINE, ask, replay
from .disguises import Proxy, disguise, unwrap
from .encoding import is_mock
from .imports import listen, source_of
from .subjects import CLASSES, Function, Module, definition

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple

__tracebackhide__ = True
ANSWERED = SETUP["output"] is None and not SETUP["live"]
interceptors = {}  # type: Dict[int, Any]  # every wrapper made here
# Where the program finds an external or one of its operations, which is where a test may put a mock:
# (holder, name) -> (holder, name, what belongs there, the external, the operation or None).
sites = {}  # type: Dict[Tuple[int, str], Tuple[Any, str, Any, External, Optional[str]]]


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
        sites[id(owner), name] = owner, name, wrapper, self, operation

    def adopt_aliases(self, module):
        # type: (Any) -> None
        """Finds the module's own names for the external and its operations."""
        for name, value in list(vars(module).items()):
            for real, wrapper, operation in self.replaced:
                if value is real or value is wrapper:
                    vars(module)[name] = wrapper
                    sites[id(module), name] = module, name, wrapper, self, operation
            for target in self.targets:
                if value is target:
                    # A module that is itself a mock was put in sys.modules by the tests.
                    sites[id(module), name] = module, name, None if is_mock(target) else target, self, None
                elif is_mock(target) and is_mock(value) and getattr(value, "_mock_new_parent", None) is target:
                    if self.covers(value._mock_new_name):
                        sites[id(module), name] = module, name, None, self, value._mock_new_name

    def imported(self):
        # type: () -> Any
        names = self.path.split(".")
        for length in range(len(names), 0, -1):
            target = sys.modules.get(".".join(names[:length]))
            if target is not None:
                holder = None
                for name in names[length:]:
                    holder, target = target, getattr(target, name, None)
                if target is not None and isinstance(holder, Module) and not ANSWERED:
                    sites.setdefault((id(holder), names[-1]), (holder, names[-1], target, self, None))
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


class Intercepted(Proxy):
    """A test's double of a whole external, or of one operation, for the length of a call."""

    __slots__ = ("understudy_external", "understudy_operation")

    def __init__(self, double, external, operation):
        # type: (Any, External, Optional[str]) -> None
        Proxy.__init__(self, double)
        object.__setattr__(self, "understudy_external", external)
        object.__setattr__(self, "understudy_operation", operation)

    def __getattribute__(self, name):
        # type: (str) -> Any
        member = Proxy.__getattribute__(self, name)
        if name.startswith("understudy_") or self.understudy_operation or not self.understudy_external.covers(name):
            return member
        is_operation = callable(member) and not isinstance(member, CLASSES)
        return Intercepted(member, self.understudy_external, name) if is_operation else member

    def __call__(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        double, external, operation = args[0].understudy_real, args[0].understudy_external, args[0].understudy_operation
        if operation is None:
            return Intercepted(double(*args[1:], **kwargs), external, None)
        return ask("%s.%s" % (external.name, operation), double, args[1:], kwargs)

    def __get__(self, instance, cls=None):
        # type: (Any, Any) -> Any
        double = self.understudy_real
        if not hasattr(type(double), "__get__"):
            return self
        return Intercepted(double.__get__(instance, cls), self.understudy_external, self.understudy_operation)

    def __enter__(self):
        # type: () -> Any
        return Intercepted(self.understudy_real.__enter__(), self.understudy_external, self.understudy_operation)

    def __exit__(self, *error):
        # type: (*Any) -> Any
        return self.understudy_real.__exit__(*error)


def intercept_mocks():
    # type: () -> Tuple[Any, ...]
    """Intercepts the doubles that a test has put in externals' places. Returns the functions that put them back."""
    restorers = []
    for holder, name, expected, external, operation in list(sites.values()):
        double = getattr(holder, "__dict__", {}).get(name)
        if double is not None and double is not expected and type(double) is not Intercepted:
            if operation is None and any(double is target and not is_mock(target) for target in external.targets):
                continue
            restorers.append(swap(holder, name, double, Intercepted(double, external, operation)))
    return tuple(restorers)


def swap(holder, name, double, intercepted):
    # type: (Any, str, Any, Any) -> Any
    def restore():
        # type: () -> None
        if vars(holder).get(name) is intercepted:
            setattr(holder, name, double)
    setattr(holder, name, intercepted)
    return restore


externals = [External(settings) for settings in SETUP["externals"]]
