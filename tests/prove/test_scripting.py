"""What a proof of Python or Ruby does with several files, and with Python 2."""

import pytest

from project import differences
from runtimes import old


def compare(project, old_file, new_file, *flags, status):
    return project.report("compare", "--old", old_file, "--new", new_file, "--fn", "f", *flags, status=status)


def test_python_follows_imports_through_a_package(project):
    project.write("old.py", "def f(cents: int) -> int:\n    return cents // 5\n")
    project.write("shop/__init__.py", "from .rates import share\n")
    project.write("shop/limits.py", "WHOLE = 100\n")
    project.write("shop/rates.py", "from . import limits\n\n\n"
                                   "def share(n, rate=20):\n    return n * rate // limits.WHOLE\n")
    project.write("new.py", "import shop as s\n\n\ndef f(cents: int) -> int:\n    return s.share(cents)\n")
    compare(project, "old.py", "new.py", status=0)


def test_python_does_not_trust_a_constant_that_another_module_sets(project):
    project.write("old.py", "def f(n: int) -> bool:\n    return n == 1\n")
    project.write("codes.py", "CODE = 1\n\n\ndef is_code(n):\n    return n == CODE\n")
    project.write("new.py", "import codes\n\n\ndef reset():\n    codes.CODE = 2\n\n\n"
                            "def f(n: int) -> bool:\n    return codes.is_code(n)\n")
    assert compare(project, "old.py", "new.py", status=3)["checks"][0]["reason"].startswith("new.py:5: `CODE`")


def test_ruby_follows_require_relative(project):
    project.write("old.rb", "def f(cents)\n  cents / 5\nend\n")
    project.write("lib/rates.rb", "module Shop\n  RATE = 20\n  def self.share(n)\n    n * RATE / 100\n  end\nend\n")
    project.write("new.rb", "require_relative 'lib/rates'\n\ndef f(cents)\n  Shop.share(cents)\nend\n")
    compare(project, "old.rb", "new.rb", "--types", "Integer", status=0)


@pytest.mark.parametrize("runtime", [old("python2")])
@pytest.mark.parametrize("types, legacy, wrong, right", [
    ("int", "n / 2", "n / 2", "n // 2"),
    ("float", "round(n)", "round(n)", None),
    ("string", "len(n)", "len(n)", None),
])
def test_python_2_keeps_its_own_meaning(project, runtime, types, legacy, wrong, right):
    project.boundary(f"legacy: {{require: [old.py], runtime: [{runtime}]}}\nsubjects: {{Lib: }}")
    project.write("old.py", f"def f(n):\n    return {legacy}\n")
    for body, status in (wrong, 1), (right, 0):
        if body:
            project.write("new.py", f"def f(n):\n    return {body}\n")
            report = compare(project, "old.py", "new.py", "--types", types, status=status)
            assert len(differences(report)) == status
