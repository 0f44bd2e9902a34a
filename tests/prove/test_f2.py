"""`prove --level f2`: what it enumerates, what it says of that, and when it must not pass."""

import pytest

from project import differences

F2 = ("prove", "--level", "f2")
FEE = """
    def fee(grams, zone):
        if grams > 500:
            return 9 if zone == "EU" else 14
        return 5
"""
STACK = """
    class Stack:
        def __init__(self, limit):
            if limit < 1:
                raise ValueError("no room")
            self.limit, self.items = limit, []

        def push(self, item):
            self.items = (self.items + [item])[-self.limit:]

        def pop(self):
            return self.items.pop() if self.items else None
"""
SMALL = ("--values", '[0, 500, 501, "EU", "US"]')


@pytest.fixture
def fees(project):
    project.freeze_python(FEE, "fee(20, 'US')")
    project.write("good.py", FEE)
    project.write("broken.py", FEE.replace("> 500", ">= 500"))
    return project


def test_the_default_domain_holds_the_sources_borders(fees):
    [difference] = differences(fees.report(*F2, "--require", "broken.py", status=1))
    assert difference["input"]["args"][0] == 500


def test_it_runs_every_input_once_and_states_the_domain(project):
    source = "def pad(text, width):\n    return text.ljust(width)\n"
    project.freeze_python(source, "pad('abc', 5)")
    project.write("new.py", "seen = set()\n" + source.replace(
        "    return", "    assert (text, width) not in seen\n    seen.add((text, width))\n    return"))
    for jobs in (1, 2):
        [check] = project.report(*F2, "--require", "new.py", "--scope", "size=3,depth=2", "--alphabet", "xé",
                                 "--values", "[0, 7]", "--jobs", jobs)["checks"]
        assert (check["level"], check["cases"]) == ("f2", (1 + 2 + 4 + 8) * 2)
        assert check["scope"] == {"oracle": "legacy", "inputs": 30, "complete": True, "size": 3, "depth": 2,
                                  "alphabet": "xé", "values": {"args[1]": [0, 7]}}


def test_size_and_depth_bound_lists(project):
    project.freeze_python("def count(rows):\n    return sum(map(len, rows))", "count([[1], []])")
    project.write("new.py", "def count(rows):\n    return min(sum(map(len, rows)), 4)")
    words = (*F2, "--require", "new.py", "--values", "[1]", "--scope")
    assert project.report(*words, "size=2,depth=2")["checks"][0]["cases"] == 1 + 3 + 9
    assert project.report(*words, "size=3,depth=1")["checks"][0]["cases"] == 4
    [difference] = differences(project.report(*words, "size=3,depth=2", status=1))
    assert sorted(map(len, difference["input"]["args"][0])) == [2, 3]


def test_a_truncated_domain_is_never_a_pass(fees):
    words = (*F2, "--require", "good.py", *SMALL)
    [check] = fees.report(*words, "--max-cases", 5, status=3)["checks"]
    assert check["cases"] == 5 and not check["scope"]["complete"] and "--max-cases" in check["reason"]
    fees.run(*words, "--max-cases", 6)
    [check] = fees.report(*F2, "--require", "good.py", "--scope", "size=200", "--alphabet", "abc", "--budget", 0.1,
                          status=3)["checks"]
    assert "--budget" in check["reason"]


def test_it_finds_the_shortest_sequence_of_calls(project):
    project.freeze_python(STACK, "s = Stack(5); s.push(8); s.pop()", "subjects: {Stack: {target: Stack}}")
    project.write("good.py", STACK)
    project.write("broken.py", STACK.replace("[-self.limit:]", "[:self.limit]"))
    checks = project.report(*F2, "--require", "good.py", "--scope", "steps=2", "--values", "[0, 1]")["checks"]
    assert [(check["name"], check["cases"]) for check in checks] == [("Stack.pop", 7), ("Stack.push", 14)]
    [difference] = differences(project.report(*F2, "--require", "broken.py", "--scope", "size=3", status=1))
    assert difference["input"]["new"] == [1]
    assert [step["op"] for step in difference["input"]["steps"]] == ["push", "push", "pop"]


def test_requires_and_waivers_leave_inputs_out(project):
    project.freeze_python(FEE, "fee(20, 'US')", 'subjects: {Lib: }\ncontracts: {Lib.fee: {requires: ["args[0] > 0"]}}')
    project.write("new.py", FEE.replace("> 500", ">= 500").replace("return 5", "return 5 if grams else 0"))
    words = (*F2, "--require", "new.py", *SMALL)
    report = project.report(*words, status=1)
    [difference] = differences(report)
    assert difference["count"] == 2 and report["checks"][0]["excluded"][0]["count"] == 2
    project.run("approve", difference["id"], "--reason", "new fees", "--approved-by", "me", "--when", "args[0] == 500")
    assert project.report(*words)["totals"]["waived"] == 1


def test_mappings_and_externals_apply(project):
    project.write("rates.py", "def of(zone):\n    return 3")
    project.freeze_python("import rates\ndef price(zone):\n    return max(rates.of(zone), 1)", "price('EU')",
                          "subjects: {Lib: {operations: [price]}}\nexternals: [{target: rates, operations: [of]}]")
    project.adapter(
        "subjects: {Lib: {operations: {price: {call: quote, args: ['{zone: args[0]}'], result: result.sum}}}}")
    project.write("rates.py", "def of(zone):\n    raise SystemError('the real service')")
    for floor, status in ((1, 0), (0, 1)):
        project.write(f"new{floor}.py",
                      f"import rates\ndef quote(order):\n    return {{'sum': max(rates.of(order['zone']), {floor})}}")
        report = project.report(*F2, "--require", f"new{floor}.py", *SMALL, status=status)
    assert differences(report)[0]["input"]["answers"] == [{"to": "rates.of", "return": 0}]


def test_without_the_legacy_it_checks_the_contracts(project):
    project.freeze_python(FEE, "fee(20, 'US')", 'subjects: {Lib: }\ncontracts: {Lib.fee: {ensures: ["result >= 5"]}}')
    (project.root / "legacy.py").rename(project.root / "good.py")
    project.write("broken.py", FEE.replace("return 9", "return 4"))
    assert project.report(*F2, "--require", "good.py", *SMALL)["checks"][0]["scope"]["oracle"] == "contracts"
    [difference] = differences(project.report(*F2, "--require", "broken.py", *SMALL, status=1))
    assert difference["input"]["args"] == [501, "EU"]


def test_without_contracts_it_needs_promoted_invariants(project):
    project.freeze_python("def size(n):\n    return abs(n)", "for n in range(-40, 40): size(n)")
    (project.root / "legacy.py").unlink()
    project.write("new.py", "def size(n):\n    return n")
    assert "--promote-invariants" in project.run(*F2, "--require", "new.py", status=2).stderr
    project.run(*F2, "--require", "new.py", "--promote-invariants", status=1)


def test_a_legacy_that_keeps_crashing_leaves_the_domain_unfinished(project):
    project.freeze_python("def f(n):\n    return n", "f(1)")
    project.write("new.py", "def f(n):\n    return n")
    project.write("legacy.py", "def f(n):\n    while n > 2:\n        pass\n    return n")
    [check] = project.report(*F2, "--require", "new.py", "--scope", "size=20", "--timeout", 0.05, status=3)["checks"]
    assert "too often" in check["reason"]


@pytest.mark.parametrize("words, message", [
    (("--scope", "sise=3"), 'did you mean "size"'), (("--scope", "size=-1"), "whole number"),
    (("--scope", "3"), "size=3,depth=2"), (("--values", "[null]"), "--values"), (("--max-cases", 0), "--max-cases"),
])
def test_bad_options_are_refused(project, words, message):
    assert message in project.run(*F2, *words, status=2).stderr


def test_keywords_tables_and_tagged_values_keep_their_shapes(project):
    source = "def f(pair, counts, tags=(), scale=1):\n    return [pair * scale, sorted(counts), len(tags)]\n"
    project.freeze_python(source, "for key in 'abcdefghijklmnopqrstuvwxyz':\n    f((1, 'x'), counts={key: 1})\n"
                                  "f((2, 'y'), {}, {3}, scale=2)")
    project.write("good.py", source.replace("def f", "def g") + "f = g")
    project.write("broken.py", source.replace("sorted(counts)", "list(counts)"))
    words = (*F2, "--scope", "size=2", "--values", '[1, "x"]', "--require")
    assert project.report(*words, "good.py")["checks"][0]["excluded"] == []
    assert len(differences(project.report(*words, "broken.py", status=1))[0]["input"]["kwargs"]["counts"]) == 2


def test_a_stateful_subject_starts_afresh_for_each_sequence(project):
    source = "count = 0\ndef tick():\n    global count\n    count += 1\n    return count"
    project.freeze_python(source, "tick()", "subjects: {Lib: {stateful: true}}")
    project.write("new.py", source.replace("return count", "return count % 3"))
    project.run(*F2, "--require", "new.py", "--scope", "steps=2")
    assert len(differences(project.report(*F2, "--require", "new.py", status=1))[0]["input"]["steps"]) == 3
