"""A call's own calls to callbacks and externals: made for real and noted, or answered from the request."""

import sys

from . import identities
from .imports import SHIM, standard
from .observation import Arguments, error_member, flow_of, message_of, text_of
from .scope import MUTED, current, served, within
from .wire import dump

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Sequence

__tracebackhide__ = True
COROUTINE, ASYNC_GENERATOR = 0x80, 0x200
callbacks = {}  # type: Dict[int, Any]


def note_call(to, args, kwargs, events):
    # type: (Any, Sequence[Any], Dict[str, Any], Any) -> Arguments
    before = Arguments(args, kwargs, events)
    events.append(("calls", '{"to":%s,%s}' % (dump(to), before.members())))
    return before


def ask(to, function, args, kwargs):
    # type: (Any, Any, Sequence[Any], Dict[str, Any]) -> Any
    """Calls the real thing, and notes what it answered."""
    events = current()  # type: Any
    if events is None:
        return function(*args, **kwargs)
    before = note_call(to, args, kwargs, events)
    answer = Answer(to, lambda: before.changes(args, kwargs, events))
    events.append(("answers", answer))
    try:
        result = within(MUTED, function, args, kwargs)
    except BaseException as error:
        answer.raised(error)
        raise
    if flow_of(result) == "promise":
        from .awaiting import follow
        return follow(result, answer)
    return answer.returned(result)


class Answer(object):
    """It has its place from the moment of its call, so that the answers to concurrent calls stay in order."""

    events = MUTED
    watch_surroundings = tuple

    def __init__(self, to, changes):
        # type: (Any, Callable[[], str]) -> None
        self.opening, self.changes = '{"to":%s,' % dump(to), changes
        self.text = self.opening + '"return":null}'

    def returned(self, result):
        # type: (Any) -> Any
        changed = self.changes()
        self.text = self.opening + '"return":%s%s}' % (text_of(result), "" if '{"$opaque":' in changed else changed)
        return result

    def raised(self, error):
        # type: (BaseException) -> None
        self.text = self.opening + error_member(error)[:-1] + fields_member(error) + "}}"


def fields_member(error):
    # type: (BaseException) -> str
    """What a handler may read from the error besides its message."""
    from .encoding import fields_of
    fields = fields_of(error)
    if error.args not in ((), (message_of(error),)):
        fields["args"] = error.args
    if isinstance(error, EnvironmentError) and error.errno is not None:
        fields.update((name, getattr(error, name)) for name in ("errno", "strerror", "filename"))
    fields = {name: value for name, value in fields.items() if not name.startswith("__")}
    return ',"fields":' + text_of(fields) if fields else ""


def replay(to, args, kwargs, homes=(), is_async=False):
    # type: (Any, Sequence[Any], Dict[str, Any], Any, bool) -> Any
    """Answers from the request. An error's class is looked for in the homes first."""
    events, script = current(), None  # type: Any, Any
    if events is not None:
        note_call(to, args, kwargs, events)
        script = served.script
    answer = script.answer(to) if script else {}
    waiting = []  # type: List[int]  # the call's place, until its answer is awaited

    def deliver():
        # type: () -> Any
        del waiting[:]
        given = dict(kwargs, **{str(position): value for position, value in enumerate(args)})
        for name, left in answer.get("changed", {}).items():
            overwrite(given.get(name), within(MUTED, script.decode, (left,)))
        if "error" in answer:
            error = answer["error"]
            fields = within(MUTED, script.decode, (error.get("fields", {}),))
            raise within(MUTED, rebuild, (error["type"], error.get("message", ""), fields, homes))
        return within(MUTED, script.decode, (answer["return"],)) if "return" in answer else None

    if is_async or is_awaited():
        from .awaiting import eventually
        if is_async and script:
            waiting.append(sum(kind == "calls" for kind, _ in events) - 1)
            events.append(("unawaited", waiting))
        return eventually(deliver)
    return deliver()


def overwrite(target, value):
    # type: (Any, Any) -> None
    """Leaves an argument as the real callee left it. Members that it did not change stay the same objects."""
    if isinstance(target, list) and isinstance(value, list):
        kept = {}  # type: Dict[str, List[Any]]
        for item in reversed(target):
            kept.setdefault(text_of(item), []).append(item)
        target[:] = [(kept.get(text_of(item)) or [item]).pop() for item in value]
    elif isinstance(target, (set, bytearray)) and type(value) is type(target):
        target.__init__(value)  # type: ignore[misc]
    elif isinstance(target, dict) and isinstance(value, dict):
        for key in set(target) - set(value):
            del target[key]
        target.update((key, item) for key, item in value.items()
                      if key not in target or text_of(target[key]) != text_of(item))
    elif type(getattr(target, "__dict__", None)) is dict and not callable(target):
        overwrite(vars(target), getattr(value, "__dict__", value))


def is_awaited():
    # type: () -> bool
    """Whether the program awaits the call that it is making. An answer does not say whether it was."""
    frame = sys._getframe()  # type: Any
    while frame is not None and frame.f_code.co_filename.startswith(SHIM):
        frame = frame.f_back
    if frame is None or not frame.f_code.co_flags & (COROUTINE | ASYNC_GENERATOR):
        return False
    names = standard("opcode").opname
    following = (names[code] for code in bytearray(frame.f_code.co_code)[frame.f_lasti + 2::2])
    return next((name for name in following if name not in ("CACHE", "CALL")), "") == "GET_AWAITABLE"


def rebuild(name, message, fields, homes):
    # type: (str, str, Dict[str, Any], Any) -> Any
    from .decoding import blank, class_named, find_class
    cls = find_class(name, BaseException, homes) or class_named(name, Exception, homes)
    try:
        error = cls(*fields["args"]) if "args" in fields and cls.__module__ == OSError.__module__ else cls(message)
    except Exception:
        error = blank(cls)
        error.args = (message,)
    for field, value in fields.items():
        try:
            if value is not None or getattr(error, field, cls) is not None:  # An OSError prints a None that was set.
                setattr(error, field, value)
        except (AttributeError, TypeError):
            continue  # Another language's field may be a property here.
    if message_of(error) != message:
        vars(error)["understudy_message"] = message
    return error


def callback(number):
    # type: (int) -> Any
    """The function that a served call gets for a $callback: the same one for the same number."""
    if number not in callbacks:
        callbacks[number] = lambda *args, **kwargs: replay(number, args, kwargs)
        identities.callbacks.add(callbacks[number], number)
    return callbacks[number]
