"""`require:` for C sources, as a legacy and as a replacement."""

import json
import shutil

import pytest

from project import differences

HEADER = """
    #include <stddef.h>
    #include <stdint.h>
    #define DEFINE(name) api_##name
    typedef int64_t cents;
    typedef enum { LOSS = -1, EVEN, GAIN = 200 } trend;
    typedef struct { short x, y; } point;
    struct shape { char name[4]; point corners[2]; unsigned wide : 1; int tilt : 12; struct { double area; }; };
    struct node { int value; struct node *next; };
    struct slice { int *items; size_t count; };
"""

SOURCE = r"""
    #include <ctype.h>
    #include <math.h>
    #include <stdbool.h>
    #include <stdio.h>
    #include <string.h>
    #include "types.h"
    int elsewhere(void);
    cents DEFINE(scale)(cents amount, uint8_t times) { return amount * times; }
    uint64_t widest(uint64_t n) { return n; }
    double root(double x) { return sqrt(x); }
    float narrow(float x) { return x; }
    long double above(long double x) { return x + 0x1p-60L; }
    bool odd(n) int n; { return n % 2; }
    char initial(const char *text) { return text[0]; }
    trend flip(trend t) { return t == LOSS ? GAIN : LOSS; }
    const char *after(const char *text, char c) { return strchr(text, c); }
    void shout(char *text) { for (; *text; ++text) *text = toupper(*text); }
    int label(char *out, int n, size_t size) { return snprintf(out, size, "item %d", n); }
    void mask(char *data, size_t size) { while (size--) data[size] ^= 'a'; }
    int first_byte(const void *data, size_t size) { return size ? *(const unsigned char *)data : -1; }
    int sum(const int *items, size_t count) { int total = 0; while (count--) total += items[count]; return total; }
    void zero(int *items, size_t count) { while (count--) items[count] = 0; }
    int trace(int grid[2][2]) { return grid[0][0] + grid[1][1]; }
    void divide(int a, int b, int *quotient, int *rest) { *quotient = a / b; if (rest) *rest = a % b; }
    size_t longest(const char **words, int n) { return n == 2 && strlen(words[1]) > strlen(words[0]); }
    point mirror(point p) { point q = {p.y, p.x}; return q; }
    void turn(struct shape *s) { s->corners[1] = mirror(s->corners[1]); s->tilt = -s->tilt; s->area += s->wide; }
    struct node *second(struct node *list) { return list->next; }
    void bump(struct slice s) { s.items[s.count - 1]++; }
    static int hidden(int n) { return n + 1; }
    int read(int n) { printf("out %d\n", n); fputs("err", stderr); return getchar(); }
    int main(void) { return elsewhere(); }
"""


def refused(message, kind="BadCall"):
    return {"error": {"type": kind, "message": message}}


CORNERS = [{"x": 1, "y": 2}, {"x": 3, "y": 4}]
CALLS = [
    ("api_scale", [-2**40, 255], {"return": -255 * 2**40}),
    ("api_scale", [1, 256], refused("args[1]: 256 does not fit an unsigned integer of 8 bits")),
    ("api_scale", [1.5, 1], refused("args[0]: 1.5 does not fit a signed integer of 64 bits")),
    ("api_scale", [-2**63, 1], {"return": {"$int": str(-2**63)}}),
    ("api_scale", [1], refused("it takes 2 arguments, not 1")),
    ("widest", [2**64 - 1], {"return": {"$int": str(2**64 - 1)}}),
    ("widest", [2**64], refused(f"args[0]: {2**64} does not fit an unsigned integer of 64 bits")),
    ("widest", [-1], refused("args[0]: -1 does not fit an unsigned integer of 64 bits")),
    ("root", [2], {"return": 2**0.5}),
    ("root", [-1.0], {"return": {"$float": "NaN"}}),
    ("root", [{"$float": "Infinity"}], {"return": {"$float": "Infinity"}}),
    ("root", [2**53 + 1], refused(f"args[0]: {2**53 + 1} does not fit a float of 64 bits")),
    ("narrow", [0.1], {"return": 0.10000000149011612}),
    ("narrow", [1e39], refused("args[0]: 1.0e+39 does not fit a float of 32 bits")),
    ("above", [1], {"return": {"$decimal": f"1.{5**60:060}"}}),
    ("odd", [3], {"return": True}),
    ("initial", ["é"], {"return": {"$bytes": "ww=="}}),
    ("initial", ["a\0b"], refused("args[0]: a string of length 3 does not fit a C string, as it holds a NUL")),
    ("flip", ["LOSS"], {"return": 200}),
    ("flip", ["GAIN"], {"return": -1}),
    ("after", ['a="\u2028€\n', "="], {"return": '="\u2028€\n'}),
    ("after", [{"$bytes": "YT3/"}, "="], {"return": {"$bytes": "Pf8="}}),
    ("after", ["a", "="], {"return": None}),
    ("shout", ["abc"], {"return": None, "changed": {"0": "ABC"}}),
    ("label", ["", 1234, 8], {"return": 9, "changed": {"0": "item 12"}}),
    ("mask", ["ab", 2], {"return": None, "changed": {"0": "\0\3"}}),
    ("first_byte", ["A", 1], {"return": 65}),
    ("sum", [[1, 2, 3], 3], {"return": 6}),
    ("sum", [[1, 2, 3], 4], refused("args[0]: the function went past its end", "OutOfBounds")),
    ("sum", [[], 0], {"return": 0}),
    ("sum", [[1, "2"], 2], refused("args[0][1]: a string of length 1 does not fit a signed integer of 32 bits")),
    ("zero", [[1], 1_000_000], refused("args[0]: the function went past its end", "OutOfBounds")),
    ("zero", [[1] * 50_000, 49_999], {"return": None, "changed": {"0": [0] * 49_999 + [1]}}),
    ("trace", [[[1, 2], [3, 4]]], {"return": 5}),
    ("trace", [[[1, 2], [3]]], refused("args[0][1]: a list of length 1 does not fit an array of 2")),
    ("divide", [7, 2, 0, [0]], {"return": None, "changed": {"2": 3, "3": [1]}}),
    ("divide", [1, 2, 0, None], {"return": None}),
    ("longest", [["a", "bc"], 2], {"return": 1}),
    ("mirror", [{"x": 1, "y": -2}], {"return": {"x": -2, "y": 1}}),
    ("mirror", [{"z": 1}], refused("args[0].z: 1 does not fit a struct that has no such field")),
    ("turn", [{"name": "kite", "corners": CORNERS, "wide": 1, "tilt": 2047}], {"return": None, "changed": {"0": {
        "name": "kite", "corners": [CORNERS[0], {"x": 4, "y": 3}], "wide": 1, "tilt": -2047, "area": 1.0}}}),
    ("turn", [{"tilt": 2048}], refused("args[0].tilt: 2048 does not fit a signed integer of 12 bits")),
    ("turn", [{"name": "large"}], refused("args[0].name: a string of length 5 does not fit an array of 4")),
    ("second", [{"value": 1, "next": {"value": 2, "next": {"value": 3}}}],
     {"return": {"value": 2, "next": {"value": 3, "next": None}}}),
    ("bump", [{"items": [1, 2], "count": 2}], {"return": None, "changed": {"0": {"items": [1, 3], "count": 2}}}),
    ("hidden", [1], {"return": 2}),
    ("read", [5], {"return": -1, "stdout": "out 5\n", "stderr": "err"}),
]


def legacy(project, source, operations=None, runtime="cc", subject=""):
    project.write("old.c", source)
    listed = f"operations: {json.dumps(operations)}, " if operations else ""
    project.boundary(f"legacy: {{require: [old.c], runtime: [{runtime}]}}\nsubjects: {{S: {{{listed}{subject}}}}}\n")


def requests(calls):
    return [{"subject": "S", "op": op, "args": args} for op, args, *_ in calls]


def freeze(project, calls):
    project.freeze("--explore", "0", inputs=requests(calls))
    return project.examples()


def refusal(project):
    project.write("inputs.jsonl", json.dumps(requests([("f", [])])[0]))
    return project.run("record", "--inputs", "inputs.jsonl", status=2).stderr


@pytest.mark.parametrize("compiler", ["gcc, -O2, -Wall, -Werror", "clang, -std=c99"])
def test_every_kind_of_parameter(project, compiler):
    if not shutil.which(compiler.split(",")[0]):
        pytest.skip("this compiler is not installed")
    project.write("include/types.h", HEADER)
    legacy(project, SOURCE, sorted({op for op, _, _ in CALLS}), compiler + ", -Iinclude")
    observed = ("op", "return", "error", "changed", "stdout", "stderr")
    seen = [{key: example[key] for key in observed if key in example} for example in freeze(project, CALLS)]
    for op, _, outcome in CALLS:
        assert {"op": op, **outcome} in [one for one in seen if one["op"] == op]
    assert len(seen) == len(CALLS)


def test_a_python_legacy_moved_to_c_in_two_files(project):
    project.write("old.py", """
        def clamp(values, count, most=9):
            values[:count] = [min(value, most) for value in values[:count]]
            return {"sum": sum(values), "note": "ok"}
    """)
    project.boundary("legacy: {require: [old.py]}\nsubjects: {S: {}}\n")
    call = {"subject": "S", "op": "clamp", "args": [[1, 7], 2], "kwargs": {"most": 5}}
    project.freeze("--explore", "0", inputs=[call])
    project.write("inc/least.h", "int least(int, int);\n")
    project.write("new.c", """
        #include "least.h"
        struct result { long sum; const char *note; } clamp(int *v, int n, int most) {
          struct result r = {0, "ok"};
          while (n--) r.sum += v[n] = least(v[n], most);
          return r;
        }
    """)
    project.adapter("replacement: {require: [new.c, least.c, inc/least.h]}\n")
    project.write("least.c", "int least(int a, int b) { return a < b ? a : b; }\n")
    assert project.verify()["verdict"] == "no_difference_found"
    project.write("least.c", "int least(int a, int b) { return a; }\n")
    assert differences(project.verify(status=1))[0]["replacement"]["return"]["sum"] == 8
    project.write("least.c", "#include <assert.h>\nint least(int a, int b) { assert(a < b); return a; }\n")
    assert "least.c:2" in differences(project.verify(status=1))[0]["replacement"]["crash"]


def test_only_what_can_be_served_is_public(project):
    source = """
        static int inner(void) { return 1; }
        int f(void) { return inner(); }
        int first(int count, ...) { return count; }
        int main(void) { return 0; }
    """
    legacy(project, source)
    freeze(project, [("f", [])])
    checks = project.verify("--require", "old.c")["checks"]
    assert [check["name"] for check in checks if check["level"] == "f0"] == ["S.f"]


def test_state_and_arguments_that_the_program_keeps(project):
    source = """
        static const char *kept = "";
        static int count;
        const char *swap(const char *name) { const char *old = kept; kept = name; ++count; return old; }
    """
    legacy(project, source, subject="stateful: true, state: self.count")
    trace, = freeze(project, [("swap", ["first"]), ("swap", ["other"])])
    assert [(step["return"], step["state"]) for step in trace["steps"]] == [("", 1), ("first", 2)]


def test_an_array_of_unknown_length_is_not_judged_by_its_first_item(project):
    legacy(project, """
        struct item { int n; };
        struct list { struct item *items; int count; };
        struct list f(int n) { static struct item all[2]; struct list made = {n ? all : 0, n}; return made; }
    """)
    items = {example["args"][0]: example["return"]["items"] for example in freeze(project, [("f", [0]), ("f", [2])])}
    assert items[0] is None and "$opaque" in items[2]


@pytest.mark.parametrize("source, said", [
    ("\nint f(void) { return missing; }", "old.c:1:"),
    ("int f(int (*visit)(const void *)) { return 0; }",
     'old.c:1: "f" cannot be served, because its parameter "visit" involves a function'),
    ("int f(int n, ...) { return n; }", "a variable number of arguments"),
    ("int *f(void) { return 0; }", "its result involves a pointer to an array of unknown length"),
    ("struct s { union { int a; float b; } u; }; void f(struct s *s) {}", "involves a union"),
    ("int g(void); int f(void) { return g(); }", "undefined symbol: g; add its source file"),
    ("int fn(void) { return 0; }", 'has no operation "f"'),
])
def test_what_cannot_be_served_says_why(project, source, said):
    legacy(project, source, ["f"])
    assert said in refusal(project)
