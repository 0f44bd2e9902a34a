"""Answers $coverage: the statements in the program's functions, and the branches, that no call has reached."""

import os
import sys

from .coverage import BITS, ELSEWHERE, MASK, tracer
from .imports import source_of, standard
from .subjects import is_own

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Set, Tuple

ast = standard("ast")
FUNCTIONS = ("FunctionDef", "AsyncFunctionDef")
SILENT = ("Global", "Nonlocal", "Pass", "Try", "TryExcept", "TryFinally", "TryStar")  # No line event is sure to come.


def kind_of(node):
    # type: (Any) -> str
    return type(node).__name__


def is_constant(node):
    # type: (Any) -> bool
    return kind_of(node) in ("Constant", "Str", "Num", "NameConstant", "Ellipsis") or getattr(node, "id", "") == "True"


def statements(node, in_function=False):
    # type: (Any, bool) -> Iterator[Any]
    for child in ast.iter_child_nodes(node):
        if in_function and isinstance(child, ast.stmt) and kind_of(child) not in SILENT:
            is_docstring = kind_of(child) == "Expr" and is_constant(child.value)
            is_declaration = kind_of(child) == "AnnAssign" and child.value is None
            if not (is_docstring or is_declaration or is_constant(getattr(child, "test", None))):
                yield child
        if not isinstance(child, ast.expr):
            for statement in statements(child, in_function or kind_of(child) in FUNCTIONS):
                yield statement


def lines_of(nodes):
    # type: (List[Any]) -> Set[int]
    lines = [part.lineno for node in nodes for part in ast.walk(node) if hasattr(part, "lineno")]
    return set(range(min(lines), max(lines) + 1)) if lines else set()


def own_lines(statement):
    # type: (Any) -> Set[int]
    """The lines of a statement without those of the blocks in it."""
    parts = [part for part in ast.iter_child_nodes(statement)
             if not isinstance(part, ast.stmt) and kind_of(part) not in ("ExceptHandler", "match_case")]
    lines = lines_of(parts) | {statement.lineno}
    return set(range(min(lines), max(lines) + 1))


def misses_a_way(statement, arcs):
    # type: (Any, Dict[int, Set[int]]) -> bool
    """Whether a condition was reached, yet always came out the same way."""
    head, body = own_lines(statement), lines_of(statement.body)
    after = set(line for start in head for line in arcs.get(start, ())) - head - {ELSEWHERE}
    if head & body:
        # On one line, the two ways show only if the body jumps.
        return len(after) == 1 and kind_of(statement.body[-1]) in ("Return", "Break", "Continue")
    return bool(after) and (after <= body or not after & body)


def report_on(path):
    # type: (str) -> Dict[str, Any]
    with open(path, "rb") as source:
        found = list(statements(ast.parse(source.read(), path)))
    prefix, arcs = tracer.prefix_of(path), {}  # type: Tuple[Any, Dict[int, Set[int]]]
    for arc in tracer.reached:
        if arc >> 2 * BITS << 2 * BITS == prefix:
            arcs.setdefault(arc >> BITS & MASK, set()).add(arc & MASK)
    reached = set(line for lines in arcs.values() for line in lines)
    branches = [node for node in found if kind_of(node) in ("If", "While", "For", "AsyncFor")]
    return {"lines": len(set(node.lineno for node in found)),
            "missed_lines": sorted(set(node.lineno for node in found if not own_lines(node) & reached)),
            "missed_branches": sorted(set(node.lineno for node in branches if misses_a_way(node, arcs)))}


def report():
    # type: () -> Dict[str, Any]
    paths = set(source_of(module) for module in list(sys.modules.values()))
    return {os.path.abspath(path): report_on(path) for path in paths if path.endswith(".py") and is_own(path)}
