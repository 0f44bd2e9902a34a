"""`synthesize --source` and `--coverage`: contracts from guard clauses, and gaps from LCOV."""

import itertools

import pytest
import yaml

VALUES = [None, True, -1, 0, 7, 2.5, {"$float": "NaN"}, "", "kg", "😀😀", [], [1, 2, 3], {}]

GUARDED = {
    "lib.py": ('''
        class Unit(ValueError):
            pass

        def f(n, unit):
            """Weighs."""
            if n is None:
                return 0
            if not isinstance(n, (int, float)):
                raise TypeError("not a number: %r" % (n,))
            elif not 0 <= n < 5 and unit != "kg":
                raise OverflowError(f"{n} is out of range")
            if not unit:
                raise KeyError
            if len(unit) > 2 or unit not in ("kg", "lb"):
                raise Unit("unknown")
            assert n != 0
    ''', ["TypeError", "OverflowError", "KeyError", "Unit", "AssertionError"]),
    "lib.rb": ('''
        module Scale
          class Unit < StandardError; end
        end

        def f(n, unit)
          return 0 if n.nil?
          raise TypeError, "not a number: #{n.inspect}" unless n.is_a?(Numeric)
          raise "negative" if n.negative?
          raise ArgumentError.new("no unit") if !unit || unit.empty?
          fail Scale::Unit unless %w[kg lb].include?(unit)
        end
    ''', ["TypeError", "RuntimeError", "ArgumentError", "Scale::Unit"]),
    "lib.js": ('''
        class Unit extends Error {}
        exports.f = (n, unit) => {
          if (n == null) return 0;
          if (typeof n !== "number") throw new TypeError("not a number: " + n);
          if (!Number.isInteger(n) || n < 0) { throw new RangeError(`${n} is out of range`); }
          if (!unit) throw Error("no unit");
          if (unit.length > 2) throw new Unit();
        };
    ''', ["TypeError", "RangeError", "Error", "Unit"]),
}


def head(project):
    return yaml.safe_load(project.read(".understudy/spec_bundle.yml").split("\nexamples:")[0])


def contracts(project):
    return head(project).get("contracts", {}).get("Lib.f", {}).get("raises", [])


def gaps(project, kind):
    return {gap["at"]: gap["detail"] for gap in head(project).get("gaps", []) if gap["kind"] == kind}


def record(project, name, source, calls):
    project.write(name, source)
    project.boundary(f"legacy: {{require: [{name}]}}\nsubjects: {{Lib: {{operations: [f]}}}}\n")
    project.freeze("--explore", "0", inputs=[{"op": "f", "args": list(args)} for args in calls])


@pytest.mark.parametrize("name", GUARDED)
def test_each_guard_is_a_contract_that_no_call_contradicts(project, name):
    source, errors = GUARDED[name]
    record(project, name, source, itertools.product(VALUES, repeat=2))
    project.run("synthesize", "--source", name)
    assert gaps(project, "contradicted") == {}
    assert [contract["error"] for contract in contracts(project)] == errors
    # Each holds on some of the calls, since a recording of a legacy without the guards contradicts them all.
    unguarded = {"lib.py": "def f(n, unit): pass", "lib.rb": "def f(n, unit) end", "lib.js": "exports.f = () => {};"}
    record(project, name, unguarded[name], itertools.product(VALUES, repeat=2))
    project.write(name, source)
    project.run("synthesize", "--source", name)
    assert contracts(project) == [] and len(gaps(project, "contradicted")) == len(errors)


GUARD = "    if n < 0:\n        raise ValueError\n"


@pytest.mark.parametrize("source, count", [
    (f"def f(n):\n{GUARD}", 1),
    (f"def f(n):\n    n = abs(n)\n{GUARD}", 0),
    (f"def f(n):\n    check(n)\n{GUARD}", 0),
    (f"def f(n):\n    if odd(n):\n        return 1\n{GUARD}", 0),
    (f"def f(n):\n{GUARD}    yield n\n", 0),
    (f"@forgiving\ndef f(n):\n{GUARD}", 0),
    (f"def f(n):\n{GUARD}f = forgiving(f)\n", 0),
    (f"def f(n):\n{GUARD}if FAST:\n    def f(n): pass\n", 0),
    (f"def f(m, *n):\n{GUARD}", 0),
    ("def f(n):\n    if n < 0:\n        raise ValueError('bad ' + n)\n", 0),
    ("def f(n):\n    if n < 0:\n        raise failure(n)\n", 0),
    ("def f(n):\n    if n < LIMIT:\n        raise ValueError\n", 0),
])
def test_a_guard_that_may_not_be_reached_as_written_is_no_contract(project, source, count):
    project.write("lib.py", source)
    project.write("test_it.py", "from lib import f\nassert f(1) is None\n")
    project.boundary("legacy: {require: [lib.py]}\nsubjects: {Lib: {operations: [f]}}\n")
    project.run("synthesize", "--static-only", "--tests", "test_it.py", "--source", "*.py")
    assert len(contracts(project)) == count


def test_unreached_lines_and_branches_are_gaps(project):
    record(project, "lib.py", "def f(): pass\n", [[]])
    project.write("a.info", "TN:\r\nSF:/ci/checkout/lib.py\r\nDA:1,1\r\nDA:2,0\r\nDA:4,0,c2hh\r\nDA:5,0\r\nDA:7,0\r\n"
                            "BRDA:1,0,jump to 2, or 3,0\r\nBRDA:1,0,1,4\r\nBRDA:2,0,0,-\r\nend_of_record\r\n"
                            "SF:test_lib.py\r\nDA:1,0\r\nend_of_record\r\n")
    project.write("b.info", "SF:lib.py\nDA:5,2\nend_of_record\n")
    project.run("synthesize", "--coverage", "a.info", "--coverage", "b.info")
    assert {at: detail.split("reach ")[1] for at, detail in gaps(project, "unreached").items()} == {
        "lib.py:1": "1 of the 2 branches here", "lib.py:2": "lines 2 to 4", "lib.py:7": "this line"}
    for text, said in [("<coverage/>", "no LCOV tracefile"), ("SF:lib.py\nDA:1,x\n", 'b.info:2: "x" is no number'),
                       ("SF:lib.py\nDA:1,1\n", "cut short"),
                       ("SF:o.py\nDA:1,1\nend_of_record", "none of the legacy's")]:
        project.write("b.info", text)
        assert said in project.run("synthesize", "--coverage", "b.info", status=2).stderr
