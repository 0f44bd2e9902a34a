"""Learning in `record`, the `model` runner, and `prove --level f3`."""

import json
import random
import re
import subprocess

import pytest
import yaml

from machines import random_table, read_aut, shortest_difference, source_of, with_fault

TURNSTILE = """
class Machine:
    def __init__(self):
        self._open = False
        self._calls = 0

    def coin(self):
        was, self._open = self._open, True
        return "refund" if was else "thanks"

    def push(self):
        self._calls += 1
        if not self._open:
            raise PermissionError("locked")
        self._open = False
        return "through"
"""
STACK = """
class Machine:
    def __init__(self):
        self._items = []

    def push(self, item):
        self._items.append(item)

    def pop(self):
        return self._items.pop()
"""
CACHE = """
class Machine:
    def __init__(self, room):
        self._room, self._items = room, {}

    def put(self, key, value):
        self._items.pop(key, None)
        self._items[key] = value
        if len(self._items) > self._room:
            del self._items[next(iter(self._items))]
        return True

    def get(self, key):
        if key in self._items:
            self._items[key] = self._items.pop(key)
        return self._items.get(key)
"""
USE_CACHE = "m = Machine(2); m.put('a', 1); m.put('b', 2); m.put('c', 3); m.get('a')"
SUBJECT = "subjects: {Machine: {target: Machine}}\n"
ONLY_LEARN = ("--explore", 0.001, "--budget", 100)
DEFAULTS = ("--explore", 10)


def write_legacy(project, legacy, drive="Machine().coin()", boundary=SUBJECT):
    project.write("legacy.py", legacy)
    project.write("drive.py", "from legacy import *\n" + drive)
    project.boundary("legacy: {require: [legacy.py]}\ndriver: [python3, drive.py]\n" + boundary)


def freeze(project, legacy, drive="Machine().coin()", boundary=SUBJECT, options=ONLY_LEARN):
    """Records, and deletes the legacy. Returns what `record` said."""
    write_legacy(project, legacy, drive, boundary)
    said = project.freeze(*options).stdout
    (project.root / "legacy.py").unlink()
    return said


def check(project, source, *words, status=0):
    project.write("new.py", source)
    command = words or ("verify", "--runners", "model")
    [only] = project.report(*command, "--require", "new.py", status=status)["checks"]
    return only


def prove(project, source, *words, status=0):
    return check(project, source, "prove", "--level", "f3", *words, status=status)


def ops(checked):
    return [step["op"] for step in checked["differences"][0]["input"]["steps"]]


def jamming(at, how="return 'jammed'"):
    return TURNSTILE.replace("        if not self._open:", f"        if self._calls >= {at}:\n            {how}\n"
                                                           "        if not self._open:")


def test_a_machine_is_learned_from_one_call_and_its_faults_are_found_by_shortest_sequences(project):
    rng = random.Random(3)
    table = random_table(12, 4, 2, rng)
    freeze(project, source_of(table), "Machine().op0()", options=DEFAULTS)
    project.write("new.py", source_of(table))
    project.verify("--require", "new.py")
    scope = prove(project, source_of(table), "--export-lts", "out/lts")["scope"]
    assert (scope["legacy_states"], scope["replacement_states"], scope["exact"]) == (12, 12, True)
    assert (scope["oracle"], scope["alphabet"]) == ("model", ["op0()", "op1()", "op2()", "op3()"])
    assert shortest_difference(table, read_aut(project.read("out/lts.aut"))) is None
    subprocess.run(["dot", "-Tcanon", project.root / "out/lts.dot"], check=True, capture_output=True)
    for extra_state in False, True:
        faulty = with_fault(table, extra_state, rng)
        assert len(ops(check(project, source_of(faulty), status=1))) == shortest_difference(table, faulty)
    assert prove(project, source_of(faulty), "--export-lts", "lts", status=1)["scope"]["replacement_states"] == 13
    assert shortest_difference(faulty, read_aut(project.read("lts.replacement.aut"))) is None


def test_jams_and_crashes_are_found_and_another_design_passes(project):
    freeze(project, TURNSTILE)
    assert ops(prove(project, jamming(3), status=1)) == ["push"] * 3
    assert ops(check(project, jamming(20), status=1)) == ["push"] * 20
    crashed = prove(project, jamming(7, "import os; os._exit(1)"), status=1)
    assert ops(crashed) == ["push"] * 7 and "crash" in crashed["differences"][0]["replacement"]
    assert ops(check(project, TURNSTILE.replace("PermissionError", "ValueError"), status=1)) == ["push"]
    project.write("new.js", """
        class PermissionError extends Error {}
        exports.Machine = class {
          constructor() { this._paid = 0; this._used = 0; }
          coin() { return this._paid > this._used ? 'refund' : (this._paid++, 'thanks'); }
          push() { if (this._paid === this._used) throw new PermissionError('locked'); this._used++; return 'through'; }
        };""")
    [proved] = project.report("prove", "--level", "f3", "--require", "new.js")["checks"]
    assert proved["scope"]["replacement_states"] == 2


def test_the_report_draws_the_path_and_keeps_text_as_text(project):
    hostile = TURNSTILE.replace('"thanks"', r"""'<script>&lt;"\\N'""")
    freeze(project, hostile)
    prove(project, hostile.replace("refund", "kept"), "--report", "html=report.html", status=1)
    [svg] = re.findall("<svg.*</svg>", project.read("report.html"), re.S)
    assert "#c62828" in svg and "differs here" in svg and "<script" not in svg and "&lt;script&gt;&amp;lt;" in svg


def test_a_prediction_fails_nothing_but_the_living_legacy_does(project):
    # A code of five calls opens it, which the stored suite is too small to try.
    lock = """
        class Machine:
            _typed = ""
            def _type(self, key):
                self._typed += key
                return self._typed == CODE
        """ + "".join(f"\n            def {key}(self): return self._type('{key}')" for key in "abcdef")
    write_legacy(project, lock.replace("CODE", "None"), "Machine().a()")
    project.freeze(*ONLY_LEARN, "--extra-states", 0)
    faulty = lock.replace("CODE", "'fbecd'")
    assert ops(prove(project, faulty, "--extra-states", 4, status=1)) == list("fbecd")
    (project.root / "legacy.py").unlink()
    check(project, faulty)
    assert "the legacy never ran that" in prove(project, faulty, "--extra-states", 4, status=3)["reason"]
    assert "fewer --extra-states" in prove(project, faulty, "--extra-states", 8, "--budget", 20, status=3)["reason"]


def test_a_subject_that_is_not_finite_has_a_partial_model_whose_traces_count(project):
    said = freeze(project, STACK, "m = Machine(); m.push(1); m.push(2); m.pop()", options=DEFAULTS)
    assert "partial" in said and (project.root / ".understudy/spec_bundle.yml").stat().st_size < 1_500_000
    # The legacy's IndexError is an accident, which a replacement need not share.
    correct = STACK.replace("self._items.pop()", "self._items.pop() if self._items else None")
    project.write("new.py", correct)
    assert "partial_model" in [gap["kind"] for gap in project.verify("--require", "new.py")["gaps"]]
    assert len(ops(check(project, STACK.replace("pop()", "pop(0)"), status=1))) == 3
    proved = prove(project, correct, status=3)
    assert proved["scope"]["exact"] is False and proved["scope"]["depth"] > 3


def test_a_bounded_container_is_learned_over_fewer_values(project):
    bounded = STACK.replace("append(item)", "append(item); del self._items[:-3]")
    said = freeze(project, bounded, "m = Machine()\nfor i in range(9): m.push(i)\nm.pop()", options=DEFAULTS)
    assert "two calls of each" in said and check(project, bounded)["scope"]["legacy_states"] == 15


def test_what_differs_only_between_processes_is_no_model(project):
    legacy = TURNSTILE + "\n    def who(self):\n        import os\n        return os.getpid()\n"
    assert "two runs of who() disagree" in freeze(project, legacy, options=(*ONLY_LEARN, "--jobs", 1))


def test_nondeterminism_is_reported_with_both_runs(project):
    same = "import random\nclass Machine:\n    def coin(self):\n        return random.choice('HT')\n"
    said = freeze(project, same)
    assert "two runs" in said and 'returns "H"' in said and 'returns "T"' in said
    assert "two runs" in prove(project, same, status=3)["reason"]


def test_calls_meet_on_the_same_keys_and_a_waiver_covers_only_its_own_difference(project):
    freeze(project, CACHE, USE_CACHE)
    [model] = yaml.safe_load(project.read(".understudy/spec_bundle.yml"))["models"]
    assert [json.loads(call)["args"][0] for call in model["inputs"] if '"get"' in call] == ["a", "b", "c"]
    forgetful = CACHE.replace("self._items[key] = self._items.pop(key)", "pass")
    assert ops(check(project, forgetful, status=1)) == ["put", "put", "get", "put", "get"]
    quiet = CACHE.replace("return True", "return None")
    [difference] = check(project, quiet, status=1)["differences"]
    project.run("approve", difference["id"], "--reason", "unused", "--approved-by", "me")
    assert prove(project, quiet)["waived"]
    assert ops(check(project, forgetful.replace("return True", "return None"), status=1))[-1] == "get"


def test_rules_count_and_withdrawing_one_drops_the_model(project):
    stamped = CACHE.replace("return True", "return id(self)")
    freeze(project, stamped, "m = Machine(1); m.put('a', 1); m.get('b')",
           SUBJECT + "compare: [{op: Machine.put, path: return, ignore: true}]")
    assert prove(project, CACHE)["scope"]["exact"]
    project.boundary("legacy: {require: [legacy.py]}\n" + SUBJECT)
    project.run("synthesize")
    assert "record" in check(project, CACHE, status=3)["reason"]


@pytest.mark.parametrize("body", ["import os; os._exit(1)", "open('stray', 'w')"])
def test_an_operation_that_breaks_down_is_left_out(project, body):
    said = freeze(project, TURNSTILE + f"\n    def wreck(self):\n        {body}\n")
    assert "the model leaves it out" in said and not (project.root / "stray").exists()
    checked = check(project, TURNSTILE + "\n    def wreck(self):\n        pass\n")
    assert checked["scope"]["alphabet"] == ["coin()", "push()"] and "wreck" in checked["excluded"][0]["reason"]


def test_module_level_state_is_learned(project):
    legacy = "on = [False]\ndef flip():\n    on[0] = not on[0]\n    return on[0]\n"
    freeze(project, legacy, "flip()", "subjects: {Lib: {stateful: true}}")
    assert check(project, legacy)["scope"]["legacy_states"] == 2
    assert ops(check(project, legacy.replace("not on[0]", "True"), status=1)) == ["flip"] * 2


def test_without_exploring_there_is_no_model(project):
    write_legacy(project, TURNSTILE)
    project.freeze("--explore", 0)
    assert "no model" in check(project, TURNSTILE, status=3)["reason"]
    assert prove(project, TURNSTILE)["scope"]["oracle"] == "legacy"
