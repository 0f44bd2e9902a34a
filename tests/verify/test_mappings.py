"""Rules and adapter mappings, across languages."""

import pytest

from project import differences


def places(project, name, source):
    project.write(name, source)
    return [difference["at"] for difference in differences(project.verify("--require", name, status=None))]


def test_an_error_s_hint_is_the_mapping_to_paste(project):
    project.freeze_python("def f():\n    raise ValueError('no')\n", "try: f()\nexcept ValueError: pass")
    project.write("new.js", "exports.f = () => { throw new RangeError('never'); };")
    [difference] = differences(project.verify("--require", "new.js", status=1))
    project.adapter(difference["hint"].split("\n", 1)[1])
    project.verify("--require", "new.js")
    assert places(project, "new.js", "exports.f = () => { throw new TypeError('no'); };") == ["error.type"]
    assert places(project, "new.js", "exports.f = () => null;") == ["error"]


@pytest.mark.parametrize("name, source", [
    ("named.js", "exports.pad = (text, fill, width) => text.padEnd(width, fill || '.');"),
    ("options.js", "exports.pad = (text, { width }) => text.padEnd(width, '.');"),
    ("keywords.rb", "def pad(text, width: 0)\n  text.ljust(width, '.')\nend"),
])
def test_keyword_arguments_need_no_mapping(project, name, source):
    project.freeze_python("def pad(text, fill='.', width=0):\n    return text.ljust(width, fill)", "pad('a', width=3)")
    assert places(project, name, source) == []
    assert places(project, name, source.replace("'.'", "'-'")) == ["return"]


def test_functions_become_methods_of_an_object(project):
    project.freeze_python("def scale(n, by):\n    return n * by\n", "scale(2, 3); scale(4, 5)")
    project.adapter("""
        subjects:
          Lib:
            target: Scaler
            operations: {$new: {args: ["args[1]"]}, scale: {call: apply, args: ["args[0]"]}}
    """)
    source = "exports.Scaler = class { constructor(by) { this.by = by; } apply(n) { return n * this.by; } };"
    assert places(project, "new.js", source) == []
    assert places(project, "new.js", source.replace("*", "+")) == ["return"]


def test_changed_arguments_are_compared_through_a_mapping(project):
    project.freeze_python("def push(items, item):\n    items.append(item)\n", "push([1], 2)")
    project.adapter('subjects: {Lib: {operations: {push: {args: ["{item: args[1], items: args[0]}"]}}}}')
    assert places(project, "new.js", "exports.push = (o) => { o.items.push(o.item); };") == []
    assert places(project, "new.js", "exports.push = (o) => { o.items.unshift(o.item); };") == ["changed[0].items[0]"]
    assert places(project, "new.js", "exports.push = () => {};") == ["changed[0]"]


def test_callbacks_iterators_and_output_across_languages(project):
    project.freeze_python("""
        def keep(items, test):
            print("checking", len(items))
            return (item for item in [i for i in items if test(i)])
    """, "list(keep([1, 2, 3], lambda n: n != 2))")
    ruby = 'def keep(items, &test)\n  puts "checking #{items.size}"\n  items.select(&test)\nend'
    assert places(project, "new.rb", ruby) == []
    assert places(project, "new.rb", ruby.replace("checking", "testing")) == ["stdout"]
    assert places(project, "new.rb", ruby.replace("items.select", "items.reverse.select")) != []


def test_a_state_projection(project):
    project.freeze_python("""
        class Bag:
            def __init__(self):
                self.items = []
            def add(self, item):
                self.items.append(item)
    """, "bag = Bag(); bag.add(1); bag.add(1)", "subjects: {Bag: {target: Bag, state: self.items.length}}")
    project.adapter("subjects: {Bag: {state: self.size}}")
    source = "exports.Bag = class { all = []; add(x) { this.all.push(x); } get size() { return this.all.length; } };"
    assert places(project, "new.js", source) == []
    assert places(project, "new.js", source.replace("this.all.length", "new Set(this.all).size")) == ["state"]


def test_rules_loosen_only_what_they_name(project):
    legacy = "def f():\n    return {'a': [1.0, 2.0], 'b': [1, 2], 'c': 1.0, 'd': 5}\n"
    project.freeze_python(legacy, "f()", """subjects: {Lib: }
compare:
  - {op: Lib.f, path: "return.a[*]", tolerance: 0.01}
  - {path: return.b, unordered: true}
  - {op: Lib, path: return.d, ignore: true}""")
    for result, expected in [("{a: [1.01, 2], b: [2, 1], c: 1}", []),
                             ("{a: [1, 2.02], b: [1, 2], c: 1}", ["return.a[1]"]),
                             ("{a: [1, 2], b: [2, 2], c: 1}", ["return.b[0]"]),
                             ("{a: [1, 2], b: [1, 2], c: 1.001}", ["return.c"])]:
        assert places(project, "new.js", f"exports.f = () => ({result});") == expected
