"""A call's own calls to callbacks and externals: made for real and noted, or answered from the request."""

import sys

from . import identities
from .imports import SHIM, standard
from .observation import Arguments, error_member, flow_of, message_of, text_of
from .scope import MUTED, current, served, within
from .wire import dump

MYPY = False
if MYPY:
    from typing import Any, Dict, Sequence

__tracebackhide__ = True
COROUTINE, ASYNC_GENERATOR = 0x80, 0x200
callbacks = {}  # type: Dict[int, Any]


def note_call(to, args, kwargs):
    # type: (Any, Sequence[Any], Dict[str, Any]) -> Any
    events = current()
    if events is not None:
        events.append(("calls", '{"to":%s,%s}' % (dump(to), Arguments(args, kwargs, events).members())))
    return events


def ask(to, function, args, kwargs):
    # type: (Any, Any, Sequence[Any], Dict[str, Any]) -> Any
    """Calls the real thing, and notes what it answered."""
    events = note_call(to, args, kwargs)
    if events is None:
        return function(*args, **kwargs)
    answer = Answer(to)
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

    def __init__(self, to):
        # type: (Any) -> None
        self.opening = '{"to":%s,' % dump(to)
        self.text = self.opening + '"return":null}'

    def returned(self, result):
        # type: (Any) -> Any
        self.text = self.opening + '"return":%s}' % text_of(result)
        return result

    def raised(self, error):
        # type: (BaseException) -> None
        self.text = self.opening + error_member(error) + "}"


def replay(to, args, kwargs, homes=(), is_async=False):
    # type: (Any, Sequence[Any], Dict[str, Any], Any, bool) -> Any
    """Answers from the request. An error's class is looked for in the homes first."""
    script = served.script if note_call(to, args, kwargs) is not None else None
    answer = script.answer(to) if script else {}

    def deliver():
        # type: () -> Any
        if "error" in answer:
            raise within(MUTED, rebuild, (answer["error"]["type"], answer["error"].get("message", ""), homes))
        return within(MUTED, script.decode, (answer["return"],)) if script and "return" in answer else None

    if is_async or is_awaited():
        from .awaiting import eventually
        return eventually(deliver)
    return deliver()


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


def rebuild(name, message, homes):
    # type: (str, str, Any) -> Any
    from .decoding import blank, class_named, find_class
    cls = find_class(name, BaseException, homes) or class_named(name, Exception, homes)
    try:
        error = cls(message)
    except Exception:
        error = blank(cls)
        error.args = (message,)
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
