"""`synthesize --tests`: what is read from assertions, what is not, and how much an example claims."""

import pytest

from project import differences

PYTHON = """
    class Empty(ValueError):
        pass

    def half(n, floor=False):
        if n is None:
            raise Empty("nothing")
        print("halving")
        return n // 2 if floor else n / 2

    def pop(items):
        return items.pop()

    class Stack:
        def __init__(self):
            self.items = []

        def push(self, item):
            self.items.append(item)
            return self.items

        @property
        def size(self):
            return len(self.items)
"""

RUBY = """
    module Shop
      class Refused < ArgumentError; end

      def self.price(item, tax: 0)
        raise Refused, "no item" if item.nil?

        { cents: 100.0 + tax, item: item }
      end

      class Till
        def add(cents) = @sum = sum + cents
        def sum = @sum || 0

        private

        def secret = 1
      end
    end
"""

JAVASCRIPT = """
    class Point { constructor(x) { this.x = x; this.y = undefined; } }
    function point(x) { if (x < 0) throw new RangeError("negative"); return new Point(x); }
    async function text(x) { if (!x) throw new TypeError("none"); return String(x); }
    function helper() {}
    module.exports = { point, text };
"""


def synthesize(project, legacy, tests, subjects="{Lib: }", status=0):
    (name, source), (test_name, test_source) = legacy, tests
    project.write(name, source)
    project.write(f"tests/{test_name}", test_source)
    project.boundary(f"legacy: {{require: [{name}]}}\nsubjects: {subjects}\n")
    return project.run("synthesize", "--static-only", "--tests", "tests/**/*", status=status)


def python(project, tests, subjects="{Lib: {operations: [half]}}", status=0):
    return synthesize(project, ("lib.py", PYTHON), ("test_lib.py", tests), subjects, status)


def lines(project):
    return sorted(int(example["from"].split(":")[-1]) for example in project.examples())


def verdict(project, name, source, status):
    project.write(name, source)
    return project.verify("--require", name, status=status)


def test_pytest_and_unittest(project):
    said = python(project, """
        import unittest
        import pytest
        import lib as old
        from lib import Stack, half, pop
        CASES = [(2, 1), pytest.param(-3, -1.5, id="odd"), pytest.param(1, 9, marks=pytest.mark.xfail)]

        @pytest.mark.parametrize("n, wanted", CASES)
        def test_half(n, wanted):
            assert half(n) == wanted

        def test_more():
            result = old.half(7, floor=True)
            assert len(str(result)) == 1
            assert 4 == half(8)
            assert not half(0)
            assert pop([b"a", (1, {"k": {2}}, {3: None})]) == (1, {"k": {2}}, {3: None})
            with pytest.raises(ValueError, match="no"):
                half(None)

        class Stacks(unittest.TestCase):
            def setUp(self):
                self.stack = Stack()

            def test_push(self):
                self.stack.push("a")
                self.assertEqual(self.stack.size, 1)
                self.assertRaises(LookupError, pop, [])
    """, "{Lib: , Stack: {target: Stack}}")
    assert "Read 7 of 8 assertions" in said.stdout and "tests/test_lib.py:13" in said.stdout
    assert lines(project) == [9, 9, 14, 15, 16, 17, 26, 27]
    report = verdict(project, "new.py", PYTHON, 0)
    assert "static_only" in [gap["kind"] for gap in report["gaps"]]
    for before, after in [("n / 2", "n // 2"), ("raise Empty", "raise TypeError"), ("len(self.items)", "0"),
                          ("items.pop()", "list(items.pop())"), ("n / 2", "n / 2 or 1")]:
        assert differences(verdict(project, "new.py", PYTHON.replace(before, after), 1))


@pytest.mark.parametrize("test", [
    "@pytest.mark.skip\ndef test_it():\n    assert half(2) == 9",
    "@mock.patch('lib.RATE', 3)\ndef test_it():\n    assert half(2) == 9",
    "def test_it(monkeypatch):\n    assert half(2) == 9",
    "def test_it():\n    lib.RATE = 3\n    assert half(2) == 9",
    "def test_it():\n    if False:\n        assert half(2) == 9",
    "def test_it():\n    half = abs\n    assert half(2) == 2",
    "def half(n):\n    return n\ndef test_it():\n    assert half(2) == 2",
    "from other import half\ndef test_it():\n    assert half(2) == 2",
    "def test_it():\n    with pytest.raises(ValueError):\n        half(2)\n        half(None)",
    "def test_it():\n    xs = [1, 2]\n    last = half(xs)\n    assert half(xs) == 1",
    "def test_it():\n    assert half(2) == pytest.approx(1.1, abs=0.2)",
    "def test_it():\n    assert half(2) != 5\n    assert half(2) == 5 or True",
    "def test_it():\n    assert half(2) == 1\n    assert half(2) == 2",
    "def test_it():\n    assert half({'password': 'hunter2hunter2'}) == 1",
    "lib.RATE = 3\ndef test_it():\n    assert half(2) == 9",
    "@pytest.fixture(autouse=True)\ndef slow():\n    yield\ndef test_it():\n    assert half(2) == 9",
    "class TestIt(Base):\n    def test_it(self):\n        assert half(2) == 9",
    "def helper():\n    assert half(2) == 9",
])
def test_what_may_not_hold_of_a_plain_call_is_no_example(project, test):
    said = python(project, f"import lib\nfrom lib import half\n{test}\n", status=2)
    assert "no example could be read" in said.stderr


def test_an_operation_that_no_test_calls_keeps_verify_from_passing(project):
    python(project, "from lib import *\nassert half(2) == 1\n", "{Lib: }")
    checks = verdict(project, "new.py", PYTHON, 3)["checks"]
    assert [check["name"] for check in checks if check["verdict"] == "inconclusive"] == ["Lib.pop"]


def test_a_recording_is_kept_and_added_to(project):
    project.freeze_python(PYTHON, "half(2)", "subjects: {Lib: {operations: [half]}}")
    project.write("test_it.py", "from legacy import half\nassert half(2) == 1\nassert half(4)\n")
    project.run("synthesize", "--tests", "test_*.py")
    project.run("synthesize", "--static-only", "--tests", "test_*.py", "--spec", "asserted.yml")
    assert not differences(project.report("diff", ".understudy/spec_bundle.yml", "asserted.yml", status=None))
    assert {example["args"][0]: example.get("asserted") for example in project.examples()} == {2: None, 4: "truthy"}


def test_rspec_and_minitest(project):
    synthesize(project, ("shop.rb", RUBY), ("shop_spec.rb", """
        require_relative "../shop"
        RSpec.describe Shop do
          let(:item) { :tea }
          it("prices") { expect(described_class.price(item, tax: 5)).to eq(cents: 105, item: :tea) }
          it("prices") { expect(Shop.price(%w[a b])).to eq({ cents: 100, item: ["a", "b"] }) }
          it("refuses") { expect { Shop.price(nil) }.to raise_error(ArgumentError, "no item") }
          xit("is skipped") { expect(Shop.price(1)).to be_nil }
          it "is mocked" do
            allow(Shop).to receive(:price)
            expect(Shop.price(2)).to be_nil
          end
          describe Shop::Till do
            subject(:till) { described_class.new }
            before { till.add(2) }
            it("sums") { expect(subject.sum).to be 2 }
          end
        end
        class TillTest < Minitest::Test
          def setup
            @till = Shop::Till.new
          end

          def test_sum
            assert_equal 3, @till.add(3)
            assert_raises(TypeError) { @till.add("x") }
            assert_equal 3, @till.sum
          end
        end
    """), '{Shop: {target: Shop}, Till: {target: "Shop::Till"}}')
    assert lines(project) == [4, 5, 6, 15, 24]
    verdict(project, "new.rb", RUBY, 0)
    for before, after in [("no item", "none"), ("item: item", "item: item.to_s"), ("sum + cents", "sum + cents * 1.0")]:
        assert differences(verdict(project, "new.rb", RUBY.replace(before, after), 1))


@pytest.mark.parametrize("name, imports", [
    ("lib.test.js", 'const lib = require("../lib"), { text: show } = lib, assert = require("node:assert");'),
    ("lib.test.ts",
     'import * as lib from "../lib.js"; import { text as show } from "../lib"; import assert from "assert";'),
])
def test_node_assert_and_jest(project, name, imports):
    synthesize(project, ("lib.js", JAVASCRIPT), (name, imports + """
describe("lib", () => {
  test.each([[1, { x: 1 }], [2.5, { x: 2.5 }]])("point %d", (x, wanted) => { expect(lib.point(x)).toEqual(wanted); });
  it("shows", async () => {
    assert.equal(await show(3), 3);
    assert.strictEqual(await show(4), `4`);
    await expect(show(0)).rejects.toThrow(TypeError);
    assert.throws(() => lib.point(-1), { name: "RangeError", message: "negative" });
    expect(lib.point(3)).not.toEqual({ x: 4 });
  });
  it.skip("is skipped", () => { expect(lib.point(4)).toBeNull(); });
  for (const x of [5]) it("loops", () => { expect(lib.point(x)).toBeTruthy(); });
});
"""))
    assert lines(project) == [3, 3, 5, 6, 7, 8]
    verdict(project, "new.js", JAVASCRIPT, 0)
    for before, after in [("undefined", "null"), ("String(x)", "x"), ("new TypeError", "new Error")]:
        assert differences(verdict(project, "new.js", JAVASCRIPT.replace(before, after), 1))


def test_the_operations_are_what_the_source_exports(project):
    source = "module.exports = { f, renamed: g }; function f() { return 1; } function g() {} function inner() {}"
    synthesize(project, ("lib.js", source), ("a.js", "require('assert'); expect(require('../lib').f()).toBe(1);"))
    checks = verdict(project, "new.js", source, 3)["checks"]
    assert {check["name"] for check in checks} == {"Lib.f", "Lib.renamed"}


def test_bad_usage_says_what_is_wrong(project):
    python(project, "from lib import *\nassert half(2) == 1\n")
    assert "--tests GLOB" in project.run("synthesize", "--static-only", status=2).stderr
    project.write("other.rb", "")
    for pattern, said in [("spec/*.py", "spec/*.py: no source file"), ("*.rb", "other.rb: this test is not")]:
        assert said in project.run("synthesize", "--static-only", "--tests", pattern, status=2).stderr
