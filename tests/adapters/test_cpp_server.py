"""The C++ server header, spoken to over the protocol."""

import base64
import json
import select
import signal
import subprocess

import pytest

from project import CHECKOUT

SOURCE = r"""
#include "understudy.hpp"
#include <array>
#include <cassert>
#include <set>
#include <unordered_map>
using namespace std;

namespace shop {
struct Line { string name; optional<int> count; };
struct SoldOut : runtime_error { using runtime_error::runtime_error; };
enum class Size : unsigned char { Small, Large };
struct Counter {
  explicit Counter(int start) : total(start) { if (start < 0) throw out_of_range("negative"); }
  int add(int more) { return total += more; }
  int total;
};
}
UNDERSTUDY_FIELDS(shop::Line, UNDERSTUDY_FIELD(name), UNDERSTUDY_FIELD(count))

template <class T> T same(T value) { return value; }

int main() {
  understudy::Server server;
  puts("starting");
  server.function("T", "bool", same<bool>).function("T", "int8", same<int8_t>).function("T", "uint64", same<uint64_t>)
      .function("T", "double", same<double>).function("T", "float", same<float>).function("T", "string", same<string>)
      .function("T", "chars", same<const char*>).function("T", "enum", same<shop::Size>)
      .function("T", "array", same<array<int, 2>>).function("T", "set", same<set<int>>)
      .function("T", "record", same<map<string, int>>).function("T", "map", same<map<int, string>>)
      .function("T", "tuple", same<tuple<int, string>>).function("T", "variant", same<variant<double, int, string>>)
      .function("T", "lines", same<vector<shop::Line>>).function("T", "any", same<understudy::Value>);
  server.function("T", "push", [](vector<int>& items, vector<int>&, bool fails) {
    items.push_back(1);
    if (fails) throw shop::SoldOut("none left");
  });
  server.function("T", "rehash", [](unordered_map<int, int>& table) { table.rehash(1000); });
  server.function("T", "throw", [] { throw 7; });
  server.function("T", "print", [] { cout << "a" << endl; printf("b"); cerr << "c"; return getchar(); });
  server.function("T", "assert", [] { assert(!"last words"); });
  server.function("T", "nap", [](int microseconds) { usleep(microseconds); });
  server.subject<shop::Counter, int>("Counter").method("add", &shop::Counter::add, {"more"})
      .method("total", &shop::Counter::total).method("times", [](shop::Counter& c, int k) { return c.total * k; });
  return server.run();
}
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    path = tmp_path_factory.mktemp("cpp") / "server"
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", CHECKOUT / "adapters/shims/cpp"]
    subprocess.run(["c++", *flags, "-xc++", "-", "-o", path], input=SOURCE, text=True, check=True)
    return path


def lines(requests):
    numbered = ({"id": i, "subject": "T", "args": [], **request} for i, request in enumerate(requests))
    return "".join(json.dumps(request, ensure_ascii=False) + "\n" for request in numbered).encode()


def ask(server, *requests):
    done = subprocess.run([server], input=lines(requests), capture_output=True, check=True)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply.pop("id") for reply in replies] == list(range(len(requests)))
    return replies


def raw(data):
    return {"$bytes": base64.b64encode(data).decode()}


def test_values_come_back_as_they_went(server):
    values = {
        "bool": [True, False], "int8": [-128, 127], "uint64": [2**64 - 1], "enum": [1], "chars": ["text"],
        "double": [0.1, -0.0, 3.0, 5e-324, 1.7976931348623157e308, {"$float": "NaN"}, {"$float": "-Infinity"}],
        "string": ["", "a\0\"\\\n\x1fé€😀", "x" * 200_000,
                   *map(raw, [b"\xff", b"\xc0\x80", b"\xed\xa0\x80", b"a\xe2\x82"])],
        "array": [[1, 2]], "set": [{"$set": [1, 2]}], "tuple": [[1, "a"]], "variant": [3, 3.0, "3"],
        "record": [{}, {"a": 1}, {"$x": 1}, {"$map": [[raw(b"\xff"), 1]]}], "map": [{"$map": [[1, "a"]]}],
        "lines": [[{"name": "tea", "count": None}, {"name": "", "count": 2}]],
        "any": [{"a": [None, 10**30, {"$decimal": "1.50"}]}],
    }
    for op, given in values.items():
        replies = ask(server, *({"op": op, "args": [value]} for value in given))
        assert json.dumps(replies) == json.dumps([{"return": value} for value in given])


def test_what_does_not_fit_is_refused(server):
    misfits = [("int8", 128), ("int8", 1.5), ("int8", "1"), ("int8", None), ("uint64", -1), ("uint64", 2**64),
               ("bool", 1), ("double", 2**53 + 1), ("float", 1e39), ("enum", 256), ("chars", "a\0b"), ("array", [1]),
               ("tuple", [1, "a", 2]), ("variant", []), ("record", [1]), ("lines", [{"name": "a", "cuont": 1}]),
               ("lines", [{}]), ("string", {"$utf16": [55296]}), ("throw", 1), ("unknown", 1)]
    replies = ask(server, *({"op": op, "args": [value]} for op, value in misfits))
    assert [reply["error"]["type"] for reply in replies] == ["understudy::BadCall"] * len(misfits)


def test_errors_changed_arguments_and_printing(server):
    assert ask(server, {"op": "push", "args": [[5], [6], False]}, {"op": "push", "args": [[], [], True]},
               {"op": "rehash", "args": [{"$map": [[k * 7, k] for k in range(20)]}]}, {"op": "throw"},
               {"op": "print"}, {"op": "bool", "args": [True]}) == [
        {"return": None, "changed": {"0": [5, 1]}},
        {"error": {"type": "shop::SoldOut", "message": "none left"}, "changed": {"0": [1]}},
        {"return": None},
        {"error": {"type": "int", "message": ""}},
        {"return": -1, "stdout": "a\nb", "stderr": "c"},
        {"return": True}]


def test_objects(server):
    steps = [("$new", 1, [10]), ("$new", 2, [-1]), ("add", 1, [5]), ("times", 1, [2]), ("total", 1, []),
             ("total", 2, []), ("$drop", 1, []), ("total", 1, [])]
    hello, *replies = ask(server, {"op": "$hello"},
                          *({"subject": "Counter", "op": op, "on": on, "args": args} for op, on, args in steps))
    counter = hello["return"]["subjects"]["Counter"]
    assert counter["operations"] == {"$new": [], "add": ["more"], "times": [], "total": []}
    assert [reply["error"]["type"] if "error" in reply else reply["return"] for reply in replies] == [
        None, "std::out_of_range", 15, 30, 15, "understudy::BadCall", None, "understudy::BadCall"]


def test_replies_are_not_held_past_50_ms_and_last_words_get_out(server):
    sent = lines([{"op": "nap", "args": [60_000]}, {"op": "assert"}])
    done = subprocess.run([server], input=sent, capture_output=True)
    assert json.loads(done.stdout) == {"id": 0, "return": None}
    assert done.returncode == -signal.SIGABRT and b"last words" in done.stderr


def test_it_replies_when_its_input_runs_dry(server):
    with subprocess.Popen([server], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(lines([{"op": "int8", "args": [4]}]))
        assert select.select([process.stdout], [], [], 60)[0]
        assert json.loads(process.stdout.readline())["return"] == 4
