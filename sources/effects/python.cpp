// Statements and expressions.
#include "sources/effects/python.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace understudy::effects {
namespace {

// The method that an operator calls on its left operand, less the underscores.
std::string_view method_for(std::string_view sign) {
  static const std::map<std::string_view, std::string_view> names = {
      {"+", "add"}, {"-", "sub"},  {"*", "mul"},    {"/", "truediv"}, {"//", "floordiv"},
      {"%", "mod"}, {"**", "pow"}, {"@", "matmul"}, {"<<", "lshift"}, {">>", "rshift"},
      {"&", "and"}, {"|", "or"},   {"^", "xor"}};
  const auto found = names.find(sign);
  return found == names.end() ? "" : found->second;
}

}  // namespace

void PythonReader::read_module() {
  const Node root = module_.source.root();
  module_.exports = object(root);
  value(root);
  if (!wildcards_.empty()) import_the_rest(root);
  std::set<std::string_view> names;
  for (const auto& [name, variable] : scope_->variables) names.insert(name);
  for (const std::string_view name : names) define(root, module_.exports, name, read(root, name));
  finish();
}

const Op* PythonReader::access(Node node, const Op* stored) {
  const Node index = node.field("subscript");
  const Op* base = value(node.field(index ? "value" : "object"));
  const Op* key = index && !index.is("integer") ? value(index) : nullptr;
  const std::string_view name = index ? index.text() : node.field("attribute").text();
  Op* made = stored ? store(node, base, name, stored, key)
                    : member(node, base, index.is("slice") ? kAny : name, index.is("slice") ? nullptr : key);
  made->indexes = static_cast<bool>(index);
  return index.is("slice") && !stored ? container(node, "any", {made}) : made;
}

void PythonReader::bind(Node target, const Op* given) {
  if (target.is_any({"attribute", "subscript"})) {
    access(target, given);
  } else if (target.is("identifier") && owner_) {
    // Every instance shares it, so it is never fresh.
    const std::string_view hidden = kept(prefix_ + std::string(target.text()));
    declare(target, hidden, given);
    Op* shared = read(target, hidden);
    shared->declares = given->kind == Op::Kind::Object || given->kind == Op::Kind::Call;
    define(target, owner_, *class_names_.insert(target.text()).first, shared, false);
    if (given->kind == Op::Kind::Constant) return;
    call(target, constant(target, Is::Builtin, "<describe>"), nullptr,
         {{owner_, constant(target, Is::Text, target.text()), given}, {"", "", ""}});
  } else if (target.is("identifier")) {
    outer_names_.contains(target.text()) ? assign(target, target.text(), given) : declare(target, target.text(), given);
  } else {
    if (!target.is("as_pattern_target")) implicit(target, "<iterate>", given);
    int index = 0;
    for (const Node part : target.children())
      bind(part, target.is("as_pattern_target") ? given : member(part, given, kept(std::to_string(index++))));
  }
}

Arguments PythonReader::list(Node node) {
  Arguments found;
  for (const Node item : node.is("generator_expression") ? std::vector{node} : node.children()) {
    const bool spread = item.is_any({"list_splat", "dictionary_splat"});
    if (spread)
      found.add(member(item, value(item.child(0)), item.is("list_splat") ? kEach : kAny),
                item.is("list_splat") ? kAny : kDelegate);
    const bool named = item.is("keyword_argument");
    if (!spread) found.add(value(named ? item.field("value") : item), named ? item.field("name").text() : "");
  }
  return found;
}

const Op* PythonReader::invocation(Node node) {
  const Node callee = node.field("function"), owner = callee.field("object");
  const std::string_view written = callee.field("attribute").text();
  const std::string_view name = written == "__init__" ? kConstructor : written;
  if (const Op* field = owner_ ? read_field(node) : nullptr) return field;
  if (is_among(callee.text(), {"namedtuple", "collections.namedtuple"})) return read_named_tuple(node);
  Arguments arguments = list(node.field("arguments"));
  if (callee.text() == "type" && arguments.values.size() == 1) return member(node, arguments.values[0], kClass);
  const auto file = std::ranges::find(arguments.keywords, "file");
  if (callee.text() == "print" && file != arguments.keywords.end()) {
    const Op* text = call(node, constant(node, Is::Builtin, "str"), nullptr, arguments);
    return call_method(node, arguments.values[file - arguments.keywords.begin()], "write", {{text}, {""}});
  }
  Op* made = nullptr;
  if (owner.field("function").text() == "super" || name == kConstructor) {
    const Op* base = instance(node, owner.is("call") ? read(node, "super") : value(owner));
    if (!owner.is("call") && !arguments.keywords.empty()) arguments.keywords[0] = "self";
    made = call_method(node, read(node, "<self>"), name, arguments, base);
  } else {
    made = owner ? call_method(node, value(owner), name, arguments) : call(node, value(callee), nullptr, arguments);
  }
  made->discarded = node.parent().is("expression_statement");
  made->managed = node.parent().is_any({"with_item", "as_pattern"});
  return made;
}

const Op* PythonReader::read_with(Node item) {
  const Node given = item.field("value"), alias = given.field("alias");
  const Op* manager = value(alias ? given.child(0) : given);
  const bool is_async = item.parent().parent().has_token("async");
  const Op* entered = call_method(item, manager, is_async ? "__aenter__" : "__enter__", {});
  call_method(item, manager, is_async ? "__aexit__" : "__exit__", {});
  if (alias) bind(alias, is_async ? emit(Op::Kind::Await, item, "", {entered}) : entered);
  return entered;
}

void PythonReader::run_operator(Node node, std::string_view sign, const Op* left, const Op* right) {
  const std::string_view name = method_for(sign);
  implicit(node, kept(fmt::format("__{}__", name)), left, right);
  implicit(node, kept(fmt::format("__r{}__{}", name, sign == "%" ? " <text>" : "")), right, left);
}

const Op* PythonReader::update(Node node) {
  const Node left = node.field("left");
  const Op *old = value(left), *given = value(node.field("right"));
  std::string_view sign = node.field("operator").text();
  sign.remove_suffix(1);
  if (node.field("right").is_any({"list", "list_comprehension"}))
    return call_method(node, old, "extend", {{given}, {""}});
  run_operator(node, sign, old, given);
  const bool may_grow = left.is("identifier") && is_among(sign, {"+", "|"});
  implicit(node, kept(fmt::format("__i{}__{}", method_for(sign), may_grow ? " $grows" : "")), old, given);
  bind(left, either(node, {old, scalar(node)}));
  return old;
}

void PythonReader::run_protocols(Node node, const std::vector<Node>& children, const std::vector<const Op*>& parts) {
  const std::string_view kind = node.kind();
  if (kind == "binary_operator") return run_operator(node, node.field("operator").text(), parts[0], parts.back());
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool is_tested = children[i].role() == "condition" ||
                           is_among(kind, {"not_operator", "boolean_operator", "if_clause", "assert_statement"}) ||
                           (kind == "conditional_expression" && i == 1);
    if (is_tested) implicit(node, "<truth>", parts[i]);
    if (kind == "interpolation" && i == 0) implicit(node, "<text>", parts[i]);
    if (kind == "unary_operator") implicit(node, "__neg__ __pos__ __invert__", parts[i]);
    if (kind == "set" || (kind == "pair" && i == 0)) implicit(node, "<key>", parts[i]);
    if (kind == "yield" && node.has_token("from")) implicit(node, "<iterate>", parts[i]);
    if (kind != "comparison_operator" || node.has_token("is") || node.has_token("is not")) continue;
    const bool searches = i > 0 && (node.has_token("in") || node.has_token("not in"));
    const bool orders = std::ranges::any_of(node.tokens(), [](Node one) { return one.is_any({"<", "<=", ">", ">="}); });
    implicit(node,
             searches ? "<has>"
             : orders ? "<order>"
                      : "<equal>",
             parts[i], parts[i == 0 ? parts.size() - 1 : i - 1]);
  }
}

void PythonReader::read_try(Node node) {
  Guard guard{.ordinary = "Exception"};
  for (const Node clause : node.children()) {
    if (!clause.is("except_clause")) continue;
    const Node named = clause.child(0).is("as_pattern") ? clause.child(0).child(0) : clause.child(0);
    guard.catches_all |= named.is("block") || is_among(named.text(), {"Exception", "BaseException"});
    if (named.is("block")) guard.ordinary = "";
    if (named.is("block")) continue;
    for (const Node one : named.is("tuple") ? named.children() : std::vector{named})
      guard.classes.push_back(value(one));
  }
  guarded(guard, [&] { value(node.field("body")); });
  for (const Node clause : node.children()) {
    if (clause.role() != "body") value(clause);
  }
}

const Op* PythonReader::statement(Node node) {
  const std::string_view kind = node.kind();
  if (kind == "return_statement") return emit(Op::Kind::Return, node, "", {value(node.child(0))});
  if (kind == "raise_statement")
    return emit(Op::Kind::Throw, node, "", {node.child(0) ? value(node.child(0)) : lost(node)});
  if (kind == "print_statement") return call(node, read(node, "print"), nullptr, list(node));
  if (kind == "exec_statement") return call(node, read(node, "exec"), nullptr, {});
  const Node manager = kind == "with_statement" ? node.child(0).child(0).field("value") : Node();
  if (is_among(manager.field("function").text(), {"suppress", "contextlib.suppress"}) && !node.child(0).child(1)) {
    guarded({.classes = list(manager.field("arguments")).values}, [&] { value(node.field("body")); });
    return scalar(node);
  }
  if (kind == "with_item") return read_with(node);
  if (kind == "assert_statement") emit(Op::Kind::Throw, node, "", {read(node, "AssertionError")});
  if (kind == "function_definition" || kind == "lambda") {
    read_function(node, kind == "lambda" ? nullptr : owner_);
    return last_;
  }
  if (kind == "class_definition") {
    read_class(node);
  } else if (kind == "try_statement") {
    read_try(node);
  } else if (kind == "import_statement" || kind == "import_from_statement") {
    read_import(node);
  } else if (kind == "global_statement" || kind == "nonlocal_statement") {
    for (const Node name : node.children()) outer_names_.insert(name.text());
  } else if (kind == "delete_statement") {
    for (const Node one : node.child(0).is("expression_list") ? node.child(0).children() : node.children())
      bind(one, constant(node, Is::Nothing));
  } else if (kind == "if_statement" &&
             is_among(node.field("condition").text(), {"__name__ == '__main__'", "__name__ == \"__main__\""})) {
    for (const Node branch : node.children()) {
      if (branch.role() == "alternative") value(branch);
    }
  } else if (kind != "decorator") {
    return nullptr;
  }
  return scalar(node);
}

const Op* PythonReader::value(Node node) {
  const std::string_view kind = node.kind();
  const Node left = node.field("left"), right = node.field("right");
  if (!node || kind == "none") return constant(node, Is::Nothing);
  if (kind == "identifier" && owner_ && class_names_.contains(node.text())) return member(node, owner_, node.text());
  if (kind == "identifier") return read(node, node.text());
  if (kind == "attribute" || kind == "subscript") return access(node);
  if (kind == "call") return invocation(node);
  if (const Op* done = statement(node)) return done;
  if (is_among(kind, {"list", "tuple", "expression_list"})) return array(node, list(node));
  if (kind == "await") return emit(Op::Kind::Await, node, "", {value(node.child(0))});
  if (kind == "augmented_assignment") return update(node);
  if (is_among(kind, {"assignment", "named_expression", "as_pattern"})) {
    const bool aliased = kind == "as_pattern";
    const Op* given = value(aliased ? node.child(0) : right ? right : node.field("value"));
    if (aliased && node.parent().is("except_clause")) given = instance(node, given);
    bind(aliased ? node.field("alias") : left ? left : node.field("name"), given);
    return given;
  }
  if (kind == "for_statement" || kind == "for_in_clause") bind(left, member(node, value(right), kEach));
  std::vector<const Op*> parts;
  std::vector<Node> children = node.children();
  // A comprehension's clauses bind what its body reads.
  if (kind.ends_with("comprehension") || kind == "generator_expression")
    std::ranges::rotate(children, children.begin() + 1);
  if (kind.starts_with("for_")) std::erase_if(children, [&](Node child) { return child == left || child == right; });
  for (const Node child : children) parts.push_back(value(child));
  run_protocols(node, children, parts);
  if (kind == "string" || kind == "concatenated_string") return text(node);
  if (kind == "dictionary" || kind == "set") return container(node, kind == "set" ? "Set" : "Dict", parts);
  if (parts.empty()) return scalar(node);
  if (kind == "pair" || kind == "parenthesized_expression") return parts.back();
  if (kind == "dictionary_splat") return member(node, parts[0], kAny);
  if (kind == "boolean_operator" || kind == "conditional_expression") return either(node, {parts[0], parts.back()});
  if (kind.ends_with("comprehension") || kind == "generator_expression")
    return container(node,
                     kind.starts_with("dict")  ? "Dict"
                     : kind.starts_with("set") ? "Set"
                                               : "Array",
                     {parts.back()});
  if (kind == "yield") emit(Op::Kind::Return, node.child(0), "", {container(node, "Array", parts)});
  if (kind != "binary_operator") return scalar(node);
  return container(node, "any", {member(node, either(node, parts), kAny)});
}

void read_python(Module& module, const Table& table, const Tsconfig& config) {
  PythonReader(module, table, config).read_module();
}

}  // namespace understudy::effects
