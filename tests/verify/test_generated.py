"""The `property` and `differential` runners."""

import json

import pytest

from project import differences

DIFFERENTIAL = ("--runners", "differential", "--budget", 1)
PROPERTY = ("--runners", "property", "--budget", 1)
TOTAL = "def total(prices):\n    return sum(price for price in prices if price < 100)\n"
DRIVE = "total([3, 14, 15, 92]); total([6, 5])"


@pytest.fixture
def totals(project):
    project.freeze_python(TOTAL, DRIVE)
    project.write("good.py", TOTAL)
    project.write("broken.py", TOTAL.replace("<", "<="))
    return project


def test_differential_shrinks_what_replay_misses(totals):
    totals.verify("--require", "broken.py")
    assert totals.verify("--require", "good.py", *DIFFERENTIAL)["checks"][0]["cases"] > 20
    done = totals.run("verify", "--require", "broken.py", *DIFFERENTIAL, "--format", "json", status=1)
    assert differences(json.loads(done.stdout))[0]["input"] == {"args": [[100]]}
    assert "found: Lib.total([100])" in done.stderr


def test_a_search_that_had_no_time_is_inconclusive(totals):
    report = totals.verify("--require", "good.py", "--runners", "differential", "--budget", 0.001, status=3)
    assert "raise --budget" in report["checks"][0]["reason"]


def test_a_region_waiver_covers_only_its_region(project):
    project.freeze_python("def late(days):\n    return days > 30", "late(3); late(45)")
    for limit in (29, 28):
        project.write(f"new{limit}.py", f"def late(days):\n    return days > {limit}")
    [difference] = differences(project.verify("--require", "new29.py", *DIFFERENTIAL, status=1))
    project.run("approve", difference["id"], "--reason", "A month", "--approved-by", "me", "--when", "args[0] == 30")
    assert project.verify("--require", "new29.py", *DIFFERENTIAL)["totals"]["waived"] == 1
    assert differences(project.verify("--require", "new28.py", *DIFFERENTIAL, status=1))[0]["input"] == {"args": [29]}


def test_differential_without_the_legacy_is_inconclusive(totals):
    (totals.root / "legacy.py").unlink()
    assert "gone" in totals.verify("--require", "good.py", *DIFFERENTIAL, status=3)["checks"][0]["reason"]


def test_noise_in_the_legacy_is_no_difference(project):
    source = ("import itertools\nn = itertools.count(START)\n"
              "def f(x):\n    return {'x': abs(x), 'n': next(n) if x < 0 else 0}")
    project.freeze_python(source.replace("START", "0"), "f(1); f(7)")
    project.write("good.py", source.replace("START", "10**6"))
    project.write("broken.py", source.replace("START", "10**6").replace("abs(x)", "x"))
    project.verify("--require", "good.py", *DIFFERENTIAL)
    assert [one["at"] for one in differences(project.verify("--require", "broken.py", *DIFFERENTIAL, status=1))] == [
        "return.x"]


def test_an_accident_of_the_legacy_is_excluded(project):
    project.freeze_python("def share(n):\n    return 60 // n", "share(1); share(2)")
    project.write("new.py", "def share(n):\n    return 60 // n if n else 0")
    [check] = project.verify("--require", "new.py", *DIFFERENTIAL)["checks"]
    assert "ZeroDivisionError" in check["excluded"][0]["reason"]


@pytest.mark.parametrize("fault, ending", [("os._exit(3)", "crash"), ("time.sleep(60)", "hang")])
def test_a_replacement_that_fails_differs_even_as_time_runs_out(project, fault, ending):
    project.freeze_python("def f(n):\n    return n", "f(1); f(2)")
    project.write("new.py", f"import os, time\ndef f(n):\n    if n == 0:\n        {fault}\n    return n")
    [difference] = differences(project.verify("--require", "new.py", "--runners", "differential", "--budget", 1,
                                              "--timeout", 1, status=1))
    assert difference["input"] == {"args": [0]} and ending in difference["replacement"]


def test_two_commands_need_only_their_inputs(project):
    project.write("old.sh", r"""read -r line; line=${line#*[}; echo "{\"return\":${line%%]*}}" """)
    project.write("new.sh", r"""read -r line; line=${line#*[}; line=${line#-}; echo "{\"return\":${line%%]*}}" """)
    project.write("calls.jsonl", '{"op": "same", "args": [5]}\n')
    words = ("--runners", "differential", "--inputs", "calls.jsonl", "--old-command", "sh old.sh", "--new-command")
    project.verify(*words, "sh old.sh", "--budget", 1)
    assert differences(project.verify(*words, "sh new.sh", "--budget", 5, status=1))[0]["input"] == {"args": [-1]}


@pytest.fixture
def promised(project):
    project.freeze_python(TOTAL, DRIVE, """subjects: {Lib: }
contracts:
  Lib.total:
    requires: ["args[0].every(price => price >= 0)"]
    ensures: ["result >= 0", "result <= 99 * args[0].length"]
""")
    (project.root / "legacy.py").rename(project.root / "good.py")
    project.write("broken.py", TOTAL.replace("<", "<="))
    return project


def test_plain_verify_holds_the_replacement_to_its_contracts(promised):
    assert promised.verify("--require", "good.py", *PROPERTY)["checks"][0]["cases"] > 20
    [difference] = differences(promised.verify("--require", "broken.py", status=1))
    assert difference["input"] == {"args": [[100]]}
    assert difference["legacy"] == {"contract": "result <= 99 * args[0].length"}


def test_the_seed_reproduces_a_run(promised):
    first, again, other = (promised.verify("--require", "broken.py", "--runners", "property", "--seed", seed, status=1)
                           for seed in (7, 7, 8))
    assert first["seed"] == 7 and first == again
    assert first["checks"][0]["differences"] != other["checks"][0]["differences"]


def test_property_without_contracts_is_inconclusive(totals):
    assert "contract" in totals.verify("--require", "good.py", *PROPERTY, status=3)["checks"][0]["reason"]
