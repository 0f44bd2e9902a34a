"""The JSON Schemas say what the tools read and write."""

import json
import re

import jsonschema
import pytest
import yaml

from project import CHECKOUT


def schema(name):
    return json.loads((CHECKOUT / "packaging" / "schemas" / f"{name}.schema.json").read_text())


@pytest.mark.parametrize("name", ["boundary", "adapter"])
def test_the_fixtures_and_the_manual_s_examples_are_valid(name):
    manual = (CHECKOUT / "docs" / "configuration.md").read_text().split(f"## {name}.yml")[1]
    texts = [path.read_text() for path in CHECKOUT.glob(f"fixtures/*/.understudy/{name}.yml")]
    assert texts
    for text in [*texts, re.search(r"```yaml\n(.*?)```", manual, re.S)[1]]:
        jsonschema.validate(yaml.safe_load(text), schema(name))


def places(part, whole, wrap):
    """Each mapping with fixed keys: those keys, and a function that puts a value in its place."""
    part = whole["$defs"][part["$ref"].split("/")[-1]] if "$ref" in part else part
    for choice in part.get("anyOf", []):
        yield from places(choice, whole, wrap)
    if "properties" in part:
        yield set(part["properties"]), wrap
    for key, inner in part.get("properties", {}).items():
        yield from places(inner, whole, lambda value, key=key: wrap({key: value}))
    if "items" in part:
        yield from places(part["items"], whole, lambda value: wrap([value]))
    if isinstance(part.get("additionalProperties"), dict):
        yield from places(part["additionalProperties"], whole, lambda value: wrap({"f": value}))


@pytest.mark.parametrize("name", ["boundary", "adapter"])
def test_each_mapping_has_just_the_keys_that_the_tools_accept(project, name):
    project.freeze_python("def f():\n    return 1", "f()", "subjects: {f: }")
    for keys, wrap in places(schema(name), schema(name), lambda value: value):
        document = wrap({"zzzzzz": 1})
        if name == "boundary":
            document = {"subjects": {"f": None}, **document}
        elif "externals" in document:
            continue  # the bundle has none to map
        project.write("tried.yml", json.dumps(document))
        message = project.run("record" if name == "boundary" else "verify", f"--{name}", "tried.yml", status=2).stderr
        accepted = set(message.partition("the choices are ")[2].strip().split(", "))
        assert accepted - ({"stateful"} if name == "adapter" else set()) == keys, message


def test_reports_are_valid(project):
    project.copy_fixture("checkout")
    project.freeze()
    failed = project.verify("--require", "broken/till.js", "--fail-under", 99, status=1)
    found = next(difference for check in failed["checks"] for difference in check["differences"])
    project.run("approve", found["id"], "--reason", "Intended", "--approved-by", "Finance")
    waived = project.verify("--require", "broken/till.js", "--shard", "1/1", status=None)
    for report in (failed, waived, project.verify("--runners", "property", status=3)):
        jsonschema.validate(report, schema("report"))
