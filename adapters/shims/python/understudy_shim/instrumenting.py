"""Puts recording wrappers in the place of a required module's operations."""

import sys

from . import SETUP, subjects
from .disguises import disguise
from .identities import subject_of
from .journal import journal
from .recording import Operation, recorder
from .subjects import CLASSES, HEAP_TYPE, Builtin, Function, Module, definition, is_property, is_routine

MYPY = False
if MYPY:
    from typing import Any, Dict, Tuple

IMMUTABLE_TYPE = 1 << 8 if sys.version_info >= (3, 10) else 0
wrappers = {}  # type: Dict[Tuple[str, str, int], Any]  # what is in place for each subject's operation


def instrument(module, path, installed):
    # type: (Any, str, bool) -> None
    subjects.modules.append(module)
    journal.loaded(path)
    if SETUP["externals"]:
        from . import externals
        externals.intercept_in([module])
    for subject, settings in SETUP["subjects"].items():
        owners = subjects.owners_of(subject, [module])
        if not owners:
            continue
        for name, (owner, attribute) in sorted(subjects.operations(owners, [module], settings["operations"]).items()):
            wrap(Operation(subject, name, owners, installed), owner, attribute)
        if isinstance(owners[0], CLASSES):
            wrap_constructor(Operation(subject, "$new", owners, installed), owners[0])


def is_frozen(cls):
    # type: (Any) -> bool
    return isinstance(cls, type) and (not cls.__flags__ & HEAP_TYPE or bool(cls.__flags__ & IMMUTABLE_TYPE))


def put(operation, holder, attribute, wrapper):
    # type: (Operation, Any, str, Any) -> None
    wrappers[operation.subject, operation.name, id(wrapper)] = wrapper
    if isinstance(holder, type):
        type.__setattr__(holder, attribute, wrapper)
    elif isinstance(holder, CLASSES):
        setattr(holder, attribute, wrapper)
    else:
        vars(holder)[attribute] = wrapper


def wrap(operation, owner, attribute):
    # type: (Operation, Any, str) -> None
    holder, member = definition(owner, attribute)
    if (operation.subject, operation.name, id(member)) in wrappers or not (is_routine(member) or is_property(member)):
        return
    if not isinstance(holder, CLASSES):
        wrap_function(operation, holder, attribute, member)
        return
    # A method is wrapped where it is defined, so that every class keeps the members that it had.
    cls = owner if isinstance(owner, CLASSES) else owner.__class__
    holder = cls if is_frozen(holder) else holder
    if is_frozen(holder):
        return
    if isinstance(member, (staticmethod, Builtin)):
        put(operation, holder, attribute, staticmethod(recorder(operation, getattr(owner, attribute))))
        return

    def inherits(receiver):
        # type: (Any) -> bool
        return receiver is cls or definition(receiver, attribute)[1] is vars(holder)[attribute]

    if isinstance(member, classmethod):
        operation.accepts = lambda receiver: receiver is cls
        put(operation, holder, attribute, classmethod(recorder(operation, member.__func__)))
        return
    if owner is not cls:
        operation.accepts = lambda receiver: receiver is owner
    elif owner is operation.owners[0]:
        operation.on_object = True
        operation.accepts = lambda receiver: receiver.__class__ is cls or (
            subject_of(receiver.__class__) == operation.subject and inherits(receiver.__class__))
    if isinstance(member, property):
        put(operation, holder, attribute, member.getter(recorder(operation, member.fget)))
    elif is_property(member):
        if hasattr(member, "func"):
            member.func = recorder(operation, member.func)
            put(operation, holder, attribute, member)
    else:
        put(operation, holder, attribute, recorder(operation, as_function(member)))


def as_function(member):
    # type: (Any) -> Any
    """Any kind of method, as a function that takes the object first."""
    if isinstance(member, Function):
        return member

    def method(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        bound = member.__get__(args[0], args[0].__class__) if hasattr(type(member), "__get__") else member
        return bound(*args[1:], **kwargs)
    return disguise(method, member)


def wrap_function(operation, holder, attribute, function):
    # type: (Operation, Any, str, Any) -> None
    wrapper = recorder(operation, function)
    put(operation, holder, attribute, wrapper)
    if not isinstance(holder, Module):
        return
    # pickle finds a function again by its module and name, and wants the very same object there.
    name = getattr(function, "__name__", attribute)
    home = sys.modules.get(getattr(function, "__module__", ""))
    if name != attribute:
        wrapper.__module__, wrapper.__qualname__ = holder.__name__, attribute
        return
    # Modules that imported the function while this one was still loading hold the original too.
    package = holder.__name__.partition(".")[0]
    for key, module in list(sys.modules.items()):
        if isinstance(module, Module) and (module is home or key.partition(".")[0] == package):
            if vars(module).get(attribute) is function:
                vars(module)[attribute] = wrapper


def wrap_constructor(operation, cls):
    # type: (Operation, Any) -> None
    holder, initialize = definition(cls, "__init__")
    allocate = definition(cls, "__new__")[1]
    if is_frozen(cls) or any((operation.subject, "$new", id(member)) in wrappers for member in (initialize, allocate)):
        return
    operation.on_object = True
    if not isinstance(initialize, Function) and holder in (object, None) and allocate not in (
            None, vars(object)["__new__"]):
        operation.accepts, operation.allocates = lambda receiver: receiver is cls, True
        put(operation, cls, "__new__", staticmethod(recorder(operation, cls.__new__)))
        return
    operation.accepts = lambda receiver: receiver.__class__ is cls
    if not isinstance(initialize, Function):
        holder, initialize = cls, default_initializer(cls, takes_arguments=holder not in (object, None))
    put(operation, holder, "__init__", recorder(operation, initialize))


def default_initializer(cls, takes_arguments):
    # type: (Any, bool) -> Any
    """Does what a class without an __init__ of its own does."""
    def __init__(*args, **kwargs):
        # type: (*Any, **Any) -> None
        made = args[0].__class__
        heirs = subjects.lineage(made)
        for base in heirs[heirs.index(cls) + 1:]:
            if base is not object and "__init__" in vars(base):
                base.__init__(*args, **kwargs)
                return
        if (args[1:] or kwargs) and getattr(made, "__new__", object.__new__) is object.__new__:
            # An empty twin of the class raises the error in this interpreter's words.
            metaclass = type if isinstance(made, type) else type(made)  # type: Any
            metaclass(made.__name__, (), {})(*args[1:], **kwargs)

    if not takes_arguments:
        signature = (lambda self: None)  # type: Any
        signature.__name__ = signature.__qualname__ = "__init__"
        disguise(__init__, signature)
    return __init__
