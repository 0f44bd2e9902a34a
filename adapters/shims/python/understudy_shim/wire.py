"""JSON text in and out, straight through the C half of the json module: the other half takes longer to import than
a thousand calls take to run, and the user's files may shadow it."""

import _json
import sys

MYPY = False
if MYPY:
    from typing import Any, Iterable

PY2 = sys.version_info[0] == 2
LANGUAGE = "python%d" % sys.version_info[0]
ATOMS = frozenset([str, int, float, bool, type(None)])
Text = type(u"")
TAG = '{"$'
DIGITS = 600  # Below the lowest limit that a program can set on converting between integers and text.


def integer(text):
    # type: (str) -> int
    if len(text) <= DIGITS:
        return int(text)
    if text[0] == "-":
        return -integer(text[1:])
    half = len(text) // 2
    return int(integer(text[:-half]) * 10 ** half + integer(text[-half:]))


class Grammar(object):
    """The settings that the C scanner reads."""

    encoding = "utf-8"
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float

    def __init__(self, parse_int):
        # type: (Any) -> None
        self.parse_int = parse_int


accelerator = _json  # type: Any
scan = accelerator.make_scanner(Grammar(int))

if sys.version_info[0] == 2:
    quote = accelerator.encode_basestring_ascii

    def native(tree):
        # type: (Any) -> Any
        kind = type(tree)
        if kind is Text:
            return tree.encode("utf-8")
        if kind is dict:
            return {key.encode("utf-8"): native(item) for key, item in tree.iteritems()}
        return map(native, tree) if kind is list else tree

    def parse(data):
        # type: (bytes) -> Any
        return native(scan(data, 0)[0])

    def to_bytes(text):
        # type: (Any) -> bytes
        return text if isinstance(text, bytes) else text.encode("utf-8")
else:
    quote = accelerator.encode_basestring

    def parse(data):
        # type: (bytes) -> Any
        text = data.decode("utf-8", "surrogatepass")
        try:
            return scan(text, 0)[0]
        except ValueError:
            return accelerator.make_scanner(Grammar(integer))(text, 0)[0]

    def to_bytes(text):
        # type: (Any) -> bytes
        """A lone surrogate comes out as its JSON escape."""
        return text if isinstance(text, bytes) else str.encode(text, "utf-8", "backslashreplace")


pieces = accelerator.make_encoder(None, None, quote, None, ":", ",", False, False, False)


def dump(tree):
    # type: (Any) -> str
    return "".join(pieces(tree, 0))


def all_plain(values, room=64):
    # type: (Iterable[Any], int) -> bool
    """Whether the values are made of exactly JSON's types, which the C encoder is less strict about."""
    for value in values:
        if type(value) in ATOMS:
            continue
        if type(value) is dict:
            for key in value:
                if type(key) is not str:
                    return False
            value = value.values()
        elif type(value) is not list:
            return False
        for item in value:
            if type(item) not in ATOMS:
                if room and all_plain(value, room - 1):
                    break
                return False
    return True


def plain_text(value):
    # type: (Any) -> str
    """The value's JSON, or "" if it needs a tag."""
    try:
        if type(value) is str and not PY2:
            return quote(value)  # type: ignore[no-any-return]
        if all_plain((value,)):
            text = "".join(pieces(value, 0))
            # Python 2 lets bytes that spell a surrogate pass for UTF-8.
            if TAG not in text and not (PY2 and "\\ud" in text):
                return text
    except (ValueError, TypeError, RuntimeError):  # NaN, a huge integer, invalid UTF-8; an unhashable class; no stack
        pass
    return ""


class Writer(object):
    """Its `text` is plain_text for one operation's results, or its arguments. It gets faster once it has seen many."""

    LESSONS = 1500

    def __init__(self, positional=False):
        # type: (bool) -> None
        self.positional, self.seen, self.longest = positional, 0, ""
        self.general = (lambda args: plain_text(list(args))) if positional else plain_text  # type: Any
        self.text = self.general if PY2 else self.learn  # type: Any

    def learn(self, value):
        # type: (Any) -> str
        text = self.general(value)  # type: str
        self.seen += 1
        if len(text) > len(self.longest):
            self.longest = text
        if self.seen >= self.LESSONS and self.longest:
            self.text = self.general
            from .shapes import compile_writer
            self.text = compile_writer(parse(to_bytes(self.longest)), self.general, self.positional)
        return text
