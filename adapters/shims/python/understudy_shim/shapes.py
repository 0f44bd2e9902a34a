"""Compiles a function that checks and writes values of one shape in a single pass, which is faster than checking them
and then running the C encoder. A value of another shape goes the general way, so the text is always the same.

Nothing of the user's goes into the generated source: keys are passed as constants.
"""

import sys

from .wire import plain_text, quote

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple
    Parts = List[Tuple[bool, str]]  # the pieces of a text: (True, a variable's name) or (False, fixed text)

WIDEST = 40
DEEPEST = 6
# Each leaves in the variable something that formats as the value's JSON.
ATOM_WRITERS = {
    str: "{0} = quote({0}) if type({0}) is str else other({0})",
    int: "if type({0}) is not int: {0} = other({0})",
    float: "{0} = repr({0}) if type({0}) is float and {0} - {0} == 0.0 else other({0})",
    bool: "{0} = 'true' if {0} is True else 'false' if {0} is False else other({0})",
    type(None): "{0} = 'null' if {0} is None else other({0})",
}


def other(value):
    # type: (Any) -> str
    text = plain_text(value)
    if not text:
        raise ValueError
    return text


class Compiler(object):
    def __init__(self, general):
        # type: (Any) -> None
        self.constants = {"quote": quote, "other": other, "general": general}  # type: Dict[str, Any]
        self.lines = []  # type: List[str]
        self.variables = self.indent = 0

    def constant(self, value):
        # type: (str) -> str
        name = "c%d" % len(self.constants)
        self.constants[name] = value
        return name

    def fresh(self, count):
        # type: (int) -> List[str]
        self.variables += count
        return ["v%d" % number for number in range(self.variables - count, self.variables)]

    def emit(self, line):
        # type: (str) -> None
        self.lines.append("    " * (2 + self.indent) + line)

    def expect(self, condition):
        # type: (str) -> None
        self.emit("if not (%s): return general(value)" % condition)

    def template(self, parts):
        # type: (Parts) -> str
        names, fixed = [], ""
        for is_variable, text in parts + [(True, "")]:
            if is_variable:
                names += [self.constant(fixed) if fixed else "", text]
            fixed = "" if is_variable else fixed + text
        return "f'%s'" % "".join("{%s}" % name for name in names if name)

    def value(self, sample, name, depth):
        # type: (Any, str, int) -> Parts
        """Emits the checks of a variable whose value is probably like the sample."""
        if type(sample) in ATOM_WRITERS:
            self.emit(ATOM_WRITERS[type(sample)].format(name))
        elif not sample or depth == DEEPEST or type(sample) is dict and len(sample) > WIDEST:
            self.emit("{0} = other({0})".format(name))
        else:
            return (self.record if type(sample) is dict else self.sequence)(sample, name, depth + 1)
        return [(True, name)]

    def sequence(self, sample, name, depth):
        # type: (Any, str, int) -> Parts
        texts, item = self.fresh(2)
        self.expect("type(%s) is list" % name)
        self.emit("%s = []" % texts)
        self.emit("for %s in %s:" % (item, name))
        self.indent += 1
        self.emit("%s.append(%s)" % (texts, self.template(self.value(sample[0], item, depth))))
        self.indent -= 1
        self.emit("{0} = ','.join({0})".format(texts))
        return [(False, "["), (True, texts), (False, "]")]

    def record(self, sample, name, depth):
        # type: (Any, str, int) -> Parts
        keys, parts = self.fresh(len(sample)), []  # type: Tuple[List[str], Parts]
        self.expect("type({0}) is dict and len({0}) == {1}".format(name, len(sample)))
        self.emit("%s, = %s" % (", ".join(keys), name))
        for variable, key in zip(keys, sample):
            expected = self.constant(sys.intern(key))
            self.expect("{0} is {1} or type({0}) is str and {0} == {1}".format(variable, expected))
            self.emit("{0} = {1}[{0}]".format(variable, name))
            parts += [(False, ("," if parts else "{") + quote(key) + ":")] + self.value(sample[key], variable, depth)
        return parts + [(False, "}")]

    def arguments(self, samples, name):
        # type: (List[Any], str) -> Parts
        parts = []  # type: Parts
        self.expect("len(%s) == %d" % (name, len(samples)))
        for position, variable in enumerate(self.fresh(len(samples))):
            self.emit("%s = %s[%d]" % (variable, name, position))
            parts += [(False, "," if position else "")] + self.value(samples[position], variable, 0)
        return [(False, "[")] + parts + [(False, "]")]


def compile_writer(sample, general, positional):
    # type: (Any, Any, bool) -> Any
    """A faster twin of `general`. With `positional`, the sample is a list of arguments, each of its own shape."""
    compiler = Compiler(general)
    compiler.emit("top = value")
    parts = compiler.arguments(sample, "top") if positional else compiler.value(sample, "top", 0)
    compiler.emit("return " + compiler.template(parts))
    source = ["def write(value):", "    try:"] + compiler.lines + ["    except (ValueError, RuntimeError): return ''"]
    exec("\n".join(source), compiler.constants)
    return compiler.constants["write"]
