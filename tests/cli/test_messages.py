"""Bad usage and configuration name the place, the cause and the way out; and a command leaves nothing running."""

import os
import pty
import signal
import subprocess
import time

import pytest

from project import BIN

LEGACY = "legacy: {require: [legacy.py]}\n"


@pytest.fixture
def words(project):
    project.write("legacy.py", "def split(text):\n    return text.split()\n")
    project.boundary(LEGACY + "subjects: {Words: }")
    project.freeze("--explore", 0, inputs=[{"op": "split", "args": ["a b"]}])
    return project


@pytest.mark.parametrize("text, message", [
    (LEGACY + "subjcts: {}", 'boundary.yml:2:1: unknown key "subjcts"; did you mean "subjects"?'),
    (LEGACY + "subjects:\n  Words:\n    operation: [a]", 'boundary.yml:4:5: unknown key "operation"; did you mean'),
    (LEGACY + "subjects:\n  Words:\n    operations: [splt]", '4:18: Words has no operation "splt"; did you mean'),
    (LEGACY + "subjects: {Words: }\nsubjects: {}", 'boundary.yml:3:1: "subjects" is given twice'),
    (LEGACY + "subjects: {Words: {target: Nope}}", 'has no "Nope"'),
    (LEGACY + "subjects: {Words: }\ncompare: [{op: Words.splat, tolerance: 1}]", 'did you mean "Words.split"?'),
    (LEGACY + "subjects: {Words: }\ncompare: [{path: 'args[0]', ignore: true}]", 'cannot start with "args"'),
    (LEGACY + "subjects: {Words: }\ncontracts: {Words.split: {ensures: [reslt]}}", "boundary.yml:3:37"),
    (LEGACY + "subjects:\u00a0{Words: }", "a non-breaking space"),
    ("legacy:\u00a0\n  require: [legacy.py]", "boundary.yml:1:8: a non-breaking space"),
    (LEGACY + "subjects:\n\u00a0 Words:", "boundary.yml:3:1: a non-breaking space"),
    ("legacy:\r  require: [legacy.py]\rsubjects: {Words: }\r", "boundary.yml:1: its lines end with CR alone"),
    (LEGACY + "subjects: [", "not valid YAML"),
    ("a: &a [x, x]\n" + "".join(f"{b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in zip("abcdefghi", "bcdefghij")), "aliases"),
])
def test_a_bad_boundary(words, text, message):
    words.boundary(text)
    assert message in words.run("record", "--inputs", "inputs.jsonl", status=2).stderr


@pytest.mark.parametrize("text, message", [
    ("subjects:\n  Words:\n    operations:\n      splt: {}", 'adapter.yml:4:7: Words has no operation "splt"; did'),
    ("subjects: {Word: {}}", 'adapter.yml:1:12: the bundle has no subject "Word"; did you mean "Words"?'),
    ("subjects: {Words: {operations: {split: {cal: x}}}}", 'did you mean "call"?'),
    ("subjects: {Words: {operations: {split: {call: x}}}}", 'has no operation "x"'),
    ("subjects: {Words: {operations: {split: {result: '[]'}}}}", "would check nothing"),
    ("subjects: {Words: {operations: {split: {args: ['args[1].text']}}}}", 'fails on args = ["a b"]'),
])
def test_a_bad_adapter(words, text, message):
    words.adapter(text)
    assert message in words.run("verify", "--require", "legacy.py", status=2).stderr


@pytest.mark.parametrize("line, message", [
    ('{"op": "split", "args": ["a"', "inputs.jsonl:3: not JSON"),
    ('{"op": "split", "args": [NaN]}', 'NaN at column 26; write it as {"$float": "NaN"}'),
    ('{"op": "splt"}', 'inputs.jsonl:3: Words has no operation "splt"'),
    ('{"op": "split", "arg": []}', 'inputs.jsonl:3: unknown key "arg"; did you mean "args"?'),
    ('{"op": "split", "args": [{"$int": 5}]}', "inputs.jsonl:3: $int takes a string of digits"),
    ('{"op": "split", "on": 4}', "inputs.jsonl:3: there is no object 4"),
    ('[\n  {"op": "split"}\n]', "inputs.jsonl:3: this is a JSON array; give one request a line"),
    ('{\n  "op": "split"\n}', "inputs.jsonl:3: this request goes on over several lines"),
    ('{"op": "split"}\r{"op": "split"}', "inputs.jsonl:3: its lines end with CR alone"),
    ('{"args": ' + "[" * 5000, "inputs.jsonl:3: nested more than 1000 levels"),
    ("", "holds no calls"),
])
def test_bad_inputs_lose_nothing(words, line, message):
    before = words.read(".understudy/corpus.jsonl")
    words.write("inputs.jsonl", f"# a comment\n\n{line}")
    assert message in words.run("record", "--inputs", "inputs.jsonl", status=2).stderr
    assert words.read(".understudy/corpus.jsonl") == before


@pytest.mark.parametrize("usage, message", [
    (["verfy"], 'did you mean "verify"?'),
    (["verify", "--fail-undr", "5"], 'did you mean "--fail-under"?'),
    (["verify", "--fail-under", "101"], "from 0 to 100"),
    (["verify", "--format", "xml"], "the choices are"),
    (["verify", "--out", ".understudy/spec_bundle.yml"], "would overwrite"),
    (["approve", "abcdef", "--reason", "r", "--approved-by", "n"], "no difference has the id"),
])
def test_bad_usage(words, usage, message):
    assert message in words.run(*usage, status=2).stderr


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().split(") ")[1][0] != "Z"
    except OSError:
        return False


def eventually(condition):
    for _ in range(1000):
        if condition():
            return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize("interrupted", [False, True])
def test_no_process_or_scratch_folder_is_left(words, interrupted):
    words.write("new.py", f"""
        import os, subprocess, time
        def split(text):
            with open("pid.tmp", "w") as file:
                file.write(str(subprocess.Popen(["sleep", "100"]).pid))
            os.rename("pid.tmp", "pid")
            time.sleep({100 if interrupted else 0})
            return text.split()
    """)
    scratch = words.root / "scratch"
    scratch.mkdir()
    run = subprocess.Popen([BIN / "understudy", "verify", "--require", "new.py"], cwd=words.root,
                           env={**words.environment, "TMPDIR": str(scratch)}, stdout=subprocess.DEVNULL)
    assert eventually((words.root / "pid").exists)
    if interrupted:
        run.send_signal(signal.SIGINT)
    assert run.wait(30) == (-signal.SIGINT if interrupted else 0)
    assert eventually(lambda: not is_running(words.read("pid")))
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_and_a_progress_bar(words, no_color):
    words.write("new.py", "import time\ndef split(text):\n    time.sleep(0.6)\n")
    ours, theirs = pty.openpty()
    subprocess.run([BIN / "understudy", "verify", "--require", "new.py"], cwd=words.root, stdout=theirs, stderr=theirs,
                   env={**words.environment, "TERM": "xterm", "NO_COLOR": no_color})
    shown = os.read(ours, 65536)
    assert b"replay [====" in shown
    assert (b"\x1b[" in shown) == (not no_color)
