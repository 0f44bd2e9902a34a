// Which names a piece of Python binds.
#include <algorithm>

#include "sources/grammar.hpp"
#include "sources/python/names.hpp"

namespace understudy::python {
namespace {

void add_targets(Node target, std::vector<Node>& found) {
  if (target.is("identifier")) found.push_back(target);
  if (target.is_any({"attribute", "subscript"})) return;
  for (const Node child : target.children()) add_targets(child, found);
}

void add_captures(Node pattern, std::vector<Node>& found) {
  for (const Node node : pattern.descendants()) {
    const Node parent = node.parent();
    const bool alone = parent.is("dotted_name") && !parent.child(1) && !parent.parent().is("class_pattern");
    if (node.is("identifier") && (alone || parent.is_any({"as_pattern", "splat_pattern"}))) found.push_back(node);
  }
}

void add_bindings(Node node, std::vector<Node>& found) {
  if (node.is_any({"function_definition", "class_definition"})) return found.push_back(node.field("name"));
  if (node.is("lambda")) return;
  if (node.is("case_pattern")) return add_captures(node, found);
  if (node.is_any({"as_pattern_target", "delete_statement"})) return add_targets(node, found);
  if (node.is_any({"import_statement", "import_from_statement"})) {
    for (const Node name : fields_of(node, "name")) {
      found.push_back(name.is("aliased_import") ? name.field("alias") : name.child(0));
    }
    return;
  }
  const bool leaks = node.is("for_in_clause") && node.parent().is("list_comprehension") && is_python2(node);
  if (leaks || node.is_any({"assignment", "augmented_assignment", "for_statement", "type_alias_statement"})) {
    add_targets(node.field("left"), found);
  }
  if (node.is("named_expression")) found.push_back(node.field("name"));
  if (node.is("except_clause")) add_targets(node.field("alias"), found);
  for (const Node child : node.children()) add_bindings(child, found);
}

}  // namespace

bool is_python2(Node node) { return node.grammar().name == "python2"; }

bool has_future(Node node, std::string_view feature) {
  for (const Node statement : root_of(node).children()) {
    if (!statement.is_any({"future_import_statement", "expression_statement"})) break;
    const auto names_it = [&](Node name) { return name.is("identifier") && name.text() == feature; };
    if (statement.is("future_import_statement") && std::ranges::any_of(statement.descendants(), names_it)) return true;
  }
  return false;
}

std::vector<Node> bindings_in(Node node) {
  std::vector<Node> found;
  add_bindings(node, found);
  return found;
}

std::vector<Node> targets_in(Node target) {
  std::vector<Node> found;
  add_targets(target, found);
  return found;
}

bool is_computing_module(std::string_view name) {
  return is_among(name, {"abc",         "array",       "ast",
                         "base64",      "binascii",    "bisect",
                         "builtins",    "calendar",    "cmath",
                         "codecs",      "collections", "colorsys",
                         "contextlib",  "copy",        "csv",
                         "dataclasses", "datetime",    "decimal",
                         "difflib",     "enum",        "fnmatch",
                         "fractions",   "functools",   "hashlib",
                         "heapq",       "hmac",        "html",
                         "io",          "ipaddress",   "itertools",
                         "json",        "math",        "numbers",
                         "operator",    "pathlib",     "pickle",
                         "posixpath",   "pprint",      "random",
                         "re",          "secrets",     "shlex",
                         "statistics",  "string",      "struct",
                         "sys",         "textwrap",    "time",
                         "types",       "typing",      "typing_extensions",
                         "unicodedata", "uuid",        "zlib",
                         "zoneinfo"});
}

}  // namespace understudy::python
