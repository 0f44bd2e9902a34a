"""The server's side of the pipes. The protocol moves to private descriptors, and what is printed becomes events."""

import io
import os
import sys
from os import read, write
from time import sleep

from .scope import note, threads
from .wire import to_bytes

MYPY = False
if MYPY:
    from typing import Any, Iterator, List

HOLD_SECONDS = 0.025


class Printed(io.BufferedIOBase):
    """Stands where stdout or stderr was."""

    softspace = 0  # Python 2's print statement keeps its state here.
    encoding = "UTF-8"

    def __init__(self, kind, descriptor):
        # type: (str, int) -> None
        self.kind, self.descriptor, self.name = kind, descriptor, "<%s>" % kind

    def write(self, data):
        # type: (Any) -> int
        note(self.kind, to_bytes(data) if isinstance(data, type(u"")) else bytes(data))
        return len(data)

    def writable(self):
        # type: () -> bool
        return True

    def fileno(self):
        # type: () -> int
        return self.descriptor

    def close(self):
        # type: () -> None
        """Later calls print too."""


class Channel(object):
    def __init__(self):
        # type: () -> None
        self.source, self.sink = os.dup(0), os.dup(1)
        self.replies = []  # type: List[str]
        self.lock = threads.allocate_lock()
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)
        self.streams = [Printed("stdout", 1), Printed("stderr", 2)]  # type: List[Any]
        if sys.version_info[0] == 2:
            import fcntl
            for descriptor in self.source, self.sink:
                fcntl.fcntl(descriptor, fcntl.F_SETFD, fcntl.FD_CLOEXEC)
        else:
            self.streams = [io.TextIOWrapper(stream, "utf-8", "backslashreplace", write_through=True)
                            for stream in self.streams]
        sys.stdout, sys.stderr = self.streams
        threads.start_new_thread(self.flush_regularly, ())

    def chunks(self):
        # type: () -> Iterator[bytes]
        """Whole lines, as many as have arrived, without the last newline."""
        partial = []  # type: List[bytes]
        while True:
            self.flush()
            data = read(self.source, 1 << 15)
            if not data:
                return
            lines, newline, rest = data.rpartition(b"\n")
            if newline:
                yield b"".join(partial + [lines])
                partial = []
            partial.append(rest)

    def flush(self):
        # type: () -> None
        with self.lock:
            ready = self.replies[:]
            del self.replies[:len(ready)]
            data = to_bytes("".join(ready))
            while data:
                data = data[write(self.sink, data):]

    def flush_regularly(self):
        # type: () -> None
        """A slow call must not hold back the replies before it."""
        while True:
            sleep(HOLD_SECONDS)
            self.flush()
