"""The server's loop, and its short way for calls that take and give plain JSON and do nothing else."""

import gc
import os
import sys
from marshal import dumps as fingerprint, loads as restore

from . import SETUP, program, reads, subjects
from .channel import Channel
from .imports import SHIM, distrust_older_bytecode
from .scope import served
from .wire import PY2, TAG, Writer, dump, parse

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple


class Server(object):
    def __init__(self):
        # type: () -> None
        self.channel = Channel()
        self.events = []  # type: List[Tuple[str, Any]]
        served.events = self.events
        self.objects = {}  # type: Dict[int, Any]
        self.functions = {}  # type: Dict[str, Dict[str, Any]]  # (function, Writer), by subject and operation
        self.methods = {}  # type: Dict[str, Dict[str, Writer]]
        self.failure = ""
        self.process = os.getpid()

    def load(self):
        # type: () -> None
        reads.intercept()
        try:
            program.load()
            self.greeting = dump(program.hello())
        except BaseException as error:
            from .observation import load_failure
            self.failure = load_failure(error)
            return
        finally:
            del self.events[:]
        if SETUP["coverage"] or [sys.stdout, sys.stderr] != self.channel.streams:
            return
        for subject, owners in program.owners.items():
            settings = SETUP["subjects"][subject]
            if settings["state"]:
                continue
            places = subjects.operations(owners, subjects.modules, settings["operations"])
            names = [name for name, place in places.items() if subjects.is_routine(subjects.definition(*place)[1])]
            self.functions[subject] = {name: (getattr(*places[name]), Writer()) for name in names}
            self.methods[subject] = {name: Writer() for name in names if places[name] == (owners[0], name)}

    def answer(self, request):
        # type: (Dict[str, Any]) -> None
        if self.failure:
            members = self.failure
        elif request["op"] == "$hello":
            members = '"return":' + self.greeting
        else:
            members = self.long_way().answer(request, self.objects)
        self.reply(request, members)

    def long_way(self):
        # type: () -> Any
        from . import requests
        self.long_way = lambda: requests  # type: ignore[assignment]
        return requests

    def reply(self, request, members):
        # type: (Dict[str, Any], str) -> None
        if os.getpid() != self.process:
            os._exit(0)  # A child that the call forked has come back here.
        del self.events[:]
        if PY2:
            self.channel.streams[0].softspace = 0  # Or `print x,` would put a space before the next call's output.
        self.channel.replies.append('{"id":%d,%s}\n' % (request["id"], members))

    def answer_plain(self, requests):
        # type: (List[Dict[str, Any]]) -> None
        """Answers requests that hold no tags."""
        functions, events, send = self.functions, self.events, self.channel.replies.append
        for request in requests:
            try:
                if len(request) == 4:
                    function, writer = functions[request["subject"]][request["op"]]
                elif len(request) == 5:
                    writer = self.methods[request["subject"]][request["op"]]
                    function = getattr(self.objects[request["on"]], request["op"])
                else:
                    raise KeyError
                args = request["args"]
                before = fingerprint(args)
            except (KeyError, AttributeError, ValueError):
                function = None
            if function is None:
                self.answer(request)
                continue
            try:
                result = function(*args)
            except BaseException as error:
                members = self.long_way().raised(error, request)
            else:
                text = writer.text(result)
                if text and not events:
                    # The fingerprint marks what is shared, so the result must let go of the arguments first.
                    result = None
                    try:
                        if fingerprint(args) == before:
                            send('{"id":%d,"return":%s}\n' % (request["id"], text))
                            continue
                    except ValueError:
                        pass
                members = '"return":' + text if text else self.long_way().returned(result, request)
            self.reply(request, members + self.long_way().effects_since(restore(before), args))

    def run(self):
        # type: () -> None
        tag = TAG.encode("ascii")
        for chunk in self.channel.chunks():
            requests = parse(b"[" + chunk.replace(b"\n", b",") + b"]")
            if b"$" not in chunk or tag not in chunk:
                self.answer_plain(requests)
                continue
            for line, request in zip(chunk.split(b"\n"), requests):
                if tag in line:
                    self.answer(request)
                else:
                    self.answer_plain([request])


def main():
    # type: () -> None
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(SHIM)]
    gc.set_threshold(20000)  # More than a chunk of requests holds: collecting amid them finds nothing.
    distrust_older_bytecode()
    complaints = sys.stderr
    server = Server()
    try:
        server.load()
        server.run()
    except BaseException:
        sys.stderr = complaints
        server.channel.flush()
        raise
    os._exit(0)  # The program's threads must not keep the process alive.
