"""This process's file of recorded calls.

The driver's own process writes in batches. Its children are often killed or leave through os._exit, so they write each
line at once.
"""

import atexit
import os
import sys
from itertools import count
from os import O_APPEND, O_CREAT, O_WRONLY, close, fstat, getpid, open as open_file, write

from . import SETUP, driver
from .reads import Lookalike, real_time
from .scope import threads
from .wire import LANGUAGE, dump, quote, to_bytes

MYPY = False
if MYPY:
    from typing import Any, Dict, List

BATCH = 256


class Journal(object):
    def __init__(self):
        # type: () -> None
        self.lines = []  # type: List[str]
        self.heading = []  # type: List[str]
        self.unfinished = {}  # type: Dict[int, Any]  # calls whose iterators or background work may yet advance
        self.order = count(1)
        self.batch = 1 if driver.is_child else BATCH
        self.test = ""
        self.begin_file()
        self.follow_test()

    def begin_file(self):
        # type: () -> None
        self.process, self.lock = getpid(), threads.allocate_lock()
        self.path = "%s/python-%d-%d.jsonl" % (SETUP["output"], real_time() * 1e6, self.process)
        self.descriptor, self.identity = -1, None  # type: int, Any

    def loaded(self, path):
        # type: (str) -> None
        line = '{"loaded":%s,"language":%s}\n' % (dump(path), quote(LANGUAGE))
        if line not in self.heading:
            self.heading.append(line)
            self.lines.insert(0, line)
            self.flush()

    def follow_test(self):
        # type: () -> None
        test = '{"test":%s}\n' % dump(driver.running_test())
        if test != self.test:
            self.test = test
            self.lines.append(test)

    def add(self, line, test):
        # type: (str, str) -> None
        self.lines.append(line if test == self.test else test + line + self.test)
        if len(self.lines) >= self.batch:
            self.flush()

    def flush(self):
        # type: () -> None
        if getpid() != self.process:
            self.forked(inherited=len(self.lines) - 1)
        # A signal handler or a finalizer may record a call while this thread holds the lock, so nobody waits for it.
        while self.lines and self.lock.acquire(False):
            try:
                ready = self.lines[:]
                del self.lines[:len(ready)]
                self.write(to_bytes("".join(ready)))
            except EnvironmentError as error:
                write(2, to_bytes("understudy: %s: calls were lost: %s\n" % (self.path, error.strerror)))
                self.mark_loss()
            finally:
                self.lock.release()

    def mark_loss(self):
        # type: () -> None
        try:
            close(open_file(self.path + ".lost", O_WRONLY | O_CREAT, 0o600))
        except EnvironmentError:
            pass

    def write(self, data):
        # type: (bytes) -> None
        if self.identity is None or self.identity != identity_of(self.descriptor):  # Daemons close every descriptor.
            self.descriptor = open_file(self.path, O_WRONLY | O_CREAT | O_APPEND, 0o600)
            self.identity = identity_of(self.descriptor)
        while data:
            data = data[write(self.descriptor, data):]

    def forked(self, inherited=sys.maxsize):
        # type: (int) -> None
        if self.identity is not None and self.identity == identity_of(self.descriptor):
            close(self.descriptor)
        self.begin_file()
        self.batch = 1
        self.lines[:max(inherited, 0)] = self.heading + [self.test]
        self.unfinished.clear()

    def finish(self):
        # type: () -> None
        self.batch = 1
        for call in list(self.unfinished.values()):
            call.finish_iterating()
        with self.lock:
            pass  # Another thread may be halfway through a batch.
        self.flush()


def identity_of(descriptor):
    # type: (int) -> Any
    try:
        return fstat(descriptor)[1:3]
    except OSError:
        return None


def around(name, action):
    # type: (str, Any) -> None
    """Replaces a function of os with one that calls action(a function that does the real work)."""
    real = getattr(os, name)
    lookalike = Lookalike(real, lambda *args, **kwargs: action(lambda: real(*args, **kwargs)))
    lookalike.__module__ = "os"
    setattr(os, name, lookalike)


def leave(proceed):
    # type: (Any) -> Any
    journal.finish()
    return proceed()


def fork(proceed):
    # type: (Any) -> Any
    process = proceed()
    if process == 0:
        journal.forked()
    return process


journal = Journal()
driver.test_listeners.append(journal.follow_test)
atexit.register(journal.finish)
for leaving in "_exit", "execv", "execve", "abort":
    around(leaving, leave)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=journal.forked)
else:
    around("fork", fork)
