"""Mined invariants are true of every example, telling, and not the work of chance."""

import json
import os
import random
import subprocess

import pytest
import yaml
from project import BIN

LEGACY = """
    import zlib
    def ordered(xs): return sorted(xs)
    def clamp(n): return max(0, min(100, n))
    def net(price, discount): return price - discount
    def code(n): return "INV-%05d" % abs(n)
    def slug(text): return "".join(c if c.isalnum() else "-" for c in text.lower())
    def grade(n): return ["low", "mid", "high"][n % 3]
    def invoice(order):
        lines = [{"amount": item["price"] * item["count"]} for item in order["items"]]
        return {"to": order["name"], "lines": lines, "total": sum(line["amount"] for line in lines)}
    def scramble(n): return zlib.crc32(str(n).encode()) - 2 ** 31
    def square(n):
        if n == 13:
            raise ValueError("unlucky")
        return -1 if n == 77 else n * n
"""


def mine(project, calls, boundary=""):
    project.write("legacy.py", LEGACY)
    operations = json.dumps(sorted({op for op, _ in calls}))
    project.boundary(f"legacy: {{require: [legacy.py]}}\nsubjects: {{Lib: {{operations: {operations}}}}}\n{boundary}")
    project.freeze("--explore", 0, inputs=[{"subject": "Lib", "op": op, "args": args} for op, args in calls])
    head = yaml.safe_load(project.read(".understudy/spec_bundle.yml").split("\nexamples:\n")[0])
    return head.get("invariants", [])


def varied(op, count=300):
    draw = random.Random(1)

    def number():
        return draw.randint(-300, 300)

    def text():
        return "".join(draw.choices("abcXYZ019 !?", k=draw.randint(0, 12)))

    def order():
        items = [{"price": number(), "count": draw.randint(1, 9)} for _ in range(draw.randint(0, 4))]
        return {"name": text(), "items": items}

    make = {"ordered": lambda: [[number() for _ in range(draw.randint(0, 6))]], "net": lambda: [number(), number()],
            "slug": lambda: [text()], "invoice": lambda: [order()]}.get(op, lambda: [number()])
    return [(op, make()) for _ in range(count)]


@pytest.mark.parametrize("op, expected", [
    ("ordered", ["perm(result, args[0])", "forall(i, 0 < i && i < result.length ==> result[i - 1] <= result[i])"]),
    ("clamp", ["result >= 0", "result <= 100"]),
    ("net", ["result === args[0] - args[1]"]),
    ("code", ["/^INV-[0-9]{5}$/.test(result)"]),
    ("slug", [r"/^[\-0-9a-z]*$/.test(result)", "result.length === args[0].length"]),
    ("grade", ['["high", "low", "mid"].includes(result)']),
    ("invoice", ["result.to === args[0].name", "result.lines.length === args[0].items.length",
                 "result.total === result.lines.reduce((sum, x) => sum + x.amount, 0)"]),
])
def test_finds_what_the_function_does(project, op, expected):
    found = [invariant["holds"] for invariant in mine(project, varied(op))]
    assert set(expected) <= set(found) and len(found) <= len(expected) + 3, found


def test_says_only_the_type_of_what_has_no_law(project):
    assert [each["holds"] for each in mine(project, varied("scramble"))] == ["Number.isInteger(result)"]


def test_a_few_calls_prove_nothing(project):
    assert mine(project, [("ordered", [[2, 1]]), ("ordered", [[5, 3]]), ("clamp", [4]), ("clamp", [9])]) == []


def test_what_the_arguments_happened_to_have_is_not_the_function_s(project):
    found = [each["holds"] for each in mine(project, [("square", [n]) for n in range(100, 200)])]
    assert "result >= 0" not in found


def test_one_example_among_thousands_refutes_and_errors_do_not_count(project):
    calls = [("square", [n]) for n in range(-4000, 4000) if n != 77]
    assert ("result >= 0", 7998) in [(each["holds"], each["support"]) for each in mine(project, calls)]
    assert "result >= 0" not in [each["holds"] for each in mine(project, calls + [("square", [77])])]


def test_says_nothing_of_what_is_not_compared(project):
    found = mine(project, varied("invoice"), "compare: [{path: return.total, ignore: true}]")
    assert found and not any("total" in each["holds"] for each in found)


def test_one_core_gives_the_same_bytes(project):
    assert mine(project, [call for op in ("ordered", "invoice", "slug") for call in varied(op, 3000)])
    before = project.read(".understudy/spec_bundle.yml")
    subprocess.run([BIN / "understudy", "synthesize"], cwd=project.root, check=True, capture_output=True,
                   preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert project.read(".understudy/spec_bundle.yml") == before


@pytest.mark.parametrize("damage", [
    '{"id":"', '{"id":"0123456789abcdef","steps":[]}', '{"id":"0123456789abcdef","op":['])
def test_a_damaged_example_is_named_by_its_line(project, damage):
    mine(project, [("clamp", [4])])
    project.write(".understudy/corpus.jsonl", project.read(".understudy/corpus.jsonl") + damage + "\n")
    assert "corpus.jsonl:3:" in project.run("synthesize", status=2).stderr
