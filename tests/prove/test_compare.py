"""What `compare` reports, and how it uses a project's files."""


def compare(project, old, new, *flags, status, names=("old.py", "new.py")):
    for name, text in zip(names, (old, new)):
        project.write(name, text)
    report = project.report("compare", "--old", names[0], "--new", names[1], "--fn", "f", *flags, status=status)
    return report["checks"][0]


def compare_scripts(project, old, new, *flags, status):
    return compare(project, old, new, *flags, status=status, names=("old.js", "new.js"))


def test_a_proof_states_its_domain_and_evidence(project):
    check = compare(project, "def f(n: int): return n > 99", "def f(n: int): return 2 * n >= 199", "--min", "0",
                    status=0)
    assert check["scope"]["domain"] == "n: integer from 0"
    assert check["scope"]["validated"] >= 200


def test_validation_catches_a_translation_that_the_runtime_belies(project):
    project.write("patch.js", "Math.abs = (n) => (n === 1000003 ? 0 : n < 0 ? -n : n);")
    source = "require('./patch');\nexports.f = (n) => (n * 3 === 3000009 ? Math.abs(n) : 0);"
    check = compare_scripts(project, source, source, "--types", "int", "--ints", status=3)
    assert "old.js:2: the translation of f is wrong: on [1000003]" in check["reason"]


def test_unsupported_code_is_named_by_file_and_line(project):
    check = compare_scripts(project, "exports.f = (s) =>\n  /a/.test(s);", "exports.f = (s) => s.includes('a');",
                            "--types", "string", status=3)
    assert check["reason"].startswith("old.js:2: ") and check["cases"] > 50


def test_a_counterexample_is_made_small(project):
    check = compare(project, "def f(n: int): return min(n, 7321)", "def f(n: int): return n", status=1)
    assert check["differences"][0]["input"] == {"args": [7322]}


def test_a_difference_off_the_integers_names_the_flag(project):
    check = compare(project, "def f(x: float): return x >= 100", "def f(x: float): return x > 99", status=1)
    assert "--ints" in check["differences"][0]["hint"]


def test_a_difference_in_the_last_bit_names_the_flag(project):
    check = compare(project, "def f(x: float): return x * 0.9", "def f(x: float): return x - x * 0.1",
                    "--min", "1", "--max", "999", status=1)
    assert "--money" in check["differences"][0]["hint"]


def test_unknown_calls_have_a_severity(project):
    project.write("node_modules/logger.js", "exports.info = () => {};")

    def severity(body, *flags, status=1):
        source = "const logger = require('logger'), { send } = require('mailer');\nexports.f = (n) => { %s };"
        old = source % "logger.info(n); if (n > 0) send(n);"
        check = compare_scripts(project, old, source % body, "--types", "int", "--ints", *flags, status=status)
        return check["scope"].get("severity")

    assert severity("if (n > 0) send(n);") == "low"
    assert severity("if (n > 0) send(n);", "--non-blocking-tags", "logging", status=0) is None
    assert severity("logger.info(n); if (n > 1) send(n);") == "medium"
    assert severity("logger.info(n); if (n > 0) send(n + 1);") == "high"


def test_mappings_and_requirements_apply(project):
    project.boundary("""
        legacy: {require: [old.py]}
        subjects: {Fees: {operations: [f]}}
        contracts: {Fees.f: {requires: ["args[0] >= 0"]}}
        """)
    project.adapter("""
        subjects: {Fees: {operations: {f: {call: fee, args: ["args[1]", "args[0]"], result: "result - 1"}}}}
        """)
    old, new = "def f(a: int, b: int): return abs(a) - b", "def fee(b: int, a: int): return a - b + 1"
    assert compare(project, old, new, status=0)["name"] == "Fees.f"


def test_a_waived_input_is_left_out_and_the_proof_goes_on(project):
    old, new = "def f(n: int): return n", "def f(n: int): return 0 if n * 7 == 700007 else n"
    difference = compare(project, old, new, status=1)["differences"][0]
    project.run("approve", difference["id"], "--reason", "intended", "--approved-by", "the owner")
    assert compare(project, old, new, status=0)["waived"]


def test_the_bundle_gives_types_and_stands_in_for_a_legacy_that_cannot_run(project):
    old, new = "def f(n): return n + n", "def f(n): return 2 * n"
    project.write("old.py", old)
    project.boundary("legacy: {require: [old.py]}\nsubjects: {Sums: {}}")
    project.freeze(inputs=[{"subject": "Sums", "op": "f", "args": [n]} for n in range(5)])
    project.boundary("legacy: {require: [old.py], runtime: [./gone]}\nsubjects: {Sums: {}}")
    check = compare(project, old, new, status=0)
    assert (check["scope"]["oracle"], check["scope"]["validated"]) == ("bundle", 5)


def test_a_parameter_without_a_type_is_an_error(project):
    project.write("a.py", "def f(n): return n")
    done = project.run("compare", "--old", "a.py", "--new", "a.py", "--fn", "f", status=2)
    assert "a.py:1: the parameter `n` of f has no type" in done.stderr


def test_a_remainder_by_any_divisor_is_proved_across_languages(project):
    old, names = "def f(a: int, b: int): return a % b if b else 0", ("old.py", "new.js")
    compare(project, old, "exports.f = (a, b) => (b ? ((a % b) + b) % b : 0);", "--ints", status=0, names=names)


def test_a_loop_that_never_ends_on_one_input_differs(project):
    endless = "def f(n: int):\n    while n * 7 == 864192:\n        pass"
    check = compare(project, "def f(n: int): pass", endless, "--timeout", "0.5", status=1)
    assert check["differences"][0]["input"] == {"args": [123456]}
    check = compare(project, endless, "def f(n: int): pass", "--budget", "4", status=3)
    assert check["reason"].startswith("the legacy never ends on [123456]")


def test_both_sides_read_the_same_clock(project):
    source = "import time\ndef f(ttl: int): return time.time() + ttl"
    assert compare(project, source, source, status=3)["cases"] > 50


def test_a_constant_that_an_import_changes_is_not_trusted(project):
    project.write("rates.py", "RATES = {10: 5}")
    project.write("offers.py", "from rates import RATES\nRATES[864195] = 9")
    old = "import offers\nfrom rates import RATES\ndef f(n: int): return RATES.get(n * 7 + 3, 0)"
    check = compare(project, old, "def f(n: int): return 5 if n == 1 else 0", status=3)
    assert check["reason"].startswith("offers.py:2: ")
