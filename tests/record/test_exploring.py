"""What `record` invents, what it keeps, and what it lists instead."""

import re

import pytest
import yaml

from project import differences
from runtimes import NODES, PYTHONS, RUBIES

TARIFF = """
    def fee(grams, express):
        if grams * 3 >= 7407:
            return 900 if express else 700
        return 400
"""


def explored(project):
    return [example for example in project.examples() if example["from"] == "explored"]


def gaps(project, kind):
    head = project.read(".understudy/spec_bundle.yml").split("\nexamples:\n")[0]
    return [gap for gap in yaml.safe_load(head).get("gaps", []) if gap["kind"] == kind]


def test_a_border_that_no_literal_names_is_kept_from_both_sides(project):
    project.freeze_python(TARIFF, "fee(100, False)\nfee(120, True)", explore=10)
    project.write("good.py", TARIFF)
    project.write("broken.py", TARIFF.replace(">=", ">"))
    (project.root / "legacy.py").unlink()
    project.verify("--require", "good.py")
    [difference] = project.verify("--require", "broken.py", status=1)["checks"][0]["differences"]
    assert (difference["input"]["args"][0], difference["from"]) == (2469, "explored")
    assert gaps(project, "unreached") == []


def test_a_seed_gives_the_same_corpus_and_another_seed_another(project):
    project.freeze_python("def double(n):\n    return 2 * n", "double(3)")
    corpora = []
    for seed in (7, 7, 8):
        project.run("record", "--seed", seed, "--explore", 60)
        corpora.append(project.read(".understudy/corpus.jsonl"))
    assert corpora[0] == corpora[1] != corpora[2]


@pytest.mark.parametrize("runtime", [*PYTHONS, *RUBIES, *NODES])
def test_a_keyword_is_found_one_comparison_at_a_time(project, runtime):
    name, source = next(pair for sign, pair in {
        "python": ("a.py", "def f(s):\n    if s[:1] == '<':\n        if s[1:2] == '%':\n"
                           "            if s[2:3] == '=':\n                return 'tag'\n    return 'text'\n"),
        "ruby": ("a.rb", "def f(s)\n  return 'tag' if s[0] == '<' && s[1] == '%' && s[2] == '='\n\n  'text'\nend\n"),
        "node": ("a.js", "exports.f = (s) => s[0] === '<' && s[1] === '%' && s[2] === '=' ? 'tag' : 'text';\n"),
    }.items() if sign in runtime.split("/")[-1])
    project.write(name, source)
    project.boundary(f"legacy: {{require: [{name}], runtime: [{runtime}]}}\nsubjects: {{Lib: }}")
    project.freeze("--explore", 5, inputs=[{"op": "f", "args": ["hello"]}])
    assert any(example["return"] == "tag" for example in explored(project))


def test_inputs_keep_to_types_keys_widths_and_requires(project):
    calls = "".join(f"f({{'code': 'AB-{n}0{n}1', 'count': {n}}}, [{n}.5])\n" for n in (1, 2, 3))
    project.freeze_python("def f(order, rates):\n    return order['count'] * len(rates)", calls,
                          "subjects: {Lib: }\ncontracts: {Lib.f: {requires: ['args[0].count > 0']}}", explore=5)
    examples = explored(project)
    assert len(examples) > 500
    for order, rates in (example["args"] for example in examples):
        assert (sorted(order), len(order["code"]), type(order["count"])) == (["code", "count"], 7, int)
        assert order["count"] > 0 and all(type(rate) is float for rate in rates)


def test_an_accident_is_listed_and_not_enforced_but_a_raise_is(project):
    source = """
        def share(total, people):
            if total < 0:
                raise ValueError("negative")
            return total // people
    """
    project.freeze_python(source, "share(10, 2)", explore=5)
    assert {example["error"]["type"] for example in explored(project) if "error" in example} == {"ValueError"}
    assert "raised ZeroDivisionError at legacy.py:4" in gaps(project, "legacy_failure")[0]["detail"]
    project.write("good.py", source.replace("// people", "// people if people else None"))
    project.verify("--require", "good.py")


def test_a_hang_is_listed_and_exploring_goes_on(project):
    project.freeze_python("def f(n):\n    while n == 0:\n        pass\n    return n", "f(5)", explore=10)
    assert "on inputs such as [0] the legacy gave no reply" in gaps(project, "legacy_failure")[0]["detail"]
    assert len(explored(project)) > 20


def test_call_sequences_are_explored(project):
    source = """
        class Gate:
            def __init__(self):
                self.misses = 0

            def enter(self, code):
                if self.misses >= 4:
                    return "locked"
                self.misses = 0 if code == "open" else self.misses + 1
                return self.misses == 0
    """
    drive = "gate = Gate()\ngate.enter('open')\ngate.enter('x')"
    project.freeze_python(source, drive, "subjects: {Gate: {target: Gate}}", explore=5)
    halving = source.replace("0 if code", "self.misses // 2 if code")
    project.write("broken.py", halving.replace("self.misses == 0", "code == 'open'"))
    project.verify("--require", "legacy.py")
    project.verify("--require", "broken.py", status=1)
    assert (project.root / ".understudy/spec_bundle.yml").stat().st_size < 1_100_000


def test_time_passes_between_calls(project):
    source = """
        import time

        class Ticket:
            def __init__(self, seconds):
                self.end = time.time() + seconds

            def valid(self):
                return time.time() < self.end
    """
    project.freeze_python(source, "Ticket(30).valid()", "subjects: {Ticket: {target: Ticket}}", explore=5)
    project.write("broken.py", source.replace("<", "<="))
    project.verify("--require", "legacy.py")
    project.verify("--require", "broken.py", status=1)


def test_records_of_a_batch_program_keep_their_columns(project):
    project.write("total.sh", "cut -c5-9")
    project.boundary("legacy: {program: [sh, total.sh]}\nsubjects: {Batch: }")
    project.freeze("--explore", 5, inputs=[{"op": "run", "args": [{"stdin": "ANNA00120X\nBERT04500Y\nCARL00007X\n"}]}])
    lines = {line for example in explored(project) for line in example["args"][0]["stdin"].splitlines()}
    assert len(lines) > 30 and all(re.fullmatch(r"[A-Z]{4}\d{5}[A-Z]", line) for line in lines)


def test_a_secret_in_the_source_is_not_tried(project):
    project.freeze_python('DB_PASSWORD = "hunter2x"\n\ndef f(word):\n    return word == "sesame"', "f('a')", explore=5)
    corpus = project.read(".understudy/corpus.jsonl")
    assert "sesame" in corpus and "hunter2x" not in corpus


def test_what_no_example_reaches_is_a_gap_with_its_line(project):
    project.freeze_python(TARIFF, "fee(100, False)")
    assert [gap["at"] for gap in gaps(project, "unreached")] == ["legacy.py:3"]


COUNTER = """
    class Counter:
        def __init__(self):
            self.count = 0

        def bump(self):
            self.count += 1
            return self.count
"""


@pytest.mark.parametrize("old, new", [("self.count", "Counter.count"), ("+= 1", "+= self.count < 255")])
def test_state_that_is_shared_or_runs_over(project, old, new):
    project.freeze_python(COUNTER, "Counter().bump()", "subjects: {Counter: {target: Counter}}", explore=5)
    project.write("broken.py", COUNTER.replace(old, new))
    project.verify("--require", "broken.py", "--runners", "replay", status=1)


def test_one_approval_covers_every_call_of_a_trace_that_differs_alike(project):
    project.freeze_python(COUNTER, "c = Counter()\nc.bump()\nc.bump()", "subjects: {Counter: {target: Counter}}")
    project.write("new.py", COUNTER.replace("return self.count", "return -self.count"))
    [difference] = project.verify("--require", "new.py", status=1)["checks"][0]["differences"]
    project.run("approve", difference["id"], "--reason", "Counts down", "--approved-by", "Finance")
    project.verify("--require", "new.py")


def test_a_later_requires_drops_the_explored_inputs_outside_it(project):
    project.freeze_python("def f(n):\n    return n", "f(3)", explore=5)
    project.write("new.py", "def f(n):\n    return abs(n)")
    project.verify("--require", "new.py", status=1)
    project.boundary(project.read(".understudy/boundary.yml") + "\ncontracts: {Lib.f: {requires: ['args[0] >= 0']}}")
    project.run("synthesize")
    project.verify("--require", "new.py")


MONEY = """
class Money:
    def __init__(self, cents):
        self._cents = cents

    def times(self, n):
        return Money(self._cents * n)

    def cents(self):
        return self._cents
"""


def test_an_object_that_a_call_returns_is_looked_into(project):
    money = ("Money(5).cents()\nMoney(7).times(2)", "subjects: {Money: {target: Money}}")
    project.write("wrong.py", MONEY.replace("* n", "* abs(n)"))
    project.write("open.py", MONEY.replace("_cents", "amount"))
    project.freeze_python(MONEY, *money)
    assert [gap["op"] for gap in gaps(project, "unobserved")] == ["Money.times"]
    project.freeze_python(MONEY, *money, explore=5)
    assert gaps(project, "unobserved") == []
    project.verify("--require", "wrong.py", status=1)
    project.verify("--require", "open.py")
    levels = {each["op"]: each["level"] for each in project.report("adequacy", "--require", "open.py")["levels"]}
    assert levels == {"Money.cents": "f3", "Money.times": "f0"}


def test_all_of_an_installed_package_is_explored(project):
    project.write("node_modules/pad/index.js", "exports.pad = require('./pad');")
    project.write("node_modules/pad/pad.js", "module.exports = (n) => (n === 7351 ? 'rare' : 'usual');")
    project.write("node_modules/pad2/index.js", "exports.pad = () => 'usual';")
    project.boundary("legacy: {require: [pad], language: node}\nsubjects: {Lib: }")
    project.freeze("--explore", 5, inputs=[{"op": "pad", "args": [1]}])
    [difference] = differences(project.verify("--require", "pad2", status=1))
    assert difference["input"]["args"] == [7351]


CHANCE = """
    import datetime, random
    def sampled():
        return random.random() < 0.5
    def greeting():
        return "night" if datetime.datetime.now().hour >= 22 else "day"
    class Shop:
        def is_open(self):
            return datetime.datetime.now().hour != 3
"""


def test_what_a_call_without_arguments_reads_is_varied(project):
    project.freeze_python(CHANCE, "sampled(); greeting(); Shop().is_open()",
                          "subjects: {Lib: {operations: [sampled, greeting]}, Shop: {target: Shop}}", explore=10)
    project.write("broken.py", CHANCE.replace("0.5", "0.50001").replace(">= 22", "> 22").replace("!= 3", "!= 24"))
    project.verify("--require", "legacy.py", "--runners", "replay")
    checks = project.verify("--require", "broken.py", "--runners", "replay", status=1)["checks"]
    differing = {check["name"] for check in checks if check["differences"]}
    assert differing == {"Lib.sampled", "Lib.greeting", "Shop.is_open"}
