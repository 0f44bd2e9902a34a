"""The Node shim as a server: loading, values, objects, and what it observes of a call."""

import json
import subprocess

import pytest

from node_shim import UNDEFINED, Project, call
from runtimes import NODES
from shim_process import write_setup

on_every_node = pytest.mark.parametrize("node", NODES)

VALUES = [
    None, True, "3", "é😀\u2028\x00", "a\ud800", 1.5, 1e-7, 2**53 - 1, [], {}, {"a": [{"b": None}]}, UNDEFINED,
    {"k": UNDEFINED}, [UNDEFINED, {"$typed": ["hole", None]}], {"__proto__": {"a": 1}}, {"toJSON": 1},
    {"$a": 1, "b": 2}, {"$record": [["$ref", 1]]}, [{"$float": "-0.0"}], {"$float": "NaN"}, {"$float": "-Infinity"},
    {"$float": "1e+21"}, {"$float": "9.007199254740992e+15"}, {"$bigint": str(2**200)}, {"$bytes": "/wA="},
    {"$symbol": "name"}, {"$time": "2024-03-01T09:30:00.25+00:00"}, {"$time": "2024-03-01T09:30:10+00:00"},
    {"$typed": ["Date", None]}, {"$set": [1, "1"]}, {"$map": [["a", 1], [[1], UNDEFINED]]},
    {"$typed": ["RegExp", "/a\\/b/gi"]}, {"$typed": ["Uint8Array", {"$bytes": "AQI="}]},
    {"$typed": ["Float64Array", [0.5, {"$float": "NaN"}]]}, {"$typed": ["ArrayBuffer", {"$bytes": "AQI="}]},
    {"$typed": ["null prototype", {"a": 1}]}, {"$typed": ["String", "a"]}, {"$typed": ["Stack", [1]]},
    {"$typed": ["URL", "file:///a?b"]}, {"$object": {"class": "Point", "fields": {"x": 1, "_y": 2}}},
    {"$object": {"class": "Unknown", "fields": {"x": 1}}},
    {"$object": {"class": "RangeError", "fields": {"message": "far", "code": 3}}},
]

ECHO = {"echo.js": """
    const crypto = require('crypto');
    class Point { norm() { return this.x; } }
    module.exports = { Point, echo: (value) => value, norm: (point) => point.norm(), run: (code) => eval(code) };
"""}


@on_every_node
def test_values_round_trip(tmp_path, node):
    replies = Project(tmp_path, ECHO, node=node).replies(*(call("echo", value) for value in VALUES))
    assert replies == [{"return": value} for value in VALUES]


@on_every_node
def test_values_of_other_languages_become_native(tmp_path, node):
    pairs = [({"$int": str(2**60)}, {"$bigint": str(2**60)}), ({"$decimal": "1.50"}, 1.5), ({"$tuple": [1]}, [1]),
             ({"$utf16": [97, 55296]}, "a\ud800"), ({"$rational": "1/4"}, 0.25), ({"$symbols": {"a": 1}}, {"a": 1})]
    point = {"$object": {"class": "Point", "fields": {"x": 7}}}
    replies = Project(tmp_path, ECHO, node=node).replies(*(call("echo", a) for a, _ in pairs), call("norm", point))
    assert [reply["return"] for reply in replies] == [*(b for _, b in pairs), 7]


@on_every_node
def test_what_json_would_blur_stays_distinct(tmp_path, node):
    expected = {
        "({ a: 1, toJSON() { return 1; } })": {"a": 1, "toJSON": {"$opaque": "function"}},
        "Object.defineProperty({ a: 1 }, 'toJSON', { value: () => 2 })": {"a": 1},
        "const a = { b: [] }; a.b.push(a); a": {"b": [{"$opaque": "cycle"}]},
        "({ get a() { throw new Error(); } })": {"$opaque": "unreadable"},
        "[new WeakMap(), Promise.resolve(), new Point()]":
            [{"$opaque": "WeakMap"}, {"$opaque": "Promise"}, {"$opaque": "Point"}],
    }
    replies = Project(tmp_path, ECHO, node=node).replies(*(call("run", code) for code in expected))
    assert [reply["return"] for reply in replies] == list(expected.values())


def test_private_fields_show_through_getters_or_not_at_all(tmp_path):
    shown, hidden = Project(tmp_path, ECHO).replies(
        call("run", "new class M { #n = 2; get n() { return this.#n; } }"),
        call("run", "new class M { #n = 2; unit = 'c'; twice() { return this.#n * 2; } }"))
    assert shown == {"return": {"$object": {"class": "M", "fields": {"n": 2}}}}
    assert hidden == {"return": {"$opaque": "M"}}


@on_every_node
def test_errors(tmp_path, node):
    replies = Project(tmp_path, ECHO, node=node).replies(
        call("run", "throw new (class Late extends Error {})('m')"), call("run", "throw 'text'"),
        call("run", "throw Object.assign(new Error('m'), { name: 'Old' })"), call("run", "throw { code: 1 }"),
        call("run", "Promise.reject(new RangeError('r'))"))
    assert [tuple(reply["error"].values()) for reply in replies] == [
        ("Late", "m"), ("string", "text"), ("Old", "m"), ("object", '{"code":1}'), ("RangeError", "r")]


@on_every_node
def test_hello_and_objects(tmp_path, node):
    project = Project(tmp_path, {"cart.js": """
        const EventEmitter = require('events');
        class Base extends EventEmitter { clear() { this.items = []; } }
        class Cart extends Base {
          constructor(owner, { tax } = {}, ...rest) { super(); this.owner = owner; this.items = []; }
          add(item, count = Math.max(1, 0)) { this.items.push(item); return this; }
          copy() { return [new Cart(this.owner), new Cart('spare')]; }
          merge(other) { return other.owner; }
          get size() { return this.items.length; }
          _secret() { return 1; }
          static named(name) { return name + this.name; }
        }
        module.exports = { Cart, tools: { twice: n => n * 2 }, _hidden() {}, VERSION: 1 };
    """}, {"S": {"target": "Cart", "state": ["size"]}, "T": {"operations": ["tools.twice"]}, "U": {"target": "no"}},
        node)
    hello, *replies = project.serve(
        call("$new", "jo", on=7), call("add", "pen", on=7), call("size", on=7), call("copy", on=7, binds=[9]),
        call("merge", {"$ref": {"id": 7, "subject": "S"}}, on=9), call("named", "a"), call("$drop", on=7),
        call("size", on=7), call("tools.twice", 4, subject="T"))
    assert hello["return"]["names"] == {"Cart": "class", "tools": "object"}
    assert hello["return"]["files"] == [str(tmp_path / "cart.js")]
    assert hello["return"]["subjects"] == {
        "S": {"kind": "class", "operations": {"$new": ["owner", "arg1"], "add": ["item", "count"], "copy": [],
                                              "merge": ["other"], "size": [], "clear": [], "named": ["name"]}},
        "T": {"kind": "functions", "operations": {"tools.twice": ["n"]}}, "U": None}
    made = [{"$ref": {"id": n, "subject": "S", "fields": {"owner": owner, "items": []}}}
            for n, owner in [(9, "jo"), (0, "spare")]]
    assert replies == [
        {"return": None, "self": {"size": 0}}, {"return": {"$ref": {"id": 7, "subject": "S"}}, "self": {"size": 1}},
        {"return": 1, "self": {"size": 1}}, {"return": made, "self": {"size": 1}},
        {"return": "jo", "self": {"size": 0}}, {"return": "aCart"}, {"return": None},
        {"error": {"type": "ReferenceError", "message": "no object has the number 7"}}, {"return": 8}]


@pytest.mark.parametrize("name, source", [
    ("a.js", "module.exports = function shout(text) { return text + '!'; };"),
    ("a.mjs", "await 0; export default function shout(text) { return text + '!'; }"),
])
def test_a_default_export_has_its_own_name_and_default(tmp_path, name, source):
    project = Project(tmp_path, {name: source}, {"S": {}, "D": {"operations": ["default"]}})
    hello, *replies = project.serve(call("shout", "a"), call("default", "b", subject="D"))
    assert hello["return"]["subjects"]["S"]["operations"] == {"shout": ["text"]}
    assert replies == [{"return": "a!"}, {"return": "b!"}]


@pytest.mark.parametrize("name, source", [
    ("a.js", "\n\nfunction ("), ("a.mjs", "\n\nexport function ("), ("a.js", "\n\nrequire('./absent');"),
    ("a.mjs", "\n\nnull.x;"),
])
def test_a_load_error_names_file_and_line(tmp_path, name, source):
    [hello] = Project(tmp_path, {name: "//" + source}).serve()
    assert hello["error"]["message"].startswith(f"{tmp_path / name}:3: ")


@on_every_node
def test_changed_arguments(tmp_path, node):
    project = Project(tmp_path, {"a.js": "exports.run = (code, a) => { eval(code); return null; };"}, node=node)
    cases = [("a.sort()", [2, 1], [1, 2]), ("a.b.c = -0", {"b": {"c": 0}}, {"b": {"c": {"$float": "-0.0"}}}),
             ("delete a.b", {"b": 1}, {}), ("a.c = undefined", {}, {"c": UNDEFINED}),
             ("a[0] = new Map()", [{}], [{"$map": []}]), ("a.add(2)", {"$set": [1]}, {"$set": [1, 2]}),
             ("a.b = [...a.b]", {"b": [1]}, None), ("delete a.b; a.b = 1", {"b": 1, "c": 2}, None)]
    replies = project.replies(*(call("run", code, before) for code, before, _ in cases))
    assert [reply.get("changed", {}).get("1") for reply in replies] == [after for _, _, after in cases]


@on_every_node
def test_printing_iterators_and_reads(tmp_path, node):
    replies = Project(tmp_path, ECHO, node=node).replies(
        call("run", "console.log('%d', 1, [2]); process.stdout.write('x'); process.stderr.write(Buffer.of(255)); 0"),
        call("run", "(function* () { for (;;) yield 1; })()", take=2),
        call("run", "(function* () { for (;;) yield 1; })()"),
        call("run", "(async function* () { yield 1; throw new Error('e'); })()"),
        call("run", "[Date.now(), +new Date(), Date.now(), Math.random()]",
             reads={"clock": [1999, 5000], "random": [0.25]}),
        call("run", "crypto.randomBytes(2).toString('hex')", reads={"entropy": ["beef"]}),
        call("run", "[Math.random(), Math.random()]", reads={"random": [0.5]}))
    assert replies[:6] == [
        {"return": 0, "stdout": "1 [ 2 ]\nx", "stderr": {"$bytes": "/w=="}}, {"return": {"$iterator": [1, 1]}},
        {"return": {"$opaque": "iterator"}}, {"return": {"$iterator": [1]}, "error": {"type": "Error", "message": "e"}},
        {"return": [1, 5, 5, 0.25]}, {"return": "beef"}]
    assert replies[6]["return"][0] == 0.5 and replies[6]["reads"] == {"random": replies[6]["return"]}


def serve_bytes(project, *requests):
    lines = "".join(json.dumps({"id": n, "subject": "S", **each}) + "\n" for n, each in enumerate(requests, 1))
    return subprocess.run(project.command(), input=lines.encode(), capture_output=True, timeout=30,
                          env=write_setup(project.folder, project.require, project.subjects))


@on_every_node
def test_replies_are_compact_and_the_process_ends_despite_timers(tmp_path, node):
    done = serve_bytes(Project(tmp_path, ECHO, node=node), call("run", "setInterval(() => {}, 9); ({ a: ['é'] })"))
    assert (done.returncode, done.stdout.decode()) == (0, '{"id":1,"return":{"a":["é"]}}\n')


@on_every_node
@pytest.mark.parametrize("code", ["new Promise(() => {})", "process.exit(0)"])
def test_a_call_that_cannot_finish_ends_the_process_after_the_earlier_replies(tmp_path, node, code):
    done = serve_bytes(Project(tmp_path, ECHO, node=node), call("echo", 1), call("run", code), call("echo", 2))
    assert done.stdout == b'{"id":1,"return":1}\n'


@on_every_node
def test_lines_longer_than_a_chunk_and_many_chunks(tmp_path, node):
    values = ["é" * 300_000, *(f"😀{n}" for n in range(5000))]
    replies = Project(tmp_path, ECHO, node=node).replies(*(call("echo", value) for value in values))
    assert [reply["return"] for reply in replies] == values


GRADE = {"grade.js": """
    #!/usr/bin/env node
    const { check } = require('./check');
    exports.grade = function (score, times) {
      check(score);
      for (let i = 0; i < times; i++) score++;
      if (score > 90) score = 90;
      if (score < 0) {
        return 'never';
      }
      return score > 50 ? 'pass' : 'fail';
    };
""", "check.js": """
    exports.check = (score) => {
      if (score === null) throw new TypeError('no score');
    };
"""}


@on_every_node
def test_coverage_tells_paths_apart_and_is_stable(tmp_path, node):
    project = Project(tmp_path, GRADE, node=node, coverage=True)
    inputs = [(10, 0), (60, 0), (95, 0), (10, 2), (10, 8), (None, 0), (11, 0)]
    requests = [call("grade", *args, cover=True) for args in inputs]
    *replies, report = project.replies(*requests, call("$coverage"))
    pieces = [frozenset(reply["coverage"]) for reply in replies]
    assert pieces[-1] == pieces[0]
    for index in range(1, 6):
        assert pieces[index] - frozenset().union(*pieces[:index])
    assert replies[5]["raised_at"] == [str(tmp_path / "check.js"), 2]
    assert report["return"][str(tmp_path / "grade.js")] == {"lines": 8, "missed_lines": [8], "missed_branches": [7]}
    warmed = project.replies(*[call("grade", 95, 50)] * 20_000, *requests)[20_000:]
    assert [frozenset(reply["coverage"]) for reply in warmed] == pieces
