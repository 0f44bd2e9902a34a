import json

import pytest

from history import commit, git
from project import differences

TAX = """
    from rates import RATE

    FLOOR = 5


    def due(cents: int) -> int:
        return _share(cents)


    def _share(cents: int) -> int:
        return cents * RATE // 100


    def fee(cents: int) -> int:
        return max(cents, FLOOR)
"""


@pytest.fixture
def shop(project):
    commit(project, {"tax.py": TAX, "rates.py": "RATE = 20\nOTHER = 1\n", "README.md": "A shop.\n"})
    return project


def verdicts(report):
    return {check["name"]: check["verdict"] for check in report["checks"]}


def test_a_refactoring_is_proved_and_the_work_tree_is_left_alone(shop):
    commit(shop, {"tax.py": TAX.replace("max(cents, FLOOR)", "cents if cents > FLOOR else FLOOR")})
    shop.write("tax.py", "not committed (")
    shop.write("staged.txt", "staged")
    git(shop.root, "add", "staged.txt")
    before = git(shop.root, "status", "--porcelain", "--ignored")
    assert verdicts(shop.report("pr")) == {"tax.fee": "no_difference_found"}
    assert git(shop.root, "status", "--porcelain", "--ignored") == before
    assert shop.read("tax.py") == "not committed ("


def test_an_imported_constant_reaches_the_functions_that_use_it(shop, tmp_path_factory):
    commit(shop, {"rates.py": "RATE = 21\nOTHER = 1\n"})
    kept = tmp_path_factory.mktemp("artifacts")
    report = shop.report("pr", "--artifacts", kept, status=1)
    assert verdicts(report) == {"tax.due": "difference_found", "tax._share": "skipped"}
    summary = json.loads((kept / "pr-summary.json").read_text())
    [analysed], [skipped], [top] = summary["analysed"], summary["skipped"], summary["top_differences"]
    assert (analysed["name"], analysed["file"], skipped["name"]) == ("due", "tax.py", "_share")
    assert "through its callers" in skipped["reason"] and summary["p95_seconds"] == analysed["seconds"]
    [cents] = top["input"]["args"]
    assert (top["legacy"], top["replacement"]) == ({"return": cents * 20 // 100}, {"return": cents * 21 // 100})
    own = kept / analysed["artifacts"]
    assert json.loads((own / "counterexample.json").read_text())["input"] == top["input"]
    assert json.loads((own / "result.json").read_text())["verdict"] == "difference_found"
    assert "(check-sat)" in (own / "query.smt2").read_text()
    assert "tax.due" in shop.run("pr", "--mode", "bugfix", "--format", "markdown").stdout


def test_comments_layout_and_unused_constants_affect_nothing(shop):
    documented = '"""A fee."""\n        return max(cents,FLOOR)  # At least that.'
    commit(shop, {"tax.py": TAX.replace("return max(cents, FLOOR)", documented),
                  "rates.py": "RATE = 20\nOTHER = 2\n", "README.md": "The shop.\n", "test_tax.py": "import tax\n"})
    assert "no function is affected" in shop.run("pr").stdout


def test_indentation_is_code(project):
    text = "def f(n: int) -> int:\n    if n > 0:\n        n += 1\n{}n *= 2\n    return n\n"
    commit(project, {"a.py": text.format(" " * 4)})
    commit(project, {"a.py": text.format(" " * 8)})
    project.run("pr", status=1)


def test_a_removed_export_differs_until_it_is_approved(shop):
    commit(shop, {"tax.py": TAX.replace("def fee", "def charge")})
    report = shop.report("pr", status=1)
    assert verdicts(report) == {"tax.fee": "difference_found", "tax.charge": "skipped"}
    shop.run("approve", differences(report)[0]["id"], "--reason", "renamed", "--approved-by", "the team")
    assert shop.report("pr")["totals"]["waived"] == 1


def test_an_approved_region_is_left_out_of_the_proof(shop):
    commit(shop, {"tax.py": TAX.replace("max(cents, FLOOR)", "max(cents, FLOOR) if cents >= 0 else 0")})
    [difference] = differences(shop.report("pr", status=1))
    shop.run("approve", difference["id"], "--reason", "refunds", "--approved-by", "the team", "--when", "args[0] < 0")
    assert shop.report("pr")["verdict"] == "no_difference_found"


def test_a_function_is_followed_to_the_file_that_it_moved_to(shop):
    head, _, fee = TAX.rpartition("    def fee")
    commit(shop, {"tax.py": head + "    from fees import fee\n", "fees.py": "    FLOOR = 6\n    def fee" + fee})
    assert verdicts(shop.report("pr", status=1))["tax.fee"] == "difference_found"
    assert differences(shop.report("pr", status=1))[0]["replacement"] == {"return": 6}


def test_only_the_branch_counts_and_not_what_the_base_did_since(shop):
    git(shop.root, "checkout", "-q", "-b", "topic")
    commit(shop, {"tax.py": TAX.replace("max(cents, FLOOR)", "max(FLOOR, cents)")})
    git(shop.root, "checkout", "-q", "main")
    commit(shop, {"rates.py": "RATE = 25\n"})
    assert verdicts(shop.report("pr", "--base", "main", "--head", "topic")) == {"tax.fee": "no_difference_found"}


def test_what_cannot_be_proved_does_not_pass(project):
    text = "class Cart:\n    def __len__(self):\n        return {0}\n\n\ndef untyped(n):\n    return n + {0}\n"
    commit(project, {"cart.py": text.format(1)})
    commit(project, {"cart.py": text.format(2)})
    reasons = {check["name"]: check["reason"] for check in project.report("pr", status=3)["checks"]}
    assert "record and verify" in reasons["Cart.__len__"]
    assert reasons["cart.untyped"].startswith("base:cart.py:6: the parameter `n`")
    assert project.report("pr", "--mode", "bugfix")["verdict"] == "inconclusive"
    project.run("pr", "--types", "int", status=1)


def test_a_method_is_proved_for_any_object(project):
    text = "class Cart:\n    def __init__(self, cents: int):\n        self.cents = cents\n\n" \
           "    def total(self, count: int):\n        return {}\n"
    commit(project, {"cart.py": text.format("self.cents * count")})
    commit(project, {"cart.py": text.format("count * self.cents")})
    assert verdicts(project.report("pr")) == {"Cart.total": "no_difference_found"}


def test_each_language_finds_its_dependencies(project):
    def files(limit):
        return {"web/limits.ts": f"export const LIMIT = {limit};\nexport const OTHER = 1;\n",
                "web/cap.ts": 'import { LIMIT as MOST, OTHER } from "./limits";\n'
                              "export function cap(n: number): boolean { return n > MOST; }\n"
                              "export const other = (n: number): number => n + OTHER;\n",
                "lib/bounds.rb": f"module Bounds\n  LIMIT = {limit}\n  OTHER = 1\nend\n",
                "lib/gate.rb": "require_relative 'bounds'\n# @param n [Integer]\ndef gate(n) = n > Bounds::LIMIT\n"
                               "# @param n [Integer]\ndef other(n) = n + Bounds::OTHER\n"}
    commit(project, files(9))
    commit(project, files(10))
    assert verdicts(project.report("pr", status=1)) == {"cap.cap": "difference_found", "gate.gate": "difference_found"}


def test_many_functions_share_an_interpreter_a_side(project):
    def files(body):
        # The second file loads only in a process that has loaded the first.
        first = {"left": "", "right": "import sys\nassert 'left' in sys.modules\n"}
        return {f"{name}.py": text + "".join(f"def {name}{number}(n: int) -> int:\n    return {body} + {number}\n"
                                             for number in range(6)) for name, text in first.items()}
    commit(project, files("n * 2"))
    commit(project, files("n + n"))
    assert project.report("pr")["totals"]["passed"] == 12


def test_bad_references_are_named(project):
    assert "needs a git work tree" in project.run("pr", status=2).stderr
    commit(project, {"a.py": "A = 1\n"})
    assert '--base: "HEAD~1" names no commit' in project.run("pr", status=2).stderr
    assert "--head" in project.run("pr", "--base", "HEAD", "--head=--all", status=2).stderr


FEE = "export function fee(x: number) { return x + 1; }\n"
PYTHON_FEE = "def fee(x: int) -> int:\n    return x + 1\n"
VERSIONS = {"v1.ts": FEE, "v2.ts": FEE.replace("1", "2"), "shop/v1.py": PYTHON_FEE,
            "shop/v2.py": PYTHON_FEE.replace("1", "2")}


@pytest.mark.parametrize("name, text, old, new, status", [
    ("a.ts", "export const pricing = { fee(x: number) { return x + 1; } };", "1", "2", 3),
    ("a.ts", "const N = 1;\napp.get('/fee', (req, res) => res.send(N));", "1", "2", 3),
    ("a.ts", "export class Cart { fee = (x: number) => x + 1; }", "1", "2", 3),
    ("a.py", "import os\nN = 1\n", "N = 1", "N = 1\nos.remove('lock')", 1),
    ("a.py", "import os\nN = 1\n", "import os", "import re\nWORD = re.compile('a')", 0),
    ("a.py", "@dataclass\nclass Order:\n    vat: int = 19\n", "19", "20", 3),
    ("a.ts", "export const A = 1;\nexport const B = 2;", "export const B = 2;", "", 1),
    ("index.ts", "export { fee } from './v1';\nexport const N = 1;", "export { fee } from './v1';", "", 1),
    ("shop/__init__.py", "from .v1 import fee\n", "v1", "v2", 1),
    ("a.rb", "# a\ndef greet(n)\n  'a' << 'b'\nend\n", "# a", "# frozen_string_literal: true", 3),
])
def test_code_outside_plain_functions_is_not_passed_over(project, name, text, old, new, status):
    commit(project, {**VERSIONS, name: text})
    commit(project, {name: text.replace(old, new)})
    project.run("pr", status=status)


def test_one_change_may_hold_several_languages(project):
    files = {"a.py": PYTHON_FEE, "b.rb": "# @param x [Integer]\ndef tax(x)\n  x + 1\nend\n"}
    commit(project, files)
    commit(project, {name: text.replace("x + 1", "1 + x") for name, text in files.items()})
    assert project.report("pr", "--types", "int")["totals"]["passed"] == 2
