"""`adequacy` and its mutants, on replacements in each language."""

import json
import shutil

import pytest

FEE = """
    def fee(grams):
        if grams >= 1000:
            return 9
        return grams * 2
"""

REWRITES = {
    "new.py": FEE,
    "new.rb": "def fee(grams)\n  return 9 if grams >= 1000\n  grams * 2\nend\n",
    "new.js": "exports.fee = function (grams) {\n  if (grams >= 1000) return 9;\n  return grams * 2;\n};\n",
}


def freeze(project, *weights, legacy=FEE, boundary="subjects: {Lib: }"):
    project.freeze_python(legacy, "".join(f"fee({grams})\n" for grams in weights), boundary)
    (project.root / "legacy.py").unlink()


def mutate(project, *words, status=0):
    return project.report("adequacy", "--mutant", *words, status=status)["mutation"]


def changes(mutation, fate):
    return [mutant["diff"].splitlines()[-1][1:].strip() for mutant in mutation["mutants"] if mutant["fate"] == fate]


def files_of(project):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in project.root.rglob("*") if path.is_file()}


def test_gives_five_answers(project):
    freeze(project, 5, 7)
    project.write("new.py", FEE)
    answers = project.report("adequacy", "--require", "new.py")
    assert answers["coverage"]["replacement"] == [
        {"file": "new.py", "lines": 3, "reached": 2, "missed_lines": [3], "missed_branches": [2]}]
    assert answers["generated"]["recorded"] == 2
    assert answers["levels"] == [{"op": "Lib.fee", "level": "f0", "verdict": "no_difference_found", "examples": 2}]
    assert answers["mutation"] is None
    assert {"uncovered", "unexplored"} <= {risk["kind"] for risk in answers["risks"]}
    text = project.run("adequacy", "--require", "new.py", "--report", "markdown=answers.md").stdout
    assert "new.py: 2 of 3 lines (66.6%)" in text and "not measured; give --mutant" in text
    assert "### Remaining risks" in project.read("answers.md")


def test_counts_what_exploring_added(project):
    project.freeze_python(FEE, "fee(5)", explore=1)
    answers = project.report("adequacy", "--require", "legacy.py")
    assert answers["coverage"]["legacy"] == [{"file": "legacy.py", "lines": 3, "reached": 3}]
    assert answers["coverage"]["replacement"][0]["missed_branches"] == []
    assert answers["generated"]["recorded"] == 1 and answers["generated"]["explored"] > 0


@pytest.mark.parametrize("file", REWRITES)
def test_a_border_that_no_example_touches_leaves_survivors(project, file):
    freeze(project, 5, 2000)
    project.write(file, REWRITES[file])
    before = files_of(project)
    mutation = mutate(project, "--require", file)
    survivors = [mutant for mutant in mutation["mutants"] if mutant["fate"] == "survived"]
    assert [(mutant["file"], mutant["line"]) for mutant in survivors] == [(file, 2)] * 3
    assert "grams > 1000" in survivors[0]["diff"] and mutation["killed"] == 7 and mutation["score"] == 70
    assert files_of(project) == before


def test_examples_on_the_border_kill_them_in_any_number_of_jobs(project):
    freeze(project, 5, 999, 1000)
    project.write("new.py", FEE)
    mutation = mutate(project, "--require", "new.py", "--jobs", 3)
    assert mutation["score"] == 100 and mutation == mutate(project, "--require", "new.py", "--jobs", 1)


def test_refuses_a_replacement_that_does_not_pass(project):
    freeze(project, 5)
    project.write("new.py", FEE.replace("* 2", "* 3"))
    assert "Lib.fee differs" in project.run("adequacy", "--mutant", "--require", "new.py", status=2).stderr
    assert project.report("adequacy", "--require", "new.py", status=1)["levels"][0]["level"] is None


def test_a_mutant_that_does_not_load_is_not_killed_and_one_that_hangs_is(project):
    freeze(project, 5)
    project.write("new.py", """
        assert True
        def fee(grams):
            while False:
                pass
            return grams + grams
    """)
    mutation = mutate(project, "--require", "new.py")
    assert [mutant["fate"] for mutant in mutation["mutants"]] == ["did_not_load", "killed", "killed"]


def test_a_mutant_runs_in_the_sandbox(project):
    freeze(project, 5)
    victim = project.write("victim", "kept")
    project.write("new.py", f"""
        import os
        def fee(grams):
            if False:
                os.remove({str(victim)!r})
            return grams + grams
    """)
    mutation = mutate(project, "--require", "new.py")
    assert changes(mutation, "undecided") == ["if True:"] and victim.read_text() == "kept"


def test_a_mutant_has_limited_memory(project):
    freeze(project, 5)
    project.write("new.py", """
        from resource import RLIM_INFINITY, RLIMIT_DATA, getrlimit
        def fee(grams):
            return grams + grams if getrlimit(RLIMIT_DATA).count(RLIM_INFINITY) == 2 else None
    """)
    assert "limited memory" in project.run("adequacy", "--mutant", "--require", "new.py", status=2).stderr


def test_mutates_the_files_that_the_replacement_loads(project):
    freeze(project, 5)
    project.write("shop/__init__.py", "")
    project.write("shop/rates.py", "def double(n):\n    return n + n\n")
    project.write("shop/new.py", "from shop.rates import double\ndef fee(grams):\n    return double(grams)\n")
    project.write("spare.py", "RATE = 2\n")
    assert [(mutant["file"], mutant["fate"]) for mutant in mutate(project, "--require", "shop/new.py")["mutants"]] == [
        ("shop/rates.py", "killed")]
    answers = project.report("adequacy", "--mutant", "--require", "shop/new.py", "--source", "spare.py", status=3)
    assert answers["mutation"]["score"] is None and "unused" in [risk["kind"] for risk in answers["risks"]]


def test_mutates_a_replacement_outside_the_project(project, tmp_path_factory):
    freeze(project, 5, 999, 1000)
    outside = shutil.move(project.write("new.py", FEE), tmp_path_factory.mktemp("outside"))
    assert mutate(project, "--require", outside)["score"] == 100


def test_a_spent_budget_is_inconclusive(project):
    freeze(project, 5)
    project.write("new.py", FEE)
    assert mutate(project, "--require", "new.py", "--budget", 0.001, status=3)["not_run"] > 0


def test_covers_a_stateful_subject(project):
    legacy = "seen = []\ndef fee(grams):\n    seen.append(grams)\n    return len(seen)\n"
    freeze(project, 5, 6, legacy=legacy, boundary="subjects: {Lib: {stateful: true}}")
    project.write("new.py", legacy)
    assert project.report("adequacy", "--require", "new.py")["coverage"]["replacement"][0]["reached"] == 2


def test_counts_another_report_only_if_it_is_of_this_bundle(project):
    freeze(project, 5)
    project.write("new.py", FEE)
    report = project.verify("--require", "new.py")
    report["checks"][0].update(level="f2", runner="exhaustive")
    project.write("f2.json", json.dumps(report))
    assert project.report("adequacy", "--require", "new.py", "--with", "f2.json")["levels"][0]["level"] == "f2"
    project.write("f2.json", json.dumps({**report, "bundle": "0" * 64}))
    assert "another bundle" in project.run("adequacy", "--require", "new.py", "--with", "f2.json", status=2).stderr
