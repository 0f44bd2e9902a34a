"""A scratch project, driven through the real executables as a user would drive it."""

import json
import os
import shutil
import subprocess
import textwrap
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("UNDERSTUDY_BIN", CHECKOUT / "build" / "bin"))


class Project:
    def __init__(self, root):
        self.root = root
        # The system's interpreters come first, as they start faster than a version manager's.
        self.environment = {**os.environ, "PATH": f"{BIN}:/usr/bin:{os.environ['PATH']}"}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def read(self, name):
        return (self.root / name).read_text()

    def boundary(self, text):
        return self.write(".understudy/boundary.yml", text)

    def adapter(self, text):
        return self.write(".understudy/adapter.yml", text)

    def copy_fixture(self, name):
        shutil.copytree(CHECKOUT / "fixtures" / name, self.root, dirs_exist_ok=True)

    def run(self, *words, status=0):
        """Runs understudy, and checks its exit status unless `status` is None."""
        done = subprocess.run([BIN / "understudy", *map(str, words)], cwd=self.root, env=self.environment,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=300)
        assert status in (None, done.returncode), f"status {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def freeze(self, *words, inputs=None):
        """Records, with `inputs` (requests) if they are given, and synthesizes. It explores only if asked to."""
        if "--explore" not in words:
            words = ("--explore", 0, *words)
        if inputs is not None:
            self.write("inputs.jsonl", "".join(json.dumps(request) + "\n" for request in inputs))
            words = ("--inputs", "inputs.jsonl", *words)
        recorded = self.run("record", *words)
        self.run("synthesize")
        return recorded

    def freeze_python(self, legacy, drive, boundary="subjects: {Lib: }", explore=0):
        """Freezes legacy.py as a script calls it."""
        self.write("legacy.py", legacy)
        self.write("drive.py", "from legacy import *\n" + drive)
        self.boundary("legacy: {require: [legacy.py]}\ndriver: [python3, drive.py]\n" + boundary)
        return self.freeze("--explore", explore)

    def report(self, *words, status=0):
        """The JSON report of a checking command."""
        return json.loads(self.run(*words, "--format", "json", status=status).stdout)

    def verify(self, *words, status=0):
        return self.report("verify", *words, status=status)

    def examples(self):
        lines = self.read(".understudy/spec_bundle.yml").split("\n")
        return [json.loads(line[2:]) for line in lines if line.startswith("- {")]


def differences(report):
    return [difference for check in report["checks"] for difference in check["differences"]]
