"""Server skeletons build as they are written, fail until they are filled in, and then pass."""

import json
import re

import pytest

from project import differences

ODD = 'odd "\\u0022 */ ??/\n@TABLE@ \u00e9'
LEGACY = '''
def echo(value): return value
def fail(): raise ValueError("no")
class Total:
    def __init__(self, start): self.sum = start
    def add(self, amount): self.sum += amount; return self.sum
''' + f"globals()[{ODD!r}] = lambda: 1"
DRIVE = r'''
for value in (None, True, -2**63, 2**200, 1.2345678901234567e19, 5e-324, float("-inf"), float("nan"), [], {}, {1, 2},
              'a"\\\n\0\x7f\u2028\U0001f600', b"\xff", [{"k": [1.5, "", None]}, 2], {1: 2}):
    echo(value)
try: fail()
except ValueError: pass
total = Total(2); total.add(3); total.add(amount=4)
''' + f"globals()[{ODD!r}]()"
BOUNDARY = f"""subjects:
  Lib: {{operations: [echo, fail]}}
  Total: {{target: Total, state: self.sum}}
  Odd: {{operations: [{json.dumps(ODD)}]}}"""

# The file, the body of a stub, and what goes there for: echo, fail, $new, add and the state.
FILLINGS = {
    "go": ("operations.go", r"return nil, Failure\{.*", [
        "return call.Args[0], nil", 'return nil, Failure{"ValueError", "no"}',
        "sum := call.Args[0].(int64); return &sum, nil",
        "*call.Self.(*int64) += call.Args[0].(int64); return call.Self, nil", "return call.Self, nil"]),
    "rust": ("operations.rs", r"Err\(Failure.*", [
        'println!("x"); Ok(call.arg(0).clone())', 'Err(Failure("ValueError", "no".into()))',
        "call.made(call.arg(0).int())", "*call.this::<i128>() += call.arg(0).int(); Ok((*call.this::<i128>()).into())",
        "Ok((*call.this::<i128>()).into())"]),
    "java": ("Operations.java", r"throw new Server.*", [
        'System.out.println("x"); return call.args.get(0);', 'throw new Server.Failure("ValueError", "no");',
        "return new long[] {(Long) call.args.get(0)};", "return ((long[]) call.self)[0] += (Long) call.args.get(0);",
        "return ((long[]) call.self)[0];"]),
    "cpp": ("main.cpp", r"throw NotImplemented.*", [
        "return arg0;", 'throw ValueError("no");', "sum = std::stol(arg0.text); } long sum; void unused() {",
        "return understudy::to_value(self.sum += std::stol(arg0.text));", "return understudy::to_value(self.sum);"]),
}


@pytest.mark.parametrize("language", FILLINGS)
def test_a_skeleton_passes_once_it_is_filled_in(project, language):
    project.freeze_python(LEGACY, DRIVE, BOUNDARY)
    project.run("init", "--from-spec", ".understudy/spec_bundle.yml", "--language", language)
    name, stub, bodies = FILLINGS[language]
    source, left = project.read("replacement/" + name), iter(bodies)
    # The last stub stays as it was written, so that one build shows both.
    project.write("replacement/" + name, re.sub(stub, lambda found: next(left, found[0]), source))
    report = project.verify("--jobs", 2, status=1)
    assert [check["name"] for check in report["checks"] if check["differences"]] == ["Odd." + ODD]
    assert differences(report)[0]["replacement"]["error"]["type"] == "NotImplemented"
    assert report["totals"]["passed"] == 3


def test_a_skeleton_is_built_again_after_an_edit(project):
    project.freeze_python("def one(): return 1", "one()")
    project.run("init", "--from-spec", ".understudy/spec_bundle.yml", "--language", "go")
    project.verify(status=1)
    source = project.read("replacement/operations.go")
    project.write("replacement/operations.go", re.sub(FILLINGS["go"][1], "return 1, nil", source))
    project.verify()
    project.write("replacement/operations.go", re.sub(FILLINGS["go"][1], "return oops", source))
    assert "oops" in project.run("verify", status=2).stderr
    assert "starts another server" in project.run(
        "init", "--from-spec", ".understudy/spec_bundle.yml", "--language", "rust", status=2).stderr
