"""Shards, run at once under GNU parallel and merged, give the report of the whole run."""

import json
import subprocess

import pytest

from project import differences

LEGACY = """
    def fee(grams):
        return (grams + 49) // 100

    def label(name):
        return name.strip()

    def version():
        return 3

    class Till:
        def __init__(self):
            self.total = 0

        def add(self, cents):
            self.total += cents
            return self.total
"""
BOUNDARY = """
subjects: {Lib: {operations: [fee, label, version]}, Till: {target: Till}}
contracts: {Lib.label: {ensures: ["result.length <= args[0].length"]}}
"""


@pytest.fixture
def shop(project):
    drive = "[fee(n) for n in range(0, 4000, 7)]\n[label(n) for n in ('a', ' b', 'c d ')]\nversion()\nTill().add(2)"
    project.freeze_python(LEGACY, drive, BOUNDARY)
    project.write("new.py", LEGACY.replace("49", "50"))
    return project


def shards(project, *words, count=3):
    names = [f"shard-{index}.json" for index in range(1, count + 1)]
    command = ["understudy", *words, "--shard", f"{{}}/{count}", "--format", "json", "--out", "shard-{}.json"]
    subprocess.run(["parallel", "--quote", *command, ":::", *map(str, range(1, count + 1))], cwd=project.root,
                   env=project.environment, capture_output=True)
    return names


@pytest.mark.parametrize("replacement, status", [("legacy.py", 0), ("new.py", 1)])
def test_verify(shop, replacement, status):
    whole = shop.verify("--require", replacement, "--budget", 2, status=status)
    names = shards(shop, "verify", "--require", replacement, "--budget", "2")
    merged = shop.report("report", *reversed(names), status=status)
    for difference in differences(merged):
        difference.pop("fingerprints", None)
    assert merged == whole


def test_f2(shop):
    words = ["prove", "--level", "f2", "--require", "legacy.py", "--scope", "size=1,steps=1"]
    assert shop.report("report", *shards(shop, *words)) == shop.report(*words)


def test_mutants(project):
    project.freeze_python("def fee(grams):\n    return 1 if grams > 5 else 2", "fee(1)\nfee(9)")
    words = ["adequacy", "--mutant", "--require", "legacy.py"]
    names = shards(project, *words, count=2)
    assert project.report("report", *names) == project.report(*words)
    project.run("report", names[0], status=3)


def test_a_shard_passes_without_the_examples_of_the_others_and_a_missing_one_is_inconclusive(shop):
    names = shards(shop, "verify", "--require", "legacy.py", "--runners", "replay")
    assert {json.loads(shop.read(name))["verdict"] for name in names} == {"no_difference_found"}
    assert "shard 2/3" in shop.run("report", names[0], names[2], status=3).stdout
    assert "both shard 1/3" in shop.run("report", names[0], *names, status=2).stderr

    shop.write("legacy.py", LEGACY + "\n    CHANGED = True")
    shop.run("verify", "--require", "legacy.py", "--runners", "replay", "--shard", "2/3", "--report", "json=late.json")
    assert "source differs" in shop.run("report", names[0], "late.json", names[2], status=2).stderr

    shop.freeze_python(LEGACY, "fee(1)", BOUNDARY)
    shop.run("verify", "--require", "legacy.py", "--shard", "2/3", "--report", "json=other.json", status=3)
    assert "different bundles" in shop.run("report", names[0], "other.json", status=2).stderr


def test_a_merged_difference_can_be_approved(shop):
    names = shards(shop, "verify", "--require", "new.py", "--runners", "replay")
    [difference] = differences(shop.report("report", *names, status=1))
    shop.run("approve", difference["id"], "--reason", "Rounds half up", "--approved-by", "Finance")
    shop.verify("--require", "new.py", "--runners", "replay")


def test_shards_of_unlike_runs_are_refused_and_an_error_leaves_no_old_report(shop):
    def shard(index, *words, status=None):
        shop.run(*words, "--shard", f"{index}/2", "--format", "json", "--out", f"{index}.json", status=status)

    for index in (1, 2):
        shard(index, "prove", "--level", "f2", "--require", "new.py", "--values", f"[{index}]", "--scope", "size=1")
    assert "the options" in shop.run("report", "1.json", "2.json", status=2).stderr
    replay = ("verify", "--require", "new.py", "--runners", "replay")
    shard(1, *replay)
    shop.adapter("errors: {ValueError: KeyError}")
    shard(2, *replay)
    assert "the adapter" in shop.run("report", "1.json", "2.json", status=2).stderr
    shop.write("new.py", "def (")
    shard(1, *replay, status=2)
    assert not (shop.root / "1.json").exists()


def test_a_far_off_recorded_case_is_shown_among_many_near_ones(project):
    project.freeze_python("def fee(n):\n    return (n + 19) // 40", "[fee(n) for n in range(0, 5000, 20)]")
    project.write("new.py", "def fee(n):\n    return 7 if n == 4000 else (n + 20) // 40")
    assert "fee(4000): 100 became 7" in project.run("verify", "--require", "new.py", status=1).stdout


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/2/3", "a/b"])
def test_a_bad_shard_is_refused(shop, shard):
    assert "such as 2/4" in shop.run("verify", "--require", "new.py", "--shard", shard, status=2).stderr
