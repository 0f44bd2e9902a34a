"""Effects: bounds, inference, baselines, profiles and migrations."""

import json
from pathlib import Path

import pytest

from history import commit
from project import differences

VERDICTS = {"holds": "no_difference_found", "violated": "difference_found", "unproved": "inconclusive"}
HELPERS = """
    const fs = require("fs");
    function deep(text) { BODY }
    function middle(text) { return deep(text); }
    exports.top = function (text) { return middle(text); };
"""


@pytest.mark.parametrize("name", ["rules.ts", "rules.py", "rules.rb", "implicit.ts", "implicit.py", "implicit.rb",
                                  "view.tsx", "owed.ts"])
def test_each_function_gets_the_verdict_in_its_name(project, name):
    path = Path(__file__).parent / "effects" / name
    checks = project.report("check", path, status=1)["checks"]
    assert len(checks) == path.read_text().count("uneffect:effect") - (name == "rules.ts")
    wrong = [check["name"] for check in checks
             if not any(check["name"].startswith(word) and check["verdict"] == VERDICTS[word] for word in VERDICTS)]
    assert wrong == []


def test_a_baseline_fails_on_a_new_effect_alone(project):
    project.write("src/a.js", HELPERS.replace("BODY", "return fs.readFileSync(text);"))
    assert "exports.top: FsRead" in project.run("check", "src", "--infer").stdout
    project.run("check", "src", "--write-effect-baseline", "base.json")
    project.write("src/a.js", "// moved\n\n" + HELPERS.replace("BODY", "return fs.readFileSync('a');"))
    project.run("check", "src", "--effect-baseline", "base.json")
    project.write("src/a.js", HELPERS.replace("BODY", "fs.writeFileSync('log', text);"))
    said = project.run("check", "src", "--effect-baseline", "base.json", status=1).stdout
    assert "exports.top calls middle" in said and "src/a.js:2:23: deep calls fs.writeFileSync" in said
    project.write("src/a.js", HELPERS.replace("BODY", "mystery();"))
    assert "mystery" in project.run("check", "src", "--effect-baseline", "base.json", status=1).stdout


def test_a_baseline_passes_a_renamed_parameter_and_an_emptied_file(project):
    project.write("a.js", "function f(kept, other) { kept.push(1); }")
    project.run("check", "a.js", "--write-effect-baseline", "base.json")
    for source, status in [("function f(items, other) { items.push(1); }", 0), ("const a = 1;", 0),
                           ("function f(kept, other) { other.push(1); }", 1)]:
        project.write("a.js", source)
        project.run("check", "a.js", "--effect-baseline", "base.json", status=status)


def test_profiles_ask_more_in_turn(project):
    project.write("a.ts", "function say() { console.log(1); }\n")
    project.run("check", "a.ts", status=3)
    project.run("check", "a.ts", "--assurance", "no-unknown")
    project.run("check", "a.ts", "--assurance", "declared", status=3)
    project.write("a.ts", "/* uneffect:effect Console | Random */\nfunction say() { console.log(1); }\n")
    assert "declares Random" in project.run("check", "a.ts", "--assurance", "declared").stdout
    project.run("check", "a.ts", "--assurance", "verified", status=3)


def test_a_project_and_a_table_of_its_own(project):
    project.write("tsconfig.json", '{"include": ["src"], // only\n"compilerOptions": {"paths": {"@/*": ["./lib/*"]}},}')
    project.write("lib/db.ts", "import pg from 'pg';\nexport const save = () => pg.query('a');\n")
    project.write("src/a.ts", "import { save } from '@/db';\n/* uneffect:effect none */\nconst f = () => save();\n")
    project.run("check", "--project", "tsconfig.json", status=3)
    project.write(".understudy/effects.yml", "javascript: [{names: pg.query, effect: app.Database}]")
    sarif = json.loads(project.run("check", "--project", "tsconfig.json", "--format", "sarif", status=1).stdout)
    [result] = sarif["runs"][0]["results"]
    assert "app.Database" in result["message"]["text"]
    assert len(result["codeFlows"][0]["threadFlows"][0]["locations"]) == 2


@pytest.mark.parametrize("comment, cause", [
    ("/* uneffect:efect none */", 'did you mean "effect"'), ("//@ ensure x", 'did you mean "ensures"'),
    ("/* uneffect:effect Consol */", 'did you mean "Console"'), ("/* uneffect:effect Env<'A' */", "expected `>`"),
    ("/* uneffect:effect FsRead<'$HOME/a'> */", "no anchor $HOME"),
    ("/** Adds.\n * uneffect:effect none */", "a comment of its own"),
    ("/* uneffect effect none */ /* uneffect:effect none */", "of its own"),
    ("/* uneffect:effect none */ let a;", "directly before a function")])
def test_a_malformed_directive_is_an_error(project, comment, cause):
    project.write("a.ts", comment + "\nfunction f() {}\n")
    said = project.run("check", "a.ts", status=2).stderr
    assert "a.ts:1:" in said and cause in said


def test_pr_reports_an_effect_that_a_method_gained(project):
    source = "import os\n\n\nclass Cart:\n    def total(self, n):\n        return n\n"
    commit(project, {"cart.py": source})
    commit(project, {"cart.py": source.replace("return n", "return n + len(os.getenv('FEE', ''))")})
    [gained] = differences(project.report("pr", status=1))
    assert gained["replacement"] == {"effects": 'Env<"FEE">'}


def test_a_model_starts_after_a_byte_order_mark(project):
    project.write("a.py", "\ufeff# uneffect:always no: x < 0\n# uneffect:state x: int\n# uneffect:init x = 0\n")
    project.run("check", "a.py", status=1)


def test_verify_reports_an_effect_that_the_legacy_lacked(project):
    project.freeze_python("import os\ndef twice(n):\n    os.getenv('MODE')\n    return n * 2\n", "twice(2)")
    project.run("synthesize", "--source", "legacy.py")
    project.write("new.js", "exports.twice = (n) => { void process.env.MODE; return n * 2; };")
    project.verify("--require", "new.js")
    project.write("new.js", "const mode = process.env.MODE; exports.twice = (n) => n * 2;")
    assert "only in other operations" in json.dumps(project.verify("--require", "new.js")["gaps"])
    project.write("new.js", "exports.twice = (n) => process.env.TRIPLE ? n * 3 : n * 2;")
    [gained] = differences(project.verify("--require", "new.js", status=1))
    assert gained["replacement"] == {"effects": 'Env<"TRIPLE">'}
    project.run("approve", gained["id"], "--reason", "a new setting", "--approved-by", "reviewer")
    assert project.verify("--require", "new.js")["totals"]["waived"] == 1


@pytest.mark.parametrize("rest, status", [
    ("exports.greet = (n) => n + config.text; exports.add = (n) => n + config.step;", 0),
    ("exports.greet = (n) => n + config.text; exports.add = (n) => n + config.text.length + 1;", 1),
    ("exports.greet = (n) => n + config.text; exports.add = (n) => config[n] ?? n + 1;", 3),
    ("exports.greet = (n) => n + ({ ...process.env }.SECRET ?? ''); exports.add = (n) => n + 1;", 1)])
def test_verify_follows_a_read_that_moved_to_load_time(project, rest, status):
    project.freeze_python("import os\ndef greet(n):\n    return n + os.getenv('SUFFIX', '')\n"
                          "def add(n):\n    return n + 1\n", "greet('a'); add(1)")
    project.run("synthesize", "--source", "legacy.py")
    project.write("new.js", "const config = { text: process.env.SUFFIX ?? '', step: 1 };" + rest)
    checks = project.verify("--require", "new.js", status=status)["checks"]
    assert {check["runner"] for check in checks if check["verdict"] != "no_difference_found"} <= {"effects"}


def test_verify_lists_the_temporal_rules_as_unchecked(project):
    project.freeze_python("def add(n):\n    return n + 1\n", "add(1)",
                          "subjects: {Lib: }\ntemporal: {Lib: [{never: add}]}")
    [gap] = [gap for gap in project.verify("--require", "legacy.py")["gaps"] if gap["kind"] == "temporal"]
    assert "prove --level f3" in gap["remedy"]


def test_verify_leaves_out_the_effects_of_a_declared_external(project):
    project.write("mailer.py", "def send(n):\n    return n\n")
    project.write("legacy.py", "import mailer\ndef notify(n):\n    return mailer.send(n)\n")
    project.write("calls.jsonl", '{"subject": "Mail", "op": "notify", "args": [1]}\n')
    project.boundary("legacy: {require: [legacy.py]}\nsubjects: {Mail: {}}\n"
                     "externals: [{target: mailer, operations: [send]}]\n")
    project.run("record", "--inputs", "calls.jsonl", "--explore", "0")
    project.run("synthesize", "--source", "legacy.py")
    project.write("mailer.py", "import os\ndef send(n):\n    os.system('mail')\ndef audit():\n    os.getenv('A')\n")
    project.write("new.py", "import mailer\ndef notify(n):\n    return mailer.send(n)\n")
    project.verify("--require", "new.py")
    project.write("new.py", "import mailer\ndef notify(n):\n    mailer.audit()\n    return mailer.send(n)\n")
    [gained] = differences(project.verify("--require", "new.py", status=1))
    assert gained["replacement"] == {"effects": 'Env<"A">'}


@pytest.mark.parametrize("bound, old, new, status", [
    ("none", "rate(n); return n;", "return n;", 0), ("Console", "rate(n); return n;", "return n;", 1),
    ("none", "return rate(n) + rate(n);", "return 2 * rate(n);", 3), ("none", "return rate(n);", "return rate(1);", 1)])
def test_a_proof_knows_which_unknown_calls_are_pure(project, bound, old, new, status):
    for name, body in [("old.ts", old), ("new.ts", new)]:
        project.write(name, f"/* uneffect:effect {bound} */\ndeclare function rate(n: number): number;\n"
                            f"export function f(n: number): number {{ {body} }}\n")
    project.run("compare", "--old", "old.ts", "--new", "new.ts", "--fn", "f", "--ints", status=status)
