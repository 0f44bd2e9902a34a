"""`--counterexample-out`: a written test fails on the broken replacement, and passes on the good one."""

import json
import subprocess

import pytest

HOSTILE = "\"'\\\n#{exit} ${x} `é😀\u2028\0"
LEGACY = """
    def words(text, limit=9):
        if not text:
            raise ValueError("empty")
        return text.split(" ")[:limit]

    class Tally:
        def __init__(self, start):
            self.sum = start

        def add(self, n):
            self.sum += n
            return self.sum
"""
# In each, BUG is 0 or 1.
REPLACEMENTS = {
    "py": ("python3", "ValueError", "null", """
        def tokenize(request):
            if not request["text"] and not BUG:
                raise ValueError("nothing")
            return {"tokens": request["text"].split(" ")[BUG:]}

        class Counter:
            def __init__(self, start):
                self.sum = start

            def plus(self, n):
                self.sum += n + (BUG if self.sum > 2 else 0)
                return self.sum
    """),
    "rb": ("ruby", "ArgumentError", "Text", """
        module Text
          def self.tokenize(request)
            raise ArgumentError if request['text'].empty? && BUG == 0
            { tokens: request['text'].split(/ /).drop(BUG) }
          end
        end

        class Counter
          def initialize(start)
            @sum = start
          end

          def plus(n)
            @sum += n + (@sum > 2 ? BUG : 0)
          end
        end
    """),
    "js": ("node", "RangeError", "null", """
        exports.tokenize = ({text}) => {
          if (!text && !BUG) throw new RangeError("nothing");
          return {tokens: text.split(" ").slice(BUG)};
        };
        exports.Counter = class {
          constructor(start) { this.sum = start; }
          plus(n) { return this.sum += n + (this.sum > 2 ? BUG : 0); }
        };
    """),
}


def run_test(project, interpreter, name):
    return subprocess.run([interpreter, project.root / name], env=project.environment, capture_output=True, text=True)


def freeze(project, extension):
    interpreter, error, target, source = REPLACEMENTS[extension]
    project.freeze_python(LEGACY, f"words({HOSTILE!r})\nt = Tally(1); t.add(2); t.add(3)\n"
                                  "try: words('')\nexcept ValueError: pass",
                          "subjects: {Lib: {operations: [words]}, Tally: {target: Tally}}")
    project.adapter(f"""
        replacement: {{require: [src/new.{extension}]}}
        subjects:
          Lib:
            target: {target}
            operations: {{words: {{call: tokenize, args: ["{{text: args[0]}}"], result: result.tokens}}}}
          Tally: {{target: Counter, operations: {{add: {{call: plus}}}}}}
        errors: {{ValueError: {error}}}
    """)
    project.write(f"src/new.{extension}", source.replace("BUG", "1"))
    return interpreter, source


@pytest.mark.parametrize("extension, name, failures", [
    ("py", "test_new.py", "FAILED (failures=3)"), ("rb", "new_test.rb", "3 failures"),
    ("js", "new.test.js", "fail 3"), ("js", "new.test.mjs", "fail 3"),
])
def test_calls_errors_and_traces_go_through_the_mappings(project, extension, name, failures):
    interpreter, source = freeze(project, extension)
    project.run("verify", "--counterexample-out", f"test/{name}", status=1)
    broken = run_test(project, interpreter, f"test/{name}")
    assert broken.returncode == 1 and failures in broken.stdout + broken.stderr
    project.write(f"src/new.{extension}", source.replace("BUG", "0 "))
    project.run("verify", "--counterexample-out", f"test/{name}")
    good = run_test(project, interpreter, f"test/{name}")
    assert good.returncode == 0, good.stdout + good.stderr


def test_inputs_lines_can_be_recorded_again(project):
    freeze(project, "py")
    project.run("verify", "--counterexample-out", "found.jsonl", status=1)
    requests = [json.loads(line) for line in project.read("found.jsonl").split("\n")[:-1]]
    assert {"subject": "Lib", "op": "words", "args": [HOSTILE]} in requests
    assert [request["op"] for request in requests if "on" in request] == ["$new", "add", "add"]
    project.freeze("--inputs", "found.jsonl")
    assert project.verify(status=1)["totals"]["failed"] == 2


@pytest.mark.parametrize("good, broken, boundary", [
    ("return 1.0", "return 1", ""),
    ("return (xs, {2}, b'\\xff')", "return [xs, {2}, b'\\xff']", ""),
    ("return sorted(xs)", "xs.sort(); return xs", ""),
    ("print(xs)", "pass", ""),
    ("raise KeyError('a')", "raise KeyError('b')", ""),
    ("return {'a': 1.0, 'at': id(xs)}", "return {'a': 1.5, 'at': 0}",
     "compare: [{path: return.a, tolerance: 0.1}, {path: return.at, ignore: true}]"),
    ("return len(xs)", "return 2", "contracts: {Lib.f: {ensures: ['result == args[0].length && !(result < 0)']}}"),
])
def test_each_sort_of_difference_is_asserted(project, good, broken, boundary):
    project.freeze_python(f"def f(xs):\n    {good}", "try: f([2, 1])\nexcept KeyError: pass",
                          "subjects: {Lib: }\n" + boundary)
    project.write("new.py", f"def f(xs):\n    {broken}")
    project.run("verify", "--require", "new.py", "--counterexample-out", "test_f.py", "--budget", 1, status=1)
    assert "AssertionError" in run_test(project, "python3", "test_f.py").stderr
    project.write("new.py", f"def f(xs):  # mended\n    {good}")
    assert run_test(project, "python3", "test_f.py").stderr.endswith("OK\n")


def test_it_overwrites_none_of_the_users_files(project):
    freeze(project, "py")
    before = project.read("src/new.py")
    for name, message in (("src/new.py", "did not write"), (".understudy/corpus.jsonl", "overwrite"),
                          ("found.txt", ".jsonl"), ("new_test.rb", "cannot load")):
        assert message in project.run("verify", "--counterexample-out", name, status=2).stderr
    assert project.read("src/new.py") == before
