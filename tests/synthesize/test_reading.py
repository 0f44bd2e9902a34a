"""`diff`, `explain` and `assumptions`."""

import json

import yaml

from project import differences

SPEC = ".understudy/spec_bundle.yml"
STACK = """
class Stack:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self): return self.items.pop(%s)
"""


def bundle(project, name, *words):
    project.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    project.freeze_python(*words)
    return (project.root / SPEC).rename(project.root / name).name


def test_diff_shows_the_smallest_change_and_what_it_could_not_compare(project):
    old = bundle(project, "old.yml", "def f(n): return n", "for n in (1, 1000, 50, 7): f(n)")
    new = bundle(project, "new.yml", "def f(n): return min(n, 9)\ndef g(): pass",
                 "for n in (1, 1000, 50, 8): f(n)\ng()",
                 "subjects: {Lib: }\ncompare: [{op: Lib.f, path: return, ignore: true}]")
    report = project.report("diff", old, new, status=1)
    assert [(each["input"], each["count"], each["replacement"]) for each in differences(report)] == [
        ({"args": [50]}, 2, {"return": 9})]
    f, g = report["checks"]
    assert (f["cases"], [each["count"] for each in f["excluded"]], g["verdict"]) == (3, [1, 1], "skipped")
    text = project.run("diff", old, new, status=1).stdout
    assert "Only in the new bundle: Lib.f" in text and "approve" not in text
    assert not (project.root / ".understudy/last-report.json").exists()
    assert "only the old bundle has this operation" in project.run("diff", new, old, status=3).stdout
    project.run("diff", old, old)
    assert "overwrite" in project.run("diff", old, new, "--out", old, status=2).stderr


def test_diff_with_no_shared_input_is_inconclusive(project):
    old = bundle(project, "old.yml", "def f(n): return n", "f(1)")
    project.run("diff", old, bundle(project, "new.yml", "def f(n): return n", "f(2)"), status=3)


def test_diff_compares_traces_for_as_long_as_their_calls_agree(project):
    boundary, calls = "subjects: {Stack: {target: Stack}}", "s = Stack(); s.push(1); s.push(2); s.pop()"
    old = bundle(project, "old.yml", STACK % -1, calls, boundary)
    new = bundle(project, "new.yml", STACK % 0, calls + "; s.push(3)", boundary)
    [found] = differences(project.report("diff", old, new, status=1))
    assert [step["op"] for step in found["input"]["steps"]] == ["push", "push", "pop"]


def test_diff_tells_a_dropped_external_call_from_another_answer(project):
    words = "f(1); f(2)", "subjects: {Lib: }\nexternals: [{target: mailer, operations: [send]}]"
    source = "import mailer\ndef f(n): return mailer.send(n) if n > %d else None"
    project.write("mailer.py", "def send(n): pass")
    old = bundle(project, "old.yml", source % 0, *words)
    new = bundle(project, "new.yml", source % 1, *words)
    for pair in (old, new), (new, old):
        [found] = differences(project.report("diff", *pair, status=1))
        assert found["input"]["args"] == [1] and found["at"].startswith("calls")
    project.write("mailer.py", "def send(n): return n if n > 1 else None")
    [check] = project.report("diff", old, bundle(project, "other.yml", source % 0, *words))["checks"]
    assert (check["cases"], len(check["excluded"])) == (1, 2)


def test_diff_does_not_blame_the_clock(project):
    words = "import time\ndef now(): return time.time()", "now()"
    old, new = bundle(project, "old.yml", *words), bundle(project, "new.yml", *words)
    assert "clock" in project.run("diff", old, new, status=3).stdout


def test_explain_each_kind_of_item(project):
    project.freeze_python("def f(n): return n\ndef idle(): pass", "f(7)")
    [example] = project.examples()
    text = project.run("explain", example["id"][:6]).stdout
    assert "Lib.f(7)" in text and "returns 7" in text and "drive.py" in text
    assert example["id"] in project.run("explain", "Lib.f").stdout
    [gap] = [gap for gap in yaml.safe_load(project.read(SPEC))["gaps"] if gap["kind"] == "no_examples"]
    assert gap["remedy"] in project.run("explain", gap["id"]).stdout

    project.write("new.py", "def f(n): return -n\ndef idle(): pass")
    difference = differences(project.verify("--require", "new.py", status=1))[0]["id"]
    assert "-7" in project.run("explain", difference).stdout
    project.run("approve", difference, "--reason", "signs \x1b[2J flip", "--approved-by", "me")
    text = project.run("explain", difference).stdout
    assert "signs" in text and "\x1b" not in text
    assert 'did you mean "Lib.idle"' in project.run("explain", "Lib.idel", status=2).stderr


def test_a_mined_invariant_is_explained_and_enforced_by_nothing(project):
    project.freeze_python("def f(n): return abs(n)", "for n in range(-100, 100): f(n)")
    mined = yaml.safe_load(project.read(SPEC))["invariants"][0]
    text = project.run("explain", mined["id"]).stdout
    assert mined["holds"] in text and "200 examples" in text
    listed = json.loads(project.run("assumptions", "--format", "json").stdout)["assumptions"]
    assert [each["enforced_by"] for each in listed if each["id"] == mined["id"]] == [None]


def test_assumptions_say_what_enforces_them(project):
    project.freeze_python("def f(n): return n", "f(7)", """subjects: {Lib: }
contracts: {Lib.f: {requires: ["args[0] > 0"], ensures: ["result > 0"]}}
compare: [{op: Lib.f, tolerance: 0.5}]""")
    project.adapter("errors: {ValueError: KeyError}")
    project.verify("--require", "legacy.py")
    listed = json.loads(project.run("assumptions", "--format", "json").stdout)["assumptions"]

    def enforcer(part):
        [found] = [each["enforced_by"] for each in listed if part in each["text"]]
        return found

    assert "property" in enforcer("ensures `result > 0`") and "checksum" in enforcer("as `synthesize` wrote")
    assert not any(map(enforcer, ("keep to `args[0] > 0`", "0.5", "KeyError", "crosses the boundary")))
    assert f"{len(listed)} assumptions" in project.run("assumptions").stdout
