#include "sources/ruby/index.hpp"

#include "sources/lexicon.hpp"

namespace understudy::ruby {
namespace {

using Is = Declared::Is;

bool is_core(std::string_view name) {
  if (name.starts_with("::")) name.remove_prefix(2);
  return is_among(name,
                  {"Object",    "BasicObject",   "Kernel",       "Module",       "Class",    "Numeric",   "Integer",
                   "Float",     "String",        "Symbol",       "Array",        "Hash",     "Range",     "Struct",
                   "Math",      "Comparable",    "Enumerable",   "Enumerator",   "NilClass", "TrueClass", "FalseClass",
                   "Exception", "StandardError", "RuntimeError", "ArgumentError"});
}

// Those that numbers and strings have from Object, where a top-level def puts its own.
bool is_universal(std::string_view name) {
  return is_among(name, {"!", "!=", "==", "===", "nil?", "is_a?", "kind_of?", "dup", "freeze", "to_ary", "to_str",
                         "coerce", "method_missing"});
}

}  // namespace

Index::Index(Node root) {
  Context top{.functions = true};
  visit(root, top);
  if (root.has_error()) disturbance = root;
}

void Index::enter(Node node, const Context& outer) {
  Context inner{outer.owner, outer.is_certain, true};
  if (!node.is("singleton_class")) {
    const std::string name(node.field("name").text());
    if (name.starts_with("::") || (outer.owner.empty() && is_core(name))) disturbance = node;
    const std::string path = Declared{Is::Namespace, outer.owner, name}.path();
    const size_t last = path.rfind("::");
    declared.push_back({Is::Namespace, last == std::string::npos ? "" : path.substr(0, last),
                        path.substr(last == std::string::npos ? 0 : last + 2), node, outer.is_certain});
    inner = {path, outer.is_certain};
    if (node.field("superclass")) inheriting.insert(path);
    for (const Node statement : node.field("body").children()) {
      inner.functions |= statement.field("method").text() == "extend" && statement.field("arguments").text() == "self";
    }
  } else if (!node.field("value").is("self")) {
    disturbance = node;
  }
  visit(node.field("body"), inner);
}

void Index::visit_call(Node node, Context& context) {
  const std::string_view name = node.field("method").text();
  const Node receiver = node.field("receiver"), first = node.field("arguments").child(0);
  const bool reflective = name.ends_with("_eval") || name.ends_with("_exec") ||
                          is_among(name, {"const_set", "remove_const", "define_method", "define_singleton_method",
                                          "alias_method", "remove_method", "undef_method"});
  const bool mixes = is_among(name, {"include", "extend", "prepend"});
  if (is_among(name, {"using", "refine", "eval"}) || (receiver && !receiver.is("self") && reflective) ||
      (receiver.is_any({"constant", "scope_resolution"}) && (mixes || is_among(name, {"send", "singleton_class"}))) ||
      (receiver.text() == "singleton_class" && mixes) || (name == "require" && text_of(first) == "mathn")) {
    disturbance = node;
  }
  if (receiver && !receiver.is("self")) return;
  if (is_among(name, {"require", "require_relative", "load"})) requirements.push_back(node);
  if (mixes && !first.is("self")) inheriting.insert(context.owner);
  if (name == "prepend" && context.functions) disturbance = node;
  for (const Node argument : node.field("arguments").children()) {
    if (reflective || (name.starts_with("attr") && context.functions)) {
      const std::string changed = text_of(argument).value_or("*");
      declared.push_back(
          {name.find("const") == name.npos ? Is::Function : Is::Constant, context.owner, changed, node, false});
      if (reflective) break;
    }
    if (name != "module_function" || context.functions) continue;
    for (Declared& each : declared) {
      if (each.is == Is::Method && each.owner == context.owner && each.name == text_of(argument))
        each.is = Is::Function;
    }
  }
}

void Index::visit(Node node, Context& context) {
  if (node.is_any({"class", "module", "singleton_class"})) return enter(node, context);
  if (node.is("constant")) constant_uses[node.text()].push_back(node);
  if (node.is("identifier") && node.text() == "module_function" && node.role().empty()) context.functions = true;
  if (is_call(node)) visit_call(node, context);
  const std::string name(node.field("name").text());
  const Node wrapper = node.parent().is("argument_list") ? node.parent().parent().field("method") : Node();
  if (node.is_any({"method", "singleton_method"})) {
    const bool function = node.is("singleton_method") || context.functions || wrapper.text() == "module_function";
    declared.push_back({function ? Is::Function : Is::Method, context.owner, name, node, context.is_certain});
    if ((node.is("singleton_method") && !node.field("object").is("self")) ||
        (context.owner.empty() && is_universal(name))) {
      disturbance = node;
    }
  }
  if (node.is_any({"alias", "undef"})) {
    const Node changed = node.child(0);
    declared.push_back(
        {Is::Function, context.owner, text_of(changed).value_or(std::string(changed.text())), node, false});
  }
  if (node.is_any({"constant", "scope_resolution"}) &&
      (node.parent().is("left_assignment_list") || (node.role() == "left" && !node.parent().is("binary")))) {
    const bool plain = node.is("constant") && node.parent().is("assignment") && context.is_certain;
    if (node.is("scope_resolution")) disturbance = node.parent();
    declared.push_back(
        {Is::Constant, context.owner, std::string(node.text()), plain ? node.parent().field("right") : node, plain});
  }
  const bool modifies =
      is_among(node.field("method").text(), {"private", "public", "module_function", "private_class_method"});
  const bool always = node.is_any({"program", "body_statement", "argument_list", "assignment"}) || modifies;
  Context inner{context.owner, false, context.functions};
  for (const Node child : node.children()) visit(child, always ? context : inner);
}

}  // namespace understudy::ruby
