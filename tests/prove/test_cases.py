"""Proves each file of cases/: `before` against `after`, or `f` of NAME.old.* against that of NAME.new.*.

The first comment gives the verdict and the flags, as in `expect: same --ints`.
"""
import re
import shlex
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
# Two that are `unequal` differ, but it may take more than the budget to find where.
STATUSES = {"same": [0], "differ": [1], "inconclusive": [3], "unequal": [1, 3]}
EXPECTATION = re.compile(r"expect: (\w+)(.*?)(?:\*/)?$", re.MULTILINE)


def cases():
    files = sorted(path for path in CASES.glob("*/*") if path.is_file() and ".new." not in path.name)
    return [pytest.param(path, id=str(path.relative_to(CASES))) for path in files]


@pytest.mark.parametrize("case", cases())
def test_verdict(project, case):
    verdict, flags = EXPECTATION.search(case.read_text()).groups()
    name, is_split, _ = case.name.partition(".old.")
    other = next(case.parent.glob(name + ".new.*")) if is_split else case
    for path in (case, other):
        shutil.copy(path, project.root)
    old, new = ("f", "f") if is_split else ("before", "after")
    done = project.run("prove", "--level", "f4", "--old-source", case.name, "--old-method", old, "--new-source",
                       other.name, "--new-method", new, *shlex.split(flags), status=None)
    assert done.returncode in STATUSES[verdict], done.stdout + done.stderr
