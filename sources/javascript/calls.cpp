// JavaScript's calls: of helpers, of functions within functions, of built-ins, and of the unknown.
#include <algorithm>

#include "sources/javascript/reader.hpp"

namespace understudy::javascript {

using namespace ir;

namespace {

// Globals whose calls are no events: they are translated, or else unsupported.
bool is_standard(std::string_view name) {
  const bool is_class = name.front() >= 'A' && name.front() <= 'Z';
  return is_class || name.starts_with("decodeURI") || name.starts_with("encodeURI") || name.starts_with("parse") ||
         is_among(name,
                  {"isNaN",      "isFinite",    "eval",         "require",        "process",         "globalThis",
                   "global",     "arguments",   "module",       "exports",        "crypto",          "performance",
                   "setTimeout", "setInterval", "setImmediate", "queueMicrotask", "structuredClone", "escape",
                   "unescape",   "atob",        "btoa"});
}

Definition definition_of(Node callee, Node function) { return {std::string(callee.text()), function}; }

}  // namespace

Arguments Reader::arguments(Node call, size_t first) {
  const Node list = call.field("arguments");
  if (list && !list.is("arguments")) unsupported(call);
  Arguments found;
  for (size_t at = first; list.child(at); ++at) found.push_back(value(list.child(at)));
  return found;
}

Reader::Closure Reader::closure(Node node) {
  Closure made{node};
  for (Node each : node.descendants()) {
    if (each.kind().find("identifier") != std::string::npos) made.names[each.text()] = b_.find(each.text());
  }
  for (Node parameter : parameters_of(node)) {
    for (Node each : bound_names(parameter)) made.names.erase(each.text());
  }
  return made;
}

Expr Reader::run(const Closure& closure, const Arguments& given) {
  if (std::ranges::count(running_, closure.node) || closure.node == entry_) {
    unsupported(closure.node, "a function within a function that calls itself");
  }
  running_.push_back(closure.node);
  Expr result = b_.inlined([&](const Give& give) {
    b_.scoped([&] {
      for (const auto& [name, variable] : closure.names) variable ? b_.bind(name, *variable) : b_.unbind(name);
      std::vector<Var> variables;
      for (Node parameter : parameters_of(closure.node)) {
        if (variables.size() == given.size()) break;
        variables.push_back(b_.hidden("argument", parameter));
        b_.assign(variables.back(), given[variables.size() - 1]);
      }
      body(closure.node, variables, give);
    });
  });
  running_.pop_back();
  return result;
}

Callback Reader::callback(Node node) {
  node = bare(node);
  if (is_function(node)) return [this, made = closure(node)](const Arguments& given) { return run(made, given); };
  if (const auto found = closures_.find(b_.find(node.text()).value_or(-1)); found != closures_.end()) {
    return [this, made = found->second](const Arguments& given) { return run(made, given); };
  }
  const std::optional<Outer> outer = outer_of(node);
  if (!outer || outer->kind != Outer::Kind::Function) unsupported(node);
  return [this, callee = definition_of(node, outer->node)](Arguments given) {
    given.resize(std::min(given.size(), parameters_of(callee.node).size()));
    return b_.call(callee, given);
  };
}

Expr Reader::event(Node node, Callee callee, Node result_type) {
  const Arguments given = arguments(node);
  const bool is_used = !node.parent().is("expression_statement") && !callee.target.empty();
  const Type result = !is_used ? kUndefined : result_type ? annotated_type(b_.sources(), result_type) : opaque_type();
  return b_.event(std::move(callee), given, result);
}

Expr Reader::call(Node node) {
  const Node callee = bare(node.field("function")), holder = bare(callee.field("object"));
  const std::string name(callee.text());
  if (node.has_token("optional_chain") || node.has_token("?.")) unsupported(node);
  const std::optional<Outer> outer = outer_of(callee);
  if (outer && outer->kind == Outer::Kind::Foreign && !outer->member.empty()) {
    return event(node, {outer->module, outer->member});
  }
  if (outer && (outer->kind == Outer::Kind::Unbound || outer->kind == Outer::Kind::Signature)) {
    if (is_standard(name)) return built_in_call(b_, node, name, arguments(node));
    return event(node, {"globalThis", name}, outer->node.field("return_type"));
  }
  if (outer || !callee.is("member_expression")) {
    const Callback called = callback(callee);
    return called(arguments(node));
  }
  const std::optional<Outer> global = outer_of(holder);
  if (!global || global->kind != Outer::Kind::Unbound) return method(node);
  const std::string target(holder.text()), operation(callee.field("property").text());
  if (is_standard(target)) return built_in_call(b_, node, target + "." + operation, arguments(node));
  if (target != "console") return event(node, {target, operation});
  if (!is_among(operation, {"log", "info", "debug", "warn", "error"})) unsupported(node);
  return event(node, {"", "console." + operation});
}

Expr Reader::method(Node node) {
  const Node callee = bare(node.field("function"));
  const std::string_view name = callee.field("property").text();
  if (name == "push" || name == "pop") return changing_method(node);
  return b_.split(value(callee.field("object")), [&](const Expr& receiver) {
    if (receiver.is(Sort::Null)) {
      if (!callee.has_token("optional_chain")) unsupported(node, "calling a method of " + describe(receiver.type()));
      return undefined();
    }
    if (!takes_callback(name)) return method_call(b_, node, receiver, name, arguments(node));
    const Callback each = callback(node.field("arguments").child(0));
    return iterating_call(b_, node, receiver, name, each, arguments(node, 1));
  });
}

Expr Reader::changing_method(Node node) {
  const Node callee = bare(node.field("function"));
  const Var variable = local(bare(callee.field("object")));
  const int assignments = b_.assignments_to(variable);
  const Arguments given = arguments(node);
  Expr list = b_.read(variable);
  if (!list.is(Sort::List) || b_.assignments_to(variable) != assignments) unsupported(node);
  if (callee.field("property").text() == "push") {
    for (const Expr& item : given) list = appended(list, item);
    const Expr size = from_integer(length(list));
    b_.change(variable, list);
    return size;
  }
  const Expr last = element(b_, list, from_integer(length(list) - integer(1)));
  b_.change(variable, clamped_slice(list, {}, integer(-1)));
  return last;
}

}  // namespace understudy::javascript
