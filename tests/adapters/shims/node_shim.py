"""Serves and records small JavaScript projects with the Node shim."""

import textwrap

import pytest

import shim_process

NODE_SHIM = shim_process.SHIMS / "node"
NODE_MODULES = shim_process.SHIMS.parents[1] / "node_modules"
TYPESCRIPT = NODE_MODULES / "typescript" / "lib" / "typescript.js"
JEST = NODE_MODULES / "jest" / "bin" / "jest.js"
UNDEFINED = {"$undefined": None}

needs_npm_packages = pytest.mark.skipif(not JEST.exists(), reason="run `npm ci` first")


class Project:
    """A folder of files, of which the first is the one required unless `require` says otherwise."""

    def __init__(self, folder, files, subjects=None, node="node", require=None, **settings):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(textwrap.dedent(text).lstrip("\n"))
        self.folder, self.node, self.settings = folder, node, settings
        self.subjects = subjects or {"S": {}}
        self.require = require or [folder / next(iter(files))]
        self.variables = {"UNDERSTUDY_TYPESCRIPT": str(TYPESCRIPT)} if str(self.require[0]).endswith("ts") else {}

    def command(self):
        assignments = [f"{name}={value}" for name, value in self.variables.items()]
        serve = 'exec "$0" "$1" 3<&0 4>&1 </dev/null >&2'
        return ["env", *assignments, "sh", "-c", serve, self.node, str(NODE_SHIM / "serve.js")]

    def serve(self, *requests, **settings):
        """The replies to $hello and to the requests, whose subject is S unless they name one."""
        requests = [{"subject": "S", **request} for request in requests]
        return shim_process.serve(self.command(), self.folder, self.require, self.subjects, requests,
                                  **{**self.settings, **settings})

    def replies(self, *requests, **settings):
        hello, *replies = self.serve(*requests, **settings)
        assert "return" in hello, hello
        return replies

    def run(self, *arguments):
        variables = {**self.variables, "NODE_OPTIONS": f"--require {NODE_SHIM / 'record.js'}"}
        return shim_process.record([self.node, *map(str, arguments)], variables, self.folder, self.require,
                                   self.subjects, **self.settings)

    def record(self, *arguments):
        """The calls of a driver that passes."""
        done, calls = self.run(*arguments)
        assert done.returncode == 0 and "understudy:" not in done.stderr, done.stdout + done.stderr
        return calls

    def assert_replays(self, calls):
        """Serving each recorded request gives the recorded reply."""
        sent = ("subject", "op", "on", "args", "answers", "reads", "take", "binds")
        calls = sorted(calls, key=lambda line: line.get("n", 0))
        requests = [{key: line[key] for key in sent if key in line} for line in calls]
        expected = [{key: line[key] for key in line if key not in (*sent, "n", "test")} for line in calls]
        assert calls and self.replies(*requests) == expected


def call(op, *args, **members):
    return {"op": op, "args": list(args), **members}


def brief(calls, *keys):
    """Each call as its operation, its arguments and the members asked for."""
    return [(line["op"], line["args"], *(line.get(key) for key in keys)) for line in calls]
