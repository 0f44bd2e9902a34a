"""Awkward values survive a recording, and every YAML reader loads a bundle alike."""

import json
import subprocess

import pytest
import yaml

from project import differences

VALUES = r'''[2**200, -2**63, float("nan"), float("-inf"), -0.0, 1e21, 1e-7, 1.0, b"\xff\xfe", "\ud800", "😀",
    "\x00\x1b\x7f\x85\u2028\ufeff\r\n", "true", "3", "", " a: b #c", {1: "a", (2, 3): None}, {"$int": "5"},
    {"$ref": 1, "b": 2}, {"<<": {"a": 1}}, {"k" * 2000: 1}, {"\udc00": 1}, {1, 2}, (1, [2])]'''


@pytest.fixture
def frozen(project):
    project.write("legacy.py", "def echo(value):\n    return value\ndef show(value):\n    return ascii(value)\n")
    project.write("drive.py", f"import legacy\nfor v in {VALUES}:\n    legacy.echo(v)\n    legacy.show(v)\n")
    project.boundary("legacy: {require: [legacy.py]}\nsubjects: {Values: }\ndriver: [python3, drive.py]")
    project.freeze("--explore", 0)
    return project


def test_values_reach_the_replacement_exactly(frozen):
    # `show` is the proof: it gives the same text only if it was passed the very same value.
    count = len(eval(VALUES))
    assert "gaps" not in yaml.safe_load(frozen.read(".understudy/spec_bundle.yml"))
    assert [check["cases"] for check in frozen.verify("--require", "legacy.py")["checks"]] == [count, count]
    frozen.write("new.py", "from legacy import show\ndef echo(value):\n    return 0.0 if value == 0 else value\n")
    frozen.adapter("subjects: {Values: {operations: {show: {call: show}}}}")
    [difference] = differences(frozen.verify("--require", "new.py", status=1))
    assert repr(difference["legacy"]["return"]) == "-0.0"


def test_pyyaml_and_ruby_load_the_same_values(frozen):
    text = frozen.read(".understudy/spec_bundle.yml")
    by_python = yaml.safe_load(text)
    script = "puts JSON.generate(YAML.safe_load(STDIN.read.force_encoding('UTF-8')))"
    by_ruby = json.loads(subprocess.check_output(["ruby", "-ryaml", "-rjson", "-e", script], input=text.encode()))
    assert repr(by_python["examples"]) == repr(frozen.examples())
    assert repr(by_ruby) == repr(by_python)


def test_crlf_and_a_byte_order_mark_change_nothing(frozen):
    before = frozen.read(".understudy/spec_bundle.yml")
    for name in ("spec_bundle.yml", "boundary.yml", "corpus.jsonl"):
        path = frozen.root / ".understudy" / name
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    frozen.verify("--require", "legacy.py")
    frozen.run("synthesize")
    assert frozen.read(".understudy/spec_bundle.yml") == before


def test_recording_again_in_another_order_gives_the_same_bundle(frozen):
    before = frozen.read(".understudy/spec_bundle.yml")
    frozen.write("drive.py", frozen.read("drive.py").replace("]:\n", "][::-1] * 2:\n"))
    frozen.freeze("--explore", 0)
    assert frozen.read(".understudy/spec_bundle.yml") == before


def test_junit_is_well_formed_whatever_the_values(frozen):
    frozen.write("new.py", "def echo(value):\n    return [value]\ndef show(value):\n    raise OSError(']]>\\x00')\n")
    frozen.run("verify", "--require", "new.py", "--report", "junit=out/report.xml", status=1)
    subprocess.run(["xmllint", "--noout", frozen.root / "out/report.xml"], check=True)


def test_types_are_inferred(project):
    project.write("legacy.py", "def first(items):\n    return items[0] if items else None\n")
    project.boundary("legacy: {require: [legacy.py]}\nsubjects: {Lists: }")
    calls = [[], [{"a": 1}], [{"a": 1.5, "b": "x"}]]
    project.freeze("--explore", 0, inputs=[{"op": "first", "args": [items]} for items in calls])
    first = yaml.safe_load(project.read(".understudy/spec_bundle.yml"))["subjects"]["Lists"]["operations"]["first"]
    assert first["args"] == ["({a: int | float, b?: string})[]"]
    assert first["returns"] == "{a: int | float, b?: string} | null"
