"""Replacements and bundles that must never pass."""

import os

import pytest

from project import differences

DOUBLE = "def double(n):\n    return n * 2\n"


def freeze_doubles(project, count=50, operations="[double]", legacy=DOUBLE):
    project.write("legacy.py", legacy)
    project.boundary(f"legacy: {{require: [legacy.py]}}\nsubjects: {{Numbers: {{operations: {operations}}}}}")
    project.freeze("--explore", 0, inputs=[{"op": "double", "args": [n]} for n in range(count)])
    (project.root / "legacy.py").unlink()


def verify(project, body, *words, status=1):
    project.write("new.py", f"import os, sys, time\ncalls = []\ndef double(n):\n    {body}\n    return n * 2\n")
    return project.verify("--require", "new.py", *words, status=status)


def test_one_wrong_call_among_100000(project):
    freeze_doubles(project, 100_000)
    report = verify(project, "if n == 77777: return 0")
    [difference] = differences(report)
    assert (difference["input"], difference["count"], difference["at"]) == ({"args": [77777]}, 1, "return")
    assert report["checks"][0]["cases"] == 100_000


@pytest.mark.parametrize("failure, member", [
    ("os._exit(0)", "crash"), ("sys.exit(0)", "error"), ("os.abort()", "crash"), ("time.sleep(60)", "hang")])
def test_a_call_that_fails_is_blamed_and_the_rest_still_run(project, failure, member):
    freeze_doubles(project, 3000)
    report = verify(project, f"if n == 1234: {failure}\n    if n == 2345: return -1", "--timeout", 0.5)
    found = {difference["input"]["args"][0]: difference for difference in differences(report)}
    assert set(found) == {1234, 2345}
    assert member in found[1234]["replacement"]
    assert report["checks"][0]["cases"] == 3000


def test_a_crash_that_does_not_recur_is_inconclusive(project):
    freeze_doubles(project)
    report = verify(project, "if n == 7 and not os.path.exists('once'): open('once', 'w'); os._exit(1)", status=3)
    assert "exited with status 1" in report["checks"][0]["reason"]


def test_a_replacement_that_always_crashes_is_given_up_on(project):
    freeze_doubles(project, 1000)
    project.write("server.sh", """read line; echo '{"id":1,"return":null}'; read line""")
    project.adapter("replacement: {server: [sh, server.sh]}")
    [check] = project.verify("--fail-under", 0, status=3)["checks"]
    assert (check["cases"], check["excluded"][0]["count"]) == (200, 800)


@pytest.mark.parametrize("body", ["return float(n * 2)", "if n == 0: return False", "return str(n * 2)"])
def test_types_count_within_a_language(project, body):
    freeze_doubles(project)
    assert differences(verify(project, body))[0]["input"] == {"args": [0]}


def test_one_cause_reads_as_one_difference(project):
    freeze_doubles(project, 5000)
    [difference] = differences(verify(project, "return n * 2 + 1"))
    assert (difference["count"], difference["input"]) == (5000, {"args": [0]})


def test_an_operation_that_was_never_called(project):
    freeze_doubles(project, operations="[double, half]", legacy=DOUBLE + "def half(n):\n    return n / 2\n")
    project.write("new.py", DOUBLE + "def half(n):\n    return None\n")
    report = project.verify("--require", "new.py", "--fail-under", 0, status=3)
    assert [check["verdict"] for check in report["checks"]] == ["no_difference_found", "inconclusive"]


def test_fail_under_changes_only_the_exit_status(project):
    freeze_doubles(project, 1000)
    assert verify(project, "if n == 5: return 0", "--fail-under", 99.9, status=0)["verdict"] == "difference_found"
    verify(project, "if n == 5: return 0", "--fail-under", 99.91, status=1)


@pytest.mark.parametrize("damage, cause", [
    (lambda text: text.replace('"return":14', '"return":15'), "checksum does not match"),
    (lambda text: text[:len(text) // 2], "cut short"),
    (lambda text: "", "cut short"),
    (lambda text: text.replace("examples:\n", "examples:\n<<<<<<< HEAD\n=======\n>>>>>>> other\n"), "merge conflict"),
    (lambda text: text + "examples: []\n", "after the checksum"),
])
def test_a_damaged_bundle(project, damage, cause):
    freeze_doubles(project)
    project.write("new.py", "open('started', 'w')\n" + DOUBLE)
    project.write(".understudy/spec_bundle.yml", damage(project.read(".understudy/spec_bundle.yml")))
    assert cause in project.run("verify", "--require", "new.py", status=2).stderr
    assert not (project.root / "started").exists()


@pytest.mark.parametrize("words, cause", [
    (["--require", "new.py", "--adapter", "absent.yml"], "absent.yml"),
    ([], "no replacement"),
    (["--require", "absent.py"], "no file absent.py"),
    (["--require", "other.py"], 'did you mean "doubled"'),
    (["--require", "broken.py"], "broken.py"),
])
def test_a_replacement_that_cannot_be_checked(project, words, cause):
    freeze_doubles(project)
    project.write("new.py", DOUBLE)
    project.write("other.py", "def doubled(n): pass")
    project.write("broken.py", "def double(:")
    assert cause in project.run("verify", *words, status=2).stderr


def test_an_opaque_result_equals_nothing(project):
    legacy = "import threading\ndef double(n):\n    return threading.Lock()\n"
    freeze_doubles(project, legacy=legacy)
    project.write("new.py", legacy)
    [check] = project.verify("--require", "new.py", status=3)["checks"]
    assert (check["cases"], check["excluded"][0]["count"]) == (0, 50)


def approve(project, report, *words):
    project.run("approve", differences(report)[0]["id"], "--reason", "On purpose: #1", "--approved-by", "QA", *words)


def test_a_waiver_covers_only_the_approved_inputs_and_outputs(project):
    freeze_doubles(project)
    approve(project, verify(project, "if n in (3, 4): return 0"))
    report = verify(project, "if n in (3, 4): return 0", status=0)
    assert (report["totals"]["waived"], report["checks"][0]["waived"][0]["count"]) == (1, 2)
    assert differences(verify(project, "if n in (3, 4): return n - 3"))[0]["input"] == {"args": [4]}
    assert differences(verify(project, "if n in (3, 4, 5): return 0"))[0]["input"] == {"args": [5]}
    assert verify(project, "pass", status=0)["waivers"][0]["matched"] == 0


def test_a_region_waiver_and_its_expiry(project):
    freeze_doubles(project)
    project.write(".understudy/waivers.yml", "# kept\n")
    approve(project, verify(project, "if n >= 40: return 0"), "--when", "args[0] >= 40", "--expires", "2999-01-01")
    verify(project, "if n >= 40: return 1", status=0)
    verify(project, "if n >= 39: return 1")
    verify(project, "if n == 45: os._exit(0)")
    waivers = project.read(".understudy/waivers.yml")
    assert waivers.startswith("# kept\n")
    project.write(".understudy/waivers.yml", waivers.replace("2999", "2001"))
    assert verify(project, "if n >= 40: return 0")["waivers"][0]["expired"]


def test_an_edit_that_keeps_the_size_and_the_second_is_not_hidden_by_bytecode(project):
    project.freeze_python("def f():\n    return 1", "f()")
    second = int((project.root / "legacy.py").stat().st_mtime)
    [cached] = project.root.glob("__pycache__/legacy.*")
    os.utime(cached, (second + 0.25, second + 0.25))
    os.utime(project.write("legacy.py", "def f():\n    return 2"), (second + 0.5, second + 0.5))
    project.verify("--require", "legacy.py", status=1)
