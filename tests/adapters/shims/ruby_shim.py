"""Serves and records small Ruby projects with the Ruby shim."""

import json
import textwrap

import shim_process

RUBY_SHIM = shim_process.SHIMS / "ruby"
SENT = ("subject", "op", "on", "args", "kwargs", "answers", "reads", "take", "binds")


class Project:
    """A folder in which lib.rb is required. Its module Lib is the subject, unless `subjects` says otherwise."""

    def __init__(self, folder, ruby, source, subjects=None, **settings):
        self.folder, self.ruby, self.settings = folder, ruby, settings
        self.subjects = subjects or {"Lib": {"target": "Lib"}}
        self.require = [self.write("lib.rb", source)]

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def serve(self, *requests, **settings):
        """The replies to $hello and to the requests."""
        requests = [{"subject": "Lib", **request} for request in requests]
        return shim_process.serve([self.ruby, RUBY_SHIM / "serve.rb"], self.folder, self.require, self.subjects,
                                  requests, **{**self.settings, **settings})

    def replies(self, *requests, **settings):
        hello, *replies = self.serve(*requests, **settings)
        assert "return" in hello, hello
        return replies

    def record(self, driver, *command):
        """The calls of a driver that passes. It is kept as `done`."""
        self.write("drive.rb", "require_relative 'lib'\n" + textwrap.dedent(driver).lstrip("\n"))
        self.done, calls = shim_process.record(
            [*(command or [self.ruby]), "drive.rb"], {"RUBYOPT": f"-r{RUBY_SHIM / 'record.rb'}"}, self.folder,
            self.require, self.subjects, **self.settings)
        assert self.done.returncode == 0 and "understudy" not in self.done.stderr, self.done.stdout + self.done.stderr
        return calls

    def assert_replays(self, calls):
        """Serving each recorded request gives the recorded reply."""
        calls = sorted(calls, key=lambda line: line.get("n", 0))
        requests = [{key: line[key] for key in SENT if key in line} for line in calls]
        expected = [{key: line[key] for key in line if key not in (*SENT, "n", "test")} for line in calls]
        assert calls and exact(self.replies(*requests)) == exact(expected)


def call(op, *args, **members):
    """A request whose members are in the order that the executables give them."""
    return {"op": op, **members, "args": list(args)}


def brief(calls, *keys):
    """Each call as its operation, its arguments and the members asked for."""
    return [(line["op"], line["args"], *(line.get(key) for key in keys)) for line in calls]


def exact(values):
    """Texts that tell 1 from 1.0 and true."""
    return [json.dumps(value, sort_keys=True) for value in values]


def symbol(name):
    return {"$symbol": name}


def error(kind, message):
    return {"type": kind, "message": message}
