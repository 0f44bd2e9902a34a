"""Notes what a recorded call prints, while the text still goes where the tests sent it."""

import io
import sys
from _weakref import ref

from .disguises import Proxy
from .scope import MUTED, note, within
from .wire import to_bytes

MYPY = False
if MYPY:
    from typing import Any, Tuple

# The write methods that stdout and stderr were last given.
tapped_out = tapped_err = None  # type: Any


def tap():
    # type: () -> Tuple[Any, ...]
    """Makes sure that the present streams are watched. Returns the functions to call when the call is over."""
    global tapped_out, tapped_err
    try:
        if sys.stdout.write is tapped_out and sys.stderr.write is tapped_err:
            return ()
    except AttributeError:
        pass
    restorers = ()  # type: Tuple[Any, ...]
    writers = []
    for kind in "stdout", "stderr":
        stream = getattr(sys, kind, None)
        writer = sys.stdout is not sys.stderr and tap_stream(kind, stream)
        writers.append(writer)
        if not writer and stream is not None:
            restorers += (Tee.borrow(kind),)
    tapped_out, tapped_err = writers
    return restorers


def note_text(kind, text):
    # type: (str, Any) -> None
    if isinstance(text, (bytearray, memoryview)):
        text = bytes(text)
    if isinstance(text, (bytes, type(u""))):
        note(kind, to_bytes(text))


def tap_stream(kind, stream):
    # type: (str, Any) -> Any
    """Gives the stream itself a new write method, which keeps its identity and reaches those who already hold it."""
    if not issubclass(type(stream), io.IOBase) or not hasattr(stream, "__dict__"):
        return None
    if "write" in vars(stream) and not hasattr(stream.write, "understudy_kind"):
        return None
    if getattr(stream.write, "understudy_kind", None) != kind:
        stream.write = relay(stream, "write", kind)
        buffer = getattr(stream, "buffer", None)
        if isinstance(buffer, io.IOBase) and hasattr(buffer, "__dict__"):
            # Text that reaches the buffer later has been noted already, or was printed before the call.
            stream.flush = relay(stream, "flush", kind)
            setattr(buffer, "write", relay(buffer, "write", kind))
    return stream.write


def relay(stream, name, kind):
    # type: (Any, str, str) -> Any
    real, held = getattr(type(stream), name), ref(stream)  # A cycle would put off closing the stream.

    def method(*args):
        # type: (*Any) -> Any
        result = within(MUTED, real, (held(),) + args)
        for text in args:
            note_text(kind, text)
        return result
    setattr(method, "understudy_kind", kind)
    return method


class Tee(Proxy):
    """Stands in, during calls, for a stream that takes no new method: Python 2's file, or a test's own."""

    __slots__ = ("understudy_kind", "understudy_calls")
    understudy_overrides = ("write", "writelines")

    @staticmethod
    def borrow(kind):
        # type: (str) -> Any
        tee = getattr(sys, kind)
        if type(tee) is not Tee:
            tee = Tee(tee)
            object.__setattr__(tee, "understudy_kind", kind)
            object.__setattr__(tee, "understudy_calls", [])
            setattr(sys, kind, tee)
        tee.understudy_calls.append(None)

        def give_back():
            # type: () -> None
            tee.understudy_calls.pop()
            if not tee.understudy_calls and getattr(sys, kind) is tee:
                setattr(sys, kind, tee.understudy_real)
        return give_back

    def write(self, text):
        # type: (Any) -> Any
        result = within(MUTED, self.understudy_real.write, (text,))
        note_text(self.understudy_kind, text)
        return result

    def writelines(self, lines):
        # type: (Any) -> None
        for line in lines:
            self.write(line)
