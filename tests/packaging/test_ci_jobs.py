"""The steps of the GitHub Action and the GitLab jobs, run as those services would run them."""

import subprocess

import pytest
import yaml

from project import CHECKOUT


@pytest.fixture
def broken(project):
    project.freeze_python("def f(text):\n    return text", "f('a')\nf('100%\\n::error::b')")
    project.write("new.py", "def f(text):\n    return text.replace('b', 'c')")
    project.adapter("replacement: {require: [new.py]}")
    return project


def shell(project, script, **variables):
    return subprocess.run(["bash", "-c", script], cwd=project.root, env={**project.environment, **variables},
                          capture_output=True, text=True)


def test_the_action_writes_a_summary_and_annotations(broken):
    def step(command, shard, report):
        script = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
        return shell(broken, script, GITHUB_ACTION_PATH=str(CHECKOUT), GITHUB_STEP_SUMMARY="summary.md",
                     COMMAND=command, SHARD=shard, REPORT=report)

    assert sorted(step("verify", f"{index}/2", f"shard-{index}.json").returncode for index in (1, 2)) == [0, 1]
    merged = step("report shard-*.json  # all of them\n", "", "whole.json")
    assert merged.returncode == 1 and "Lib.f" in broken.read("summary.md")
    token = merged.stdout.split("\n")[0].removeprefix("::stop-commands::")
    [annotation] = merged.stdout.split(f"::{token}::\n")[1].splitlines()
    assert annotation.startswith("::error title=") and "100%25" in annotation


def test_the_gitlab_jobs(broken):
    jobs = yaml.safe_load((CHECKOUT / "packaging" / "ci" / "gitlab-ci.yml").read_text())
    sharding = jobs["understudy-shard"]
    for index in range(sharding["parallel"]):
        done = shell(broken, *sharding["script"], CI_NODE_INDEX=str(index + 1), CI_NODE_TOTAL=str(sharding["parallel"]))
        assert done.returncode in (0, *sharding["allow_failure"]["exit_codes"])
    assert shell(broken, *jobs["understudy"]["script"]).returncode == 1
    assert "<failure" in broken.read(jobs["understudy"]["artifacts"]["reports"]["junit"])
