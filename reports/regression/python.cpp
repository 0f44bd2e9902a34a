#include "reports/regression/dialect.hpp"

namespace understudy {
namespace {

constexpr std::string_view kSupport = R"python(import asyncio
import base64
import contextlib
import datetime
import decimal
import fractions
import importlib
import inspect
import io
import math
import pathlib
import sys
import unittest

CHECK = unittest.TestCase()


def load(name):
    path = (pathlib.Path(__file__).parent / name).resolve()
    if not name.startswith("."):
        return importlib.import_module(name)
    parts = [] if path.stem == "__init__" else [path.stem]
    folder = path.parent
    while (folder / "__init__.py").exists():
        parts.insert(0, folder.name)
        folder = folder.parent
    sys.path.insert(0, str(folder))
    return importlib.import_module(".".join(parts))


def lookup(owners, name):
    for part in name.split("."):
        owners = [getattr(owner, part) for owner in owners if hasattr(owner, part)]
    if not owners:
        raise SystemExit("the replacement has no " + name)
    return owners[0]


def target(name):
    modules = [load(file) for file in FILES]
    return [lookup(modules, name)] if name else modules


def observe(owners, operation, args, kwargs):
    seen = {"args": args, "kwargs": kwargs}
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            found = owners[0] if operation == "$new" else lookup(owners, operation)
            result = found(*args, **kwargs) if callable(found) else found
            result = asyncio.run(result) if inspect.iscoroutine(result) else result
            seen["return"] = list(result) if hasattr(result, "__next__") else result
        except Exception as error:
            seen["error"] = error
    return dict(seen, stdout=out.getvalue(), stderr=err.getvalue())


def returned(seen):
    if "error" in seen:
        raise seen["error"]
    return seen["return"]


def raised(seen, types, message):
    CHECK.assertIn("error", seen, "it raises nothing")
    error = seen["error"]
    CHECK.assertIn(type(error).__name__, types)
    if message is not None:
        CHECK.assertIn(message, [str(error), *error.args[:1]])


def member(value, key):
    if isinstance(value, dict) and key in value:
        return value[key]
    if isinstance(value, (list, tuple, str)) and isinstance(key, int):
        return value[key] if 0 <= key < len(value) else None
    if key in ("length", "size") and hasattr(value, "__len__") and not hasattr(value, key):
        return len(value)
    found = getattr(value, str(key), None)
    return found() if inspect.ismethod(found) else found


def moment(text):
    return datetime.datetime.fromisoformat(text) if "T" in text else datetime.date.fromisoformat(text)


def shape(value, strict):
    """A form of the value that is equal just where the values count as the same."""
    if isinstance(value, dict):
        return {key: shape(item, strict) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [shape(item, strict) for item in value]
        return ("tuple", items) if strict and isinstance(value, tuple) else items
    if isinstance(value, bool) or value != value or (strict and isinstance(value, (float, decimal.Decimal))):
        return (type(value).__name__, str(value))
    if isinstance(value, bytes) and not strict:
        return value.decode("utf-8", "surrogateescape")
    if hasattr(value, "__dict__") and not isinstance(value, (str, int)):
        return shape(vars(value), strict)
    return value


def equal(one, other):
    return shape(one, False) == shape(other, False)


def same(actual, expected, strict):
    CHECK.assertEqual(shape(actual, strict), shape(expected, strict))


def holds(condition, text):
    CHECK.assertTrue(condition, text)
)python";

}  // namespace

Dialect python_dialect() {
  return {{".py"},
          "#",
          "        ",
          kSupport,
          {{"file",
            "{}\n\nFILES = {}\n\n\nclass Regressions(unittest.TestCase):{}\n\nif __name__ == \"__main__\":\n    "
            "unittest.main()\n"},
           {"test", "\n    def test_{}(self):\n{}"},
           {"skip", "self.skipTest({})"},
           {"null", "None"},
           {"true", "True"},
           {"false", "False"},
           {"NaN", "math.nan"},
           {"Infinity", "math.inf"},
           {"-Infinity", "-math.inf"},
           {"escape", "\\U{:0>8}"},
           {"property", "{}: {}"},
           {"$undefined", "None"},
           {"$tuple", "tuple({})"},
           {"$set", "set({})"},
           {"$map", "dict({})"},
           {"$bytes", "base64.b64decode({})"},
           {"$decimal", "decimal.Decimal({})"},
           {"$rational", "fractions.Fraction({})"},
           {"arrow", "(lambda {}: {})"},
           {"!/1", "(not {})"},
           {"!==/2", "(not equal({}, {}))"},
           {"&&/2", "({} and {})"},
           {"||/2", "({} or {})"},
           {"==>/2", "(not {} or {})"},
           {"?\?/2", "({1} if {0} is None else {0})"},
           {"?:", "({1} if {0} else {2})"},
           {"%/2", "math.fmod({}, {})"},
           {"map/2", "list(map({1}, {0}))"},
           {"filter/2", "list(filter({1}, {0}))"},
           {"every/2", "all(map({1}, {0}))"},
           {"some/2", "any(map({1}, {0}))"},
           {"includes/2", "({1} in {0})"},
           {"startsWith/2", "{}.startswith({})"},
           {"endsWith/2", "{}.endswith({})"},
           {"join/2", "{1}.join(map(str, {0}))"},
           {"Math.abs/1", "abs({})"},
           {"Math.floor/1", "math.floor({})"},
           {"Math.round/1", "math.floor({} + 0.5)"},
           {"Math.min/2", "min({}, {})"},
           {"Math.max/2", "max({}, {})"}}};
}

}  // namespace understudy
