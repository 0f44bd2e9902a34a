"""Watches a driver's process: which test is running, and when a required module has loaded. A process that never loads
one pays for no more than this."""

import os
import sys

from . import SETUP, reads
from .imports import after_import, keep_shim, listen, source_of
from .scope import MUTED, within

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List

PARENT = "UNDERSTUDY_RECORDING_PARENT"
is_child = PARENT in os.environ
files = {os.path.realpath(entry): entry for entry in SETUP["require"] if os.path.isabs(entry)}  # type: Dict[str, str]
file_names = set(os.path.basename(path) for pair in files.items() for path in pair)
# The test that started this process, then the one that runs in it.
tests = [os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0] if is_child else ""]
test_listeners = []  # type: List[Callable[[], None]]


def running_test():
    # type: () -> str
    if tests[-1]:
        return tests[-1]
    script = str((getattr(sys, "argv", None) or ["python"])[0])
    return below_root(os.path.abspath(script)) if os.path.isfile(script) else script


def below_root(path):
    # type: (str) -> str
    root = os.path.join(SETUP["root"], "")
    if path.startswith(root):
        return path[len(root):]
    folder, name = os.path.split(path)
    return os.path.basename(folder) if name == "__main__.py" else name


def enter_test(name):
    # type: (str) -> None
    tests[1:] = [name] if name else []
    for listener in test_listeners:
        listener()


def follow_pytest(runner):
    # type: (Any) -> None
    real = runner._update_current_test_var

    def update(item, when):
        # type: (Any, Any) -> None
        enter_test(item.nodeid if when else "")
        real(item, when)
    runner._update_current_test_var = update


def follow_unittest(module):
    # type: (Any) -> None
    result = module.TestResult
    start, stop = result.startTest, result.stopTest

    def start_test(self, test):
        # type: (Any, Any) -> None
        enter_test(test.id() if hasattr(test, "id") else "")
        start(self, test)

    def stop_test(self, test):
        # type: (Any, Any) -> None
        stop(self, test)
        enter_test("")
    result.startTest, result.stopTest = start_test, stop_test


def is_required(name, path):
    # type: (str, str) -> bool
    return name in SETUP["require"] or os.path.basename(path) in file_names and os.path.realpath(path) in files


def record(module):
    # type: (Any) -> None
    keep_shim()
    from . import background, instrumenting
    background.watch()
    path = source_of(module)
    entry = files.get(os.path.realpath(path))
    within(MUTED, instrumenting.instrument, (module, entry or path or module.__name__, entry is None))


def watch():
    # type: () -> None
    os.environ[PARENT] = "1"
    reads.intercept()
    after_import("_pytest.runner", "_update_current_test_var", follow_pytest)
    after_import("unittest.result", "TestResult", follow_unittest)
    if SETUP["externals"]:
        from . import externals
        externals.watch()
    for name in SETUP["require"]:
        if name in sys.builtin_module_names:
            __import__(name)  # No loader would announce it.
    listen(is_required, record)
