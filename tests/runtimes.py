"""The interpreters that the shims are tested on: the current one, and the oldest that they support."""

import os
from pathlib import Path

import pytest

OLD = os.environ.get("UNDERSTUDY_OLD_RUNTIMES")


def old(name):
    """The path of Python 2.7 ("python2"), Ruby 2.5 ("ruby") or Node 10 ("node"), as a test parameter."""
    absent = pytest.mark.skipif(not OLD, reason="UNDERSTUDY_OLD_RUNTIMES is not set; .ci/run sets it")
    return pytest.param(str(Path(OLD or "") / name / "bin" / name), id="old-" + name, marks=absent)


PYTHONS = ["/usr/bin/python3", old("python2")]
RUBIES = ["ruby", old("ruby")]
NODES = ["node", old("node")]
