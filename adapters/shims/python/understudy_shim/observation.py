"""Writes what a call did as the members of a reply or of a recorded line."""

import sys

from .imports import SHIM, standard
from .scope import MUTED, within
from .subjects import is_routine, locate
from .wire import PY2, dump, parse, plain_text, quote, to_bytes

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Sequence, Tuple
    from .scope import Events

# Their modules, so that a file or a user's class with a __next__ method is not taken for a mere sequence of items.
ITERATOR_HOMES = ("builtins", "__builtin__", "itertools", "_collections", "collections")


def text_of(value, events=None):
    # type: (Any, Optional[Events]) -> str
    """The value's tagged JSON. Subject objects that it holds are handed out by the call whose events are given."""
    text = plain_text(value)
    if text:
        return text
    from . import encoding
    return str(within(MUTED, encoding.text_of, (value, events)))


def flow_of(result):
    # type: (Any) -> Optional[str]
    """How a result that is not yet a value gives one: as an "iterator", an "async iterator", or a "promise"."""
    kind = type(result)
    if hasattr(kind, "__await__") or kind.__name__ == "Future" and hasattr(kind, "add_done_callback"):
        return "promise"
    if kind.__name__ == "async_generator":
        return "async iterator"
    if hasattr(kind, "next" if PY2 else "__next__") and kind.__module__ in ITERATOR_HOMES and kind.__name__ != "file":
        return "iterator"
    return None


def readable(data):
    # type: (bytes) -> str
    if sys.version_info[0] > 2:
        return data.decode("utf-8", "backslashreplace")
    else:
        return data if data.decode("utf-8", "replace").encode("utf-8") == data else data.encode("string_escape")


def message_of(error):
    # type: (BaseException) -> str
    answered = getattr(error, "__dict__", {}).get("understudy_message")
    if answered is not None:
        return str(answered)
    bare_key = type(error).__str__ == KeyError.__str__ and len(error.args) == 1
    for spell in str, type(u""):
        try:
            text = within(MUTED, spell, (error.args[0] if bare_key else error,))
            return readable(to_bytes(text)) if PY2 else str(text)
        except Exception:
            continue
    return "<unprintable>"


def error_member(error, prefix=""):
    # type: (BaseException, str) -> str
    return '"error":{"type":%s,"message":%s}' % (quote(type(error).__name__), quote(prefix + message_of(error)))


def places_passed():
    # type: () -> List[Tuple[str, int]]
    """The files and lines that the error being handled has passed, innermost first."""
    places, trace = [], sys.exc_info()[2]
    while trace is not None:
        places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    return places[::-1]


def load_failure(error):
    # type: (BaseException) -> str
    from .subjects import is_own
    places = [place for place in places_passed() if not place[0].startswith((SHIM, "<"))]
    if isinstance(error, SyntaxError) and error.filename:
        places.insert(0, (error.filename, error.lineno or 1))
    places = [place for place in places if is_own(place[0])] or places
    return error_member(error, "%s:%d: " % places[0] if places else "")


class Arguments(object):
    """A call's arguments as they were before it ran."""

    def __init__(self, args, kwargs, events=None):
        # type: (Sequence[Any], Dict[str, Any], Optional[Events]) -> None
        self.args = [text_of(value, events) for value in args]
        self.kwargs = {name: text_of(value, events) for name, value in kwargs.items()}

    def members(self):
        # type: () -> str
        text = '"args":[%s]' % ",".join(self.args)
        return text + ',"kwargs":' + record_text(self.kwargs) if self.kwargs else text

    def hold_callback(self):
        # type: () -> bool
        return any('{"$callback":' in text for texts in (self.args, self.kwargs.values()) for text in texts)

    def changes(self, args, kwargs, events):
        # type: (Sequence[Any], Dict[str, Any], Events) -> str
        pairs = [(str(position), text, value) for position, (text, value) in enumerate(zip(self.args, args))]
        changed = {}
        for name, before, value in pairs + [(name, text, kwargs[name]) for name, text in self.kwargs.items()]:
            after = text_of(value, events)
            if after != before and not merely_reordered(before, after):
                changed[name] = after
        return ',"changed":' + record_text(changed) if changed else ""


def merely_reordered(before, after):
    # type: (str, str) -> bool
    if len(before) != len(after) or sorted(before) != sorted(after):
        return False
    dumps = standard("json").dumps
    return bool(dumps(parse(to_bytes(before)), sort_keys=True) == dumps(parse(to_bytes(after)), sort_keys=True))


def record_text(texts):
    # type: (Dict[str, str]) -> str
    if len(texts) == 1 and min(texts).startswith("$"):
        return '{"$record":[[%s,%s]]}' % (quote(min(texts)), texts[min(texts)])
    return "{%s}" % ",".join([quote(name) + ":" + text for name, text in texts.items()])


def read_member(owners, path):
    # type: (List[Any], str) -> Any
    place = locate(owners, path)
    if place is None:
        raise AttributeError(path)
    value = getattr(*place)
    return value() if is_routine(value) else value


def state_member(owners, names, events):
    # type: (List[Any], List[str], Events) -> str
    """A member that cannot be read is left out."""
    texts = {}
    for name in names:
        try:
            texts[name] = text_of(within(MUTED, read_member, (owners, name)), events)
        except Exception:
            continue
    return ',"self":' + record_text(texts) if names else ""


def event_members(events, with_reads):
    # type: (Events, bool) -> str
    if not events:
        return ""
    kinds = {}  # type: Dict[str, List[Any]]
    for kind, payload in events:
        kinds.setdefault(kind, []).append(payload)
    text = ""
    if "calls" in kinds:
        text += ',"calls":[%s]' % ",".join(kinds["calls"])
    if "answers" in kinds:
        text += ',"answers":[%s]' % ",".join(answer.text for answer in kinds["answers"])
    for kind in "stdout", "stderr":
        if any(kinds.get(kind, ())):
            text += ',"%s":%s' % (kind, quote(readable(b"".join(kinds[kind]))))
    reads = {kind: kinds[kind] for kind in ("clock", "random", "entropy") if kind in kinds}
    if reads and (with_reads or "unanswered" in kinds):
        text += ',"reads":' + dump(reads)
    if "async" in kinds:
        text += ',"async":true'
    if any(kinds.get("unawaited", ())):
        text += ',"unawaited":' + dump(sum(kinds["unawaited"], []))
    if "parameters" in kinds:
        text += ',"parameters":' + dump(dict(kinds["parameters"]))
    if "binds" in kinds:
        text += ',"binds":' + dump(kinds["binds"])
    return text
