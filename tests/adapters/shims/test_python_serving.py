"""The Python shim as a server: loading, values, errors and the safety of the protocol."""

import json
import subprocess
from textwrap import dedent

import pytest

import shim_process
from runtimes import PYTHONS

SERVE = shim_process.SHIMS / "python" / "serve.py"
pytestmark = pytest.mark.parametrize("python", PYTHONS)


def serve(python, folder, source, requests, subjects=None, name="lib.py", **settings):
    (folder / name).write_text(dedent(source))
    requests = [{"subject": "Lib", **request} for request in requests]
    return shim_process.serve([python, SERVE], folder, [folder / name], subjects or {"Lib": {}}, requests, **settings)


def call(op, *args, **members):
    return {"op": op, "args": list(args), **members}


def exact(value):
    return json.dumps(value, sort_keys=True)


def test_hello_describes_the_program(python, tmp_path):
    hello, = serve(python, tmp_path, """
        from os.path import join
        def split(text, comments=False): pass
        def _hidden(a): pass
        class Cache(object):
            def __init__(self, size): pass
            def get(self, key): pass
            @staticmethod
            def parse(text): pass
            @property
            def size(self): pass
        registry = Cache(1)
        """, [], {"Lib": {"operations": ["_hidden", "absent"]}, "Cache": {"target": "Cache"}, "No": {"target": "No"}})
    assert hello["return"]["names"] == {"split": "function", "Cache": "class", "registry": "object"}
    assert hello["return"]["files"] == [str(tmp_path / "lib.py")]
    assert hello["return"]["subjects"] == {
        "Lib": {"kind": "functions", "operations": {"split": ["text", "comments"], "_hidden": ["a"]}},
        "Cache": {"kind": "class", "operations": {"$new": ["size"], "get": ["key"], "parse": ["text"], "size": []}},
        "No": None}


@pytest.mark.parametrize("source", ["\ndef broken(:\n", "\nimport no_such_module\n"])
def test_a_failure_to_load_names_the_line(python, tmp_path, source):
    hello, = serve(python, tmp_path, source, [])
    assert hello["error"]["message"].startswith(f"{tmp_path}/lib.py:2: ")


def test_values_round_trip(python, tmp_path):
    values = [
        None, True, 1, 1.0, -0.0, 1e21, "true", "é😀\x00\n\\", {"$float": "NaN"}, {"$float": "-Infinity"},
        {"$tuple": [1, {"$int": "-" + "7" * 5000}]}, {"$bytes": "/wA="}, {"$tuple": [{"$utf16": [97, 55296]}]},
        {"$set": [1, 2]}, {"$map": [[1, "a"]]}, {"$map": [[None, 1]]}, {"$record": [["$ref", 1]]}, {"$a": 1, "b": 2},
        {"$decimal": "1.50"}, {"$rational": "1/3"}, {"$time": "2024-03-01"}, {"$time": "2024-03-01T09:30:00"},
        {"$time": "2024-03-01T09:30:00.250000-01:30"}, {"$typed": ["frozenset", {"$set": ["a"]}]},
        {"$typed": ["bytearray", {"$bytes": "/w=="}]}, {"$typed": ["Pair", {"$tuple": [1, 2]}]},
        {"$typed": ["Name", "n"]}, {"$typed": ["Stack", [1]]}, {"$typed": ["Table", {"a": 1}]},
        {"$typed": ["defaultdict[list]", {"a": []}]}, {"$typed": ["deque[2]", [1]]}, {"$typed": ["Counter", {"a": 2}]},
        {"$typed": ["timedelta", {"$decimal": "-1.500000"}]}, {"$typed": ["range", [5, 3]]},
        {"$typed": ["UUID", "12345678-1234-5678-1234-567812345678"]}, {"$typed": ["type", "int"]},
        {"$object": {"class": "Point", "fields": {"x": 1, "_y": {"$tuple": []}}}},
        {"$object": {"class": "Slotted", "fields": {"x": 1}}}, {"$object": {"class": "TestsOwn", "fields": {}}},
        {"$object": {"class": "Stack", "fields": {"limit": 2, "__value__": [1]}}},
    ]
    replies = serve(python, tmp_path, """
        import collections
        Pair = collections.namedtuple("Pair", "a b")
        class Name(str): pass
        class Stack(list): pass
        class Table(dict): pass
        class Point(object):
            def __init__(self): raise AssertionError
        class Slotted(object):
            __slots__ = ("x", "unset")
        def echo(value): return value
        def is_point(value): return isinstance(value, Point)
        """, [call("echo", value) for value in values] + [call("is_point", values[-4])])
    assert [exact(reply) for reply in replies[1:]] == [exact({"return": value}) for value in values + [True]]


def test_the_short_way_loses_no_distinction_after_it_has_learnt_a_shape(python, tmp_path):
    odd = {
        "(1,)": {"$tuple": [1]}, "1.0": 1.0, "True": True, "None": None, "{1: 2}": {"$map": [[1, 2]]},
        "{'$int': '1'}": {"$record": [["$int", "1"]]}, "Name('a')": {"$typed": ["Name", "a"]},
        "float('inf')": {"$float": "Infinity"}, "{Name('k'): 1}": {"$map": [[{"$typed": ["Name", "k"]}, 1]]},
        "{'j': 1}": {"j": 1}, "10 ** 5000": {"$int": "1" + "0" * 5000},
    }
    usual = ["1", "2.5", "'a'", "[1]", "{'k': 1}", "False"]
    cases = [(slot, source) for slot in range(len(usual)) for source in odd]
    rows = [usual] * 1600 + [usual[:slot] + [source] + usual[slot + 1:] for slot, source in cases]
    replies = serve(python, tmp_path, """
        class Name(str): pass
        def make(sources): return dict(zip("abcdef", map(eval, sources)))
        """, [call("make", row) for row in rows])
    plain = dict(zip("abcdef", map(eval, usual)))
    assert replies[1600] == {"return": plain}
    assert [exact(reply) for reply in replies[1601:]] == [
        exact({"return": {**plain, "abcdef"[slot]: odd[source]}}) for slot, source in cases]


def test_changed_arguments_errors_and_what_cannot_be_observed(python, tmp_path):
    replies = serve(python, tmp_path, """
        import sys, threading
        def floats(items): items[:] = map(float, items)
        def fill(table=None): table["k"] = (); return {}["k"]
        def keep(items, kept=[]): kept.append(items)
        def leave(): sys.exit(3)
        def cycle(): items = []; items.append(items); return items
        def lock(): return threading.Lock()
        """, [call("floats", [1]), call("fill", kwargs={"table": {}}), call("keep", [[1]]), call("leave"),
              call("cycle"), call("lock")])
    assert exact(replies[1:]) == exact([
        {"return": None, "changed": {"0": [1.0]}},
        {"error": {"type": "KeyError", "message": "k"}, "changed": {"table": {"k": {"$tuple": []}}}},
        {"return": None}, {"error": {"type": "SystemExit", "message": "3"}},
        {"return": [{"$opaque": "cycle"}]}, {"return": {"$opaque": "lock"}}])


def test_the_program_cannot_reach_the_protocol(python, tmp_path):
    replies = serve(python, tmp_path, """
        import os, sys
        print("loading")
        def noisy():
            os.write(1, b"raw\\n"); os.system("echo child"); print("out"); sys.stderr.write("err")
            return sys.stdin.read()
        """, [call("noisy")] * 2)
    assert replies[1:] == [{"return": "", "stdout": "out\n", "stderr": "err"}] * 2


@pytest.mark.parametrize("name", ["json.py", "decimal.py", "numbers.py", "os.py", "time.py", "my-lib.py"])
def test_a_file_may_have_any_name(python, tmp_path, name):
    replies = serve(python, tmp_path, "def double(x): return x * 2", [call("double", {"$decimal": "1.5"})], name=name)
    assert replies[1] == {"return": {"$decimal": "3.0"}}


def test_a_file_imports_its_package(python, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "__init__.py").write_text("")
    (tmp_path / "shop" / "rates.py").write_text("RATE = 3")
    source = "from . import rates\nfrom shop.rates import RATE\ndef rate(): return RATE + rates.RATE"
    assert serve(python, tmp_path, source, [call("rate")], name="shop/tax.py")[1] == {"return": 6}


def test_a_slow_call_does_not_hold_back_earlier_replies(python, tmp_path):
    (tmp_path / "lib.py").write_text("import time\ndef wait(seconds): time.sleep(seconds)")
    environment = shim_process.write_setup(tmp_path, [tmp_path / "lib.py"], {"Lib": {}})
    with subprocess.Popen([python, SERVE], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as server:
        for number, seconds in (1, 0), (2, 30):
            server.stdin.write(json.dumps({"id": number, "subject": "Lib", **call("wait", seconds)}).encode() + b"\n")
        server.stdin.flush()
        server.stdin.close()
        assert server.stdout.readline() == b'{"id":1,"return":null}\n'
        server.kill()
        assert server.stdout.read() == b""


def test_iterators_are_drained_as_far_as_asked(python, tmp_path):
    replies = serve(python, tmp_path, """
        import itertools
        def count(): return itertools.count()
        def fail():
            yield 1
            raise ValueError("late")
        """, [call("count", take=2), call("count"), call("fail")])
    assert replies[1] == {"return": {"$iterator": [0, 1]}}
    assert list(replies[2]["return"]) == ["$opaque"]
    assert replies[3] == {"return": {"$iterator": [1]}, "error": {"type": "ValueError", "message": "late"}}


def test_reads_are_reported_only_when_unanswered(python, tmp_path):
    replies = serve(python, tmp_path, """
        import random, time
        def draw(): return [time.time(), time.time(), random.choice("abcd")]
        """, [call("draw", reads={"clock": [1500000], "random": [0.6]}), call("draw", reads={"clock": [1500000]})])
    assert replies[1] == {"return": [1.5, 1.5, "c"]}
    assert replies[2]["reads"]["clock"] == [1500000] * 2
    assert replies[2]["return"][2] == "abcd"[int(4 * replies[2]["reads"]["random"][0])]


def test_coverage_tells_paths_apart_and_names_what_was_missed(python, tmp_path):
    source = """\
        LIMIT = 3
        def grade(n):
            "A docstring is no statement."
            for _ in range(n):
                n += 0
            if n > LIMIT:
                return int("high")
            if n < 0:
                return "negative"
            return "low"
        """
    requests = [call("grade", n, cover=True) for n in (1, 1, 2, 4)] + [{"op": "$coverage"}]
    _, one, again, two, high, unreached = serve(python, tmp_path, source, requests, coverage=True)
    assert one == again and one["coverage"] != two["coverage"] != high["coverage"]
    assert high["raised_at"] == [str(tmp_path / "lib.py"), 7]
    assert unreached["return"] == {str(tmp_path / "lib.py"): {"lines": 7, "missed_lines": [9], "missed_branches": [8]}}
    assert serve(python, tmp_path, source, requests[2:3], coverage=True)[1] == two
