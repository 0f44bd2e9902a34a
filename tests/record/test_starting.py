"""`init`, `discover` and `doctor`."""

import json
import subprocess

import pytest
import yaml

BOUNDARY = ".understudy/boundary.yml"

LEGACY = {
    "shop.py": ("""
        RATES = {"a": 1}
        def double(n): return inner(n) * 2
        def inner(n): return n
        class Cart:
            def __init__(self): self.items = []
            def add(self, item): self.items.append(item); return len(self.items)
            def clear(self): self.items = []
        class Counter:
            n = 0
            def bump(self): self.n += 1; return self.n
        tickets = Counter()
        """, """
        from shop import *
        print("noise: [", double(2), Cart().add(RATES.get("a")), tickets.bump(), tickets.bump())
        """, "python3", "Cart", "tickets"),
    "shop.js": ("""
        function double(n) { return inner(n) * 2; }
        function inner(n) { return n; }
        class Cart { constructor() { this.items = []; } add(item) { return this.items.push(item); } clear() {} }
        const tickets = { n: 0, bump() { return ++this.n; } };
        module.exports = { double, inner, Cart, tickets, RATES: { a: 1 } };
        """, """
        const { double, Cart, tickets } = require('./shop');
        console.log('noise: [', double(2), new Cart().add(1), tickets.bump(), tickets.bump());
        """, "node", "Cart", "tickets"),
    "shop.rb": ("""
        RATES = { a: 1 }.freeze
        def double(n) inner(n) * 2 end
        def inner(n) n end
        module Store
          class Cart
            def add(item) (@items ||= []).push(item).size end
            def clear() end
          end
        end
        module Tickets
          def self.bump() @n = (@n || 0) + 1 end
        end
        """, """
        require_relative 'shop'
        puts 'noise: [', double(2), Store::Cart.new.add(RATES[:a]), Tickets.bump, Tickets.bump
        """, "ruby", "Store::Cart", "Tickets"),
}


def lay_out(project, name="shop.py"):
    """Returns the words of a `discover`."""
    source, script, interpreter, *_ = LEGACY[name]
    project.write(name, source)
    driver = project.write("drive" + name[4:], script).name
    return "--require", name, "--", interpreter, driver


@pytest.mark.parametrize("name", LEGACY)
def test_from_nothing_to_a_verdict(project, name):
    project.run("init")
    proposal = project.run("discover", *lay_out(project, name)).stdout
    assert proposal == project.read(BOUNDARY)
    assert yaml.safe_load(proposal)["subjects"] == {
        "Shop": {"operations": ["double"]},
        "Cart": {"target": LEGACY[name][3], "operations": ["add"]},
        "Tickets": {"target": LEGACY[name][4], "stateful": True, "operations": ["bump"]}}
    assert "no call to record: inner" in proposal
    project.freeze("--explore", 0)
    assert project.verify("--require", name)["verdict"] == "no_difference_found"


def test_nothing_that_was_edited_is_overwritten(project):
    words = lay_out(project)
    project.run("discover", *words)
    project.freeze("--explore", 0)
    files = [BOUNDARY, ".understudy/adapter.yml", ".understudy/Dockerfile", "replacement/operations.go"]
    for name in files:
        project.write(name, (project.read(name) if name == BOUNDARY else "") + "# mine\n")
    before = [project.read(name) for name in files]
    project.run("init", "--timecapsule")
    offered = project.run("init", "--from-spec", ".understudy/spec_bundle.yml", "--language", "go").stdout
    assert "call: double" in offered
    assert "Kept" in project.run("discover", *words).stderr
    assert [project.read(name) for name in files] == before


def test_discover_takes_a_target_and_suggests_one(project):
    words = lay_out(project)
    assert 'did you mean "Cart"' in project.run("discover", "--target", "Cort", *words, status=2).stderr
    assert list(yaml.safe_load(project.run("discover", "--target", "Cart", *words).stdout)["subjects"]) == ["Cart"]


def test_discover_proposes_nothing_without_calls(project):
    words = lay_out(project)[:4]
    assert "never loaded shop.py" in project.run("discover", *words, "-c", "pass", status=2).stderr
    assert "made no call" in project.run("discover", *words, "-c", "import shop", status=2).stderr
    assert not (project.root / BOUNDARY).exists()
    failed = project.run("discover", *words, "-c", "import shop; shop.double(1); exit(4)", status=2)
    assert "status 4" in failed.stderr and "double" in project.read(BOUNDARY)


def test_discover_an_installed_module_from_a_subfolder(project):
    project.run("init")
    project.write("sub/drive.py", "import shlex; shlex.quote('a b')")
    root, project.root = project.root, project.root / "sub"
    project.run("discover", "--require", "shlex", "--", "python3", "drive.py")
    project.root = root
    project.freeze("--explore", 0)
    assert [example["return"] for example in project.examples()] == ["'a b'"]


def test_the_adapter_skeleton_loosens_nothing(project):
    project.freeze_python("def f(n): raise KeyError(n)", "try: f(1)\nexcept KeyError: pass")
    project.run("init", "--from-spec", ".understudy/spec_bundle.yml")
    assert yaml.safe_load(project.read(".understudy/adapter.yml"))["subjects"] == {
        "Lib": {"operations": {"f": {"call": "f"}}}}
    project.verify("--require", "legacy.py")
    project.write("new.py", "def f(n): raise KeyError(n + 1)")
    project.verify("--require", "new.py", status=1)


def test_a_failed_init_writes_nothing(project):
    assert "--from-spec" in project.run("init", "--language", "go", status=2).stderr
    assert "none.yml" in project.run("init", "--from-spec", "none.yml", "--timecapsule", status=2).stderr
    assert list(project.root.iterdir()) == []


def capsule(project, *words):
    project.run("init", "--timecapsule", *words)
    return project.read(".understudy/Dockerfile")


def output(project, *command):
    return subprocess.check_output(command, env=project.environment, text=True)


def test_a_python_capsule(project):
    project.run("discover", *lay_out(project))
    project.write("requirements.txt", "six==1.16.0\n")
    project.write("lib/more.py", "import os, yaml as y\n")
    text = capsule(project)
    assert f"\nFROM python:{output(project, 'python3', '--version').split()[1]}\n" in text
    pins, installed = text.split("-c /pins.txt")
    assert f"pytest=={pytest.__version__}" in pins and "pytest" not in installed
    assert f"PyYAML=={yaml.__version__}" in installed and "requirements.txt" in installed
    assert text.endswith('CMD ["python","drive.py"]\n')


def test_a_node_capsule_keeps_names_as_text(project):
    project.write("package.json", "{}")
    project.write("node_modules/@a/b/package.json", json.dumps({"name": "@a/b", "version": "1.2.3"}))
    project.write("node_modules/c/package.json", json.dumps({"name": "c; d", "version": "1"}))
    text = capsule(project)
    assert f"\nFROM node:{output(project, 'node', '--version')[1:]}" in text
    assert "@a/b@1.2.3" in text and "'c; d@1'" in text


def test_a_ruby_capsule_and_an_executable_one(project):
    project.write("old.rb", "")
    text = capsule(project, "--require", "old.rb")
    assert f"\nFROM ruby:{output(project, 'ruby', '--version').split()[1].split('p')[0]}\n" in text
    assert "rspec-core:" in text
    (project.root / ".understudy/Dockerfile").unlink()
    project.boundary("legacy: {program: [sort]}\nsubjects: {Sort: }")
    assert "coreutils=" in capsule(project)


def findings(project, status=0):
    lines = project.run("doctor", status=status).stdout.split("\n")
    return {tuple(line.split()[:2]): line for line in lines}


def test_doctor_follows_a_migration(project):
    assert {("ok", "python3"), ("absent", "boundary"), ("absent", "bundle")} <= set(findings(project))
    project.write("legacy.py", "def split(text): return text")
    project.boundary("legacy: {require: [legacy.py]}\nsubjects: {Lib: {operations: [splt]}}\ndriver: [no-such-tool]")
    found = findings(project, 2)
    assert 'did you mean "split"' in found["problem", "boundary"] and "no-such-tool" in found["problem", "driver"]
    project.freeze_python("def split(text): return text", "split('a')")
    (project.root / "legacy.py").unlink()
    project.write("new.py", "def cut(text): return text")
    project.adapter("replacement: {require: [new.py]}")
    assert {("warning", "legacy"), ("ok", "bundle"), ("problem", "replacement")} <= set(findings(project, 2))
    project.adapter("replacement: {require: [new.py]}\nsubjects: {Lib: {operations: {split: cut}}}")
    assert ("ok", "replacement") in findings(project)
    project.write(".understudy/spec_bundle.yml", project.read(".understudy/spec_bundle.yml").replace('"a"', '"b"'))
    assert "checksum" in findings(project, 2)["problem", "bundle"]


def test_discover_proposes_a_module_that_is_a_class_once(project):
    project.write("version.js", """
        exports = module.exports = class Version { next() { return 2; } };
        exports.valid = (text) => text !== '';
    """)
    project.write("drive.js", "const Version = require('./version'); Version.valid('1'); new Version().next();")
    proposal = project.run("discover", "--require", "version.js", "--", "node", "drive.js").stdout
    assert proposal.count("- valid") == proposal.count("- next") == 1
