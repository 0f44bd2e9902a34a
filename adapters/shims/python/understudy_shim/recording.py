"""The wrapper that records an operation's calls, with a short way for those that take and give plain JSON."""

import os
import sys
from marshal import dumps as fingerprint

from . import SETUP, identities, printing
from .disguises import disguise
from .imports import SHIM, keep_shim
from .journal import journal
from .observation import Arguments, error_member, event_members, flow_of, state_member, text_of
from .scope import GIVEN_CALLBACK, MUTED, awaited, enclosing, thread
from .wire import Writer, all_plain, dump, parse, to_bytes

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Sequence, Tuple
    from .scope import Events

__tracebackhide__ = True  # pytest leaves this file's frames out of its reports.
FRAMEWORKS = frozenset("_pytest pytest pluggy unittest doctest nose nose2 xdist coverage runpy".split())
CALLERS_FOR_TESTS = ("assertRaises", "assertWarns", "handle", "raises", "warns")
LIBRARY = os.path.dirname(os.__file__)
SHALLOW, DEEP = 8, 3000  # Between these depths of nested calls, the recursion limit makes room for the wrappers.
WRAPPER_DEPTH = 1 if sys.version_info >= (3, 7) else 2

if SETUP["externals"]:
    from .doubles import intercept_doubles

    def watch_surroundings():
        # type: () -> Tuple[Any, ...]
        """Follows what the test has swapped since the last call. Returns the functions to call after this one."""
        return printing.tap() + intercept_doubles()
else:
    watch_surroundings = printing.tap


class Operation(object):
    def __init__(self, subject, name, owners, installed):
        # type: (str, str, List[Any], bool) -> None
        self.subject, self.name, self.owners, self.installed = subject, name, owners, installed
        self.opening = '{"subject":%s,"op":%s,' % (dump(subject), dump(name))
        self.state, self.stateful = SETUP["subjects"][subject]["state"], SETUP["subjects"][subject]["stateful"]
        self.accepts = None  # type: Any  # for a method: whether its first argument is the subject's
        self.on_object = False  # whether that argument is the call's `on`
        self.allocates = False  # whether it is __new__, and so returns the object


class Call(object):
    """A call that goes the long way. Its line is written once its result is a value."""

    watch_surroundings = staticmethod(watch_surroundings)

    def __init__(self, operation, receiver, events):
        # type: (Operation, Any, Events) -> None
        if __name__ not in sys.modules:
            keep_shim()
        self.operation, self.receiver, self.events = operation, receiver, events
        self.order, self.test = next(journal.order), journal.test
        self.on = identities.objects.of(receiver) if operation.on_object and not operation.allocates else 0
        self.substitution = None  # type: Any
        self.kwargs = {}  # type: Dict[str, Any]
        self.items = []  # type: List[str]
        self.take = 0
        self.steered = False

    def begin(self, args, kwargs):
        # type: (Sequence[Any], Dict[str, Any]) -> Call
        self.args, self.kwargs = args, kwargs
        if not all_plain(args) or not all_plain(kwargs.values()):
            from . import callbacks
            self.substitution = callbacks.Substitution()
            self.args, self.kwargs = self.substitution.apply(args, kwargs)
        self.before = Arguments(self.args, self.kwargs)
        if self.substitution and self.before.hold_callback():
            self.events.insert(0, GIVEN_CALLBACK)
        return self

    def resume(self, args, text, order):
        # type: (Sequence[Any], str, int) -> Call
        """Takes over from the short way, given the arguments' text from before the call."""
        self.args, self.before, self.order = args, Arguments(parse(to_bytes(text)), {}), order or self.order
        return self

    def raised(self, error):
        # type: (BaseException) -> None
        self.write(error_member(error))

    def returned(self, result):
        # type: (Any) -> Any
        """Returns what the caller gets."""
        if self.operation.name == "$new":
            if self.operation.allocates:
                self.receiver, self.on = result, identities.objects.of(result)
            self.write('"return":null')
            return result
        flow = flow_of(result)
        if flow is None or identities.subject_of(type(result)) or any(result is value for value in self.args):
            self.write('"return":' + text_of(result, self.events))
            return result.understudy_real if issubclass(type(result), identities.Callback) else result
        if flow == "iterator":
            from .iterators import RecordedIterator
            return RecordedIterator(result, self)
        from . import awaiting
        self.events.append(("async", None))
        return (awaiting.follow if flow == "promise" else awaiting.RecordedAsyncIterator)(result, self)

    def start_iterating(self):
        # type: () -> None
        journal.unfinished[id(self)] = self

    def finish_iterating(self, error=None):
        # type: (Optional[BaseException]) -> None
        if journal.unfinished.pop(id(self), None) is not None:
            items = '{"$opaque":"coroutine"}' if self.steered else '{"$iterator":[%s]}' % ",".join(self.items)
            failure = "" if error is None else "," + error_member(error)
            self.write('"take":%d,"return":%s%s' % (self.take, items, failure))

    def write(self, outcome):
        # type: (str) -> None
        operation, events = self.operation, self.events
        try:
            if operation.allocates and not self.on:
                self.on = next(identities.objects.numbers)
            line = '%s%s%s,%s%s' % (operation.opening, '"on":%d,' % self.on if self.on else "", self.before.members(),
                                    outcome, self.before.changes(self.args, self.kwargs, events))
            if operation.state and not (operation.name == "$new" and outcome.startswith('"error"')):
                line += state_member([self.receiver] if self.on else operation.owners, operation.state, events)
            if any(kind == "work" and not work.is_done() for kind, work in events):
                journal.unfinished[id(events)] = Postponed(self, line)
            else:
                self.add_line(line)
        except Exception as error:
            complain(operation, error)
        finally:
            if self.substitution is not None:
                self.substitution.undo()

    def add_line(self, line):
        # type: (str) -> None
        line += event_members(self.events, with_reads=True)
        if self.on or self.operation.stateful or '{"$ref":' in line:
            line += ',"n":%d' % self.order
        journal.add(line + "}\n", self.test)


class Postponed(object):
    """The line of a call that left work running. The driver cannot be kept waiting, so it is written at the end."""

    def __init__(self, call, line):
        # type: (Call, str) -> None
        self.call, self.line = call, line

    def finish_iterating(self):
        # type: () -> None
        if journal.unfinished.pop(id(self.call.events), None) is not None:
            self.call.add_line(self.line)


def complain(operation, error):
    # type: (Operation, Exception) -> None
    os.write(2, ("understudy: a call to %s.%s was not recorded: %r\n" % (
        operation.subject, operation.name, error)).encode("utf-8"))


def is_frameworks(frame):
    # type: (Any) -> bool
    """Whether the test framework made a call for its own ends, directly or through the standard library."""
    while frame is not None:
        path, package = frame.f_code.co_filename, str(frame.f_globals.get("__name__")).partition(".")[0]
        if package in FRAMEWORKS:
            return not frame.f_code.co_name.startswith(CALLERS_FOR_TESTS)
        if not path.startswith((LIBRARY, SHIM, "<frozen")) or "-packages" in path or package == "test":
            return False
        frame = frame.f_back
    return False


def extend_stack(frames):
    # type: (int) -> None
    sys.setrecursionlimit(max(sys.getrecursionlimit() + frames, 1))
    thread.extension += frames


def recorder(operation, function):
    # type: (Operation, Any) -> Any
    accepts, installed, lines = operation.accepts, operation.installed, journal.lines
    inputs, outputs = Writer(positional=True), Writer()
    short = not (operation.state or operation.name == "$new")
    ordered = operation.on_object or operation.stateful
    opening = operation.opening

    def wrapper(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        if thread.events is not None or awaited and enclosing() is not None:
            depth = thread.depth = thread.depth + 1
            try:
                if SHALLOW < depth < DEEP and thread.extension < (depth - SHALLOW) * WRAPPER_DEPTH:
                    extend_stack(64)  # Old interpreters refuse a limit within 50 frames of the present depth.
                return function(*args, **kwargs)
            finally:
                thread.depth = depth - 1
                if depth == 1 and thread.extension:
                    extend_stack(-thread.extension)

        given, receiver, call, snapshot = args, None, None, None  # type: Any, Any, Any, Any
        events = []  # type: Any
        try:
            if accepts is not None:
                given, receiver = args[1:], args[0] if args else None
                if not args or not accepts(receiver):
                    events = None  # Perhaps it is another subject's, whose wrapper comes next.
            if installed and events is not None and is_frameworks(sys._getframe().f_back):
                events = MUTED
            arguments = inputs.text(given) if short and not kwargs else ""
            if arguments:
                if "{" in arguments or arguments.rfind("["):
                    snapshot = fingerprint(given, 2)  # Unlike later versions, 2 does not show what is shared.
            elif events is not None and events is not MUTED:
                call = Call(operation, receiver, events).begin(given, kwargs)
                args, kwargs = args[:len(args) - len(given)] + tuple(call.args), call.kwargs
            restorers = watch_surroundings() if events is not None and events is not MUTED else ()
        except Exception as error:
            complain(operation, error)
            events = MUTED
        if events is None or events is MUTED:
            passed_on = events is None and getattr(function, "understudy_records", False)
            thread.events = None if passed_on else MUTED
            try:
                return function(*args, **kwargs)
            finally:
                thread.events = None

        order = next(journal.order) if ordered and call is None else 0
        thread.events = events
        try:
            result = function(*args, **kwargs)
        except BaseException as error:
            thread.events = None
            (call or Call(operation, receiver, events).resume(given, arguments, order)).raised(error)
            raise
        finally:
            thread.events = None
            for restorer in restorers:
                restorer()

        if call is None:
            try:
                text = "" if events else outputs.text(result)
                unchanged = text and (snapshot is None or fingerprint(given, 2) == snapshot)
            except Exception:
                unchanged = False
            if unchanged:
                if ordered:
                    on = '"on":%d,' % identities.objects.of(receiver) if operation.on_object else ""
                    lines.append('%s%s"args":%s,"return":%s,"n":%d}\n' % (opening, on, arguments, text, order))
                else:
                    lines.append('%s"args":%s,"return":%s}\n' % (opening, arguments, text))
                if len(lines) >= journal.batch:
                    journal.flush()
                return result
        try:
            return (call or Call(operation, receiver, events).resume(given, arguments, order)).returned(result)
        except Exception as error:
            complain(operation, error)
            return result

    disguise(wrapper, function).understudy_records = True
    return wrapper
