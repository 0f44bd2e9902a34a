"""`check` on contracts and temporal models. In a case file, `expect: VERDICT [WORDS]` stands before each check."""

import json
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASES = sorted([*(HERE / "contracts").iterdir(), *(HERE / "temporal").iterdir()])
VERDICTS = {"no_difference_found": "holds", "difference_found": "violated", "inconclusive": "unproved"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(project, case):
    source = case.read_text()
    project.write(case.name, source)
    text = project.run("check", case.name, "--report", "json=report.json", status=None).stdout
    checks = json.loads(project.read("report.json"))["checks"]
    verdicts = {check["name"].split(".")[-1]: VERDICTS[check["verdict"]] for check in checks}
    expected = re.findall(r"expect: (\w+) ?(.*)\n.*?(\w+)(?:\(|: )", source.replace("uneffect:", ""))
    assert verdicts == {name: verdict for verdict, _, name in expected}, text
    for _, words, _ in expected:
        assert words in text


@pytest.mark.parametrize("directive, cause", [
    ("requires n > 0 && n < 1", "no input satisfies"),
    ("ensures \\result >", "in `ensures"),
    ("ensures \\result > m", '"m" names nothing'),
    ("requires forall(k, [n][k] > 0)", "no input satisfies"),
    ("ensures \\result.totl > 0 ==> false", 'no member "totl"'),
    ("ghost n = 5", "a variable of the program"),
    ("type n rael", 'did you mean "real"'),
    ("type m real", "no variable of this function"),
])
def test_a_bad_directive_is_refused_with_its_place(project, directive, cause):
    project.write("f.js", f"export function f(n) {{\n  //@ type n int\n  //@ {directive}\n  return n;\n}}\n")
    said = project.run("check", "f.js", status=2).stderr
    assert "f.js:3:3" in said and cause in said


@pytest.mark.parametrize("line, cause", [
    ("//@ensure false", 'did you mean "ensures"'),
    ("/*@ ensures false; */", "not read in this form"),
    ("//@ ensures p.knid === 'a' ==> false", 'did you mean "kind"'),
    ("//@ ensures p.kind === 'A' ==> false", 'rules out "A"'),
    ("p.kind; //@ requires false", "opens its function"),
])
def test_a_near_miss_does_not_pass(project, line, cause):
    project.write("f.ts", f"export function f(p: {{kind: 'a' | 'b'}}): void {{\n  //@ ensures true\n  {line}\n}}\n")
    assert cause in project.run("check", "f.ts", status=2).stderr


def test_a_directive_outside_a_function_that_can_be_proved_is_not_passed_over(project):
    project.write("f.ts", "export class A {\n  get f(): number {\n    //@ ensures false\n    return 1;\n  }\n}\n")
    assert "f.ts:3:5" in project.run("check", "f.ts", status=3).stdout


def test_malformed_files_leave_the_findings_of_the_others(project):
    comments = ["//@ ensure true", "//@ ensures m", "/* uneffect:effect Consol */", "//@ ensures false",
                "/* uneffect:effect none */"]
    for at, comment in enumerate(comments):
        project.write(f"src/{at}.ts", f"{comment}\nexport function f(): void {{ console.log(1); }}\n")
    said = project.run("check", "src", "--format", "sarif", "--write-effect-baseline", "effects.json", status=2)
    found = {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]: each["ruleId"]
             for each in json.loads(said.stdout)["runs"][0]["results"] if each["level"] == "error"}
    assert [found[f"src/{at}.ts"] for at in range(5)] == ["malformed"] * 3 + ["ensures", "undeclared-effect"]
    assert "src/0.ts:1:1" in said.stderr and not (project.root / "effects.json").exists()


def test_a_proof_that_needs_all_the_fields_of_an_object_says_so(project):
    cases = {"plain": ("p.a", "result === p.a"), "spread": ("({b: 1, ...p}).b", "result === 1"),
             "keys": ("Object.keys(p).length", "result === 1"), "has": ("1", "!('b' in p)")}
    project.write("f.ts", "".join(
        f"//@ ensures {claim}\nexport function {name}(p: {{a: number}}) {{ return {body}; }}\n"
        for name, (body, claim) in cases.items()))
    checks = project.report("check", "f.ts")["checks"]
    assert [each["name"] for each in checks if "just the fields" in str(each["assumptions"])] == list(cases)[1:]


def test_a_call_into_another_file_is_held_to_its_requires(project):
    project.write("a.ts", "export function root(n: number): number {\n  //@ requires n >= 0\n  return n;\n}\n")
    project.write("b.ts", """
        import { root } from "./a";
        export function f(n: number): number {
          //@ verify
          return root(n - 1);
        }
    """)
    assert "against its `requires n >= 0`: f(0)" in project.run("check", "b.ts", status=1).stdout


def test_quint_keeps_the_sign_of_a_remainder(project):
    project.write("m.ts", (HERE / "temporal" / "remainder.ts").read_text())
    project.run("check", "m.ts", "--export-quint", "m.qnt", status=1)
    assert "v_r' = remainder(v_n, 2)" in project.read("m.qnt")


def test_synthesize_carries_contracts_into_the_bundle(project):
    project.freeze_python("""
        def double(n):
            #@ requires n >= 0
            #@ ensures \\result === 2 * n
            return n + n
    """, "double(1)\ndouble(2)\n")
    project.run("synthesize", "--source", "legacy.py")
    project.write("new.py", "def double(n):\n    return 2 ** n\n")
    assert "result === 2 *" in project.run("verify", "--require", "new.py", "--runners", "property", status=1).stdout


@pytest.mark.parametrize("rule, steps", [
    ("{never: send, after: reset, until: recipient}", None),
    ("{always: 'op === \"reset\" ==> !state'}", None),
    ("{never: greet, after: sender}", ["greet", "sender", "greet"]),
])
def test_f3_holds_both_programs_to_a_rule(project, rule, steps):
    project.copy_fixture("mail_client")
    project.boundary(project.read(".understudy/boundary.yml") + f"temporal:\n  Session:\n    - {rule}\n")
    project.freeze()
    checks = project.report("prove", "--level", "f3", status=1 if steps else 0)["checks"][1:]
    traces = [[step["op"] for each in check["differences"] for step in each["input"]["steps"]] for check in checks]
    assert traces == [steps or [], steps or []]
