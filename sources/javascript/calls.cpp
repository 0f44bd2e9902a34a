// JavaScript's calls: of helpers, of functions within functions, of built-ins, and of the unknown.
#include <algorithm>
#include <cmath>

#include "sources/javascript/collections.hpp"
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
    if (each.is("this") || each.kind().find("identifier") != std::string::npos)
      made.names[each.text()] = b_.find(each.text());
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
      if (!closure.node.is("arrow_function")) b_.unbind("this");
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
  if (!outer || outer->kind != Outer::Kind::Function || outer->node.has_token("async")) unsupported(node);
  return [this, callee = definition_of(node, outer->node)](Arguments given) {
    given.resize(std::min(given.size(), parameters_of(callee.node).size()));
    return b_.call(callee, given);
  };
}

Expr Reader::event(Node node, Callee callee, Node result_type) {
  const Arguments given = arguments(node);
  const bool is_used = !node.parent().is("expression_statement") && !callee.target.empty();
  const Type unknown = b_.sources().is_for_contracts ? opaque_type() : one_of({opaque_type(), null_type(), kUndefined});
  const Type result = !is_used ? kUndefined : result_type ? annotated_type(b_.sources(), result_type) : unknown;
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
  if (outer && outer->kind == Outer::Kind::Signature && b_.sources().is_for_contracts) {
    return b_.call(definition_of(callee, outer->node), arguments(node));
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
  const auto is_spread = [](Node each) { return each.is("spread_element"); };
  if (is_among(name, {"Math.min", "Math.max"}) && std::ranges::any_of(node.field("arguments").children(), is_spread))
    return extreme(node);
  if (name == "Array.from" && node.field("arguments").child(1)) return mapped_array(node);
  if (is_standard(target)) return built_in_call(b_, node, target + "." + operation, arguments(node));
  if (target != "console") return event(node, {target, operation});
  if (!is_among(operation, {"log", "info", "debug", "warn", "error"})) unsupported(node);
  return event(node, {"", "console." + operation});
}

Expr Reader::extreme(Node node) {
  const bool is_least = bare(node.field("function")).text() == "Math.min";
  const Expr all = array(node.field("arguments"));
  b_.assume("An array that is spread into a call is short enough for the stack.");
  const auto number_at = [&](const Expr& item) { return to_number(b_, item); };
  return b_.choose(
      equal(length(all), integer(0)), [&] { return number(is_least ? INFINITY : -INFINITY); },
      [&] {
        return folded(b_, node, all, number_at(make(Op::At, {all, integer(0)})),
                      [&](const Expr& best, const Expr& item, const Expr&) {
                        return (is_least ? float_minimum : float_maximum)(best, number_at(item));
                      });
      });
}

Expr Reader::constructed(Node node) {
  const Node type = node.field("constructor");
  const std::optional<Outer> outer = is_among(type.text(), {"Map", "Set"}) ? outer_of(type) : std::nullopt;
  // A constant of the file is never handed on, so it is no result.
  const Node holder = node.parent().parent().parent();
  const bool is_constant = node.parent().is("variable_declarator") && holder.is("program");
  if (!outer || outer->kind != Outer::Kind::Unbound || !(is_constant || b_.sources().is_for_contracts))
    unsupported(node);
  return new_collection(b_, node, type.text(), arguments(node));
}

Expr Reader::method(Node node) {
  const Node callee = bare(node.field("function")), holder = bare(callee.field("object"));
  const std::string_view name = callee.field("property").text();
  if (holder.is("this")) return own_method(node);
  if (name == "fill" && holder.field(holder.is("new_expression") ? "constructor" : "function").text() == "Array")
    return filled_array(node);
  if (is_changing(name)) return changing_method(node);
  const Expr whole = value(holder);
  skip_if_nullish(callee, whole);
  return b_.split(whole, [&](const Expr& receiver) {
    if (receiver.is(Sort::Null)) return property(b_, receiver, name);
    if (is_collection(receiver) && !is_dictionary(receiver) && name == "forEach") return for_each_entry(node, receiver);
    if (is_collection(receiver)) return collection_method(b_, node, receiver, name, arguments(node));
    if (name == "toSorted") return sorted(node, receiver);
    if (!takes_callback(name)) return method_call(b_, node, receiver, name, arguments(node));
    const Callback each = callback(node.field("arguments").child(0));
    return iterating_call(b_, node, receiver, name, each, arguments(node, 1));
  });
}

Expr Reader::own_method(Node node) {
  const Node callee = bare(node.field("function"));
  const std::vector<Definition> all = methods(root_of(node));
  const auto found = std::ranges::find_if(all, [&](const Definition& each) {
    return class_of(each.node) == class_of(entry_) && each.node.field("name").text() == callee.field("property").text();
  });
  if (found == all.end() || found->node.has_token("async")) unsupported(node);
  b_.assume("No subclass overrides `" + found->name + "`.");
  Arguments given = arguments(node);
  given.insert(given.begin(), value(callee.field("object")));
  return b_.call(*found, given);
}

Expr Reader::for_each_entry(Node node, const Expr& collection) {
  if (node.field("arguments").child(1)) unsupported(node);
  const Callback visit = callback(node.field("arguments").child(0));
  each_item(b_, node, iterated(collection), [&](const Expr& entry, const Expr&, Exits) {
    const bool is_pair = collection.type().name == "Map" && entry.is(Sort::Record);
    visit({is_pair ? field(entry, "1") : entry, is_pair ? field(entry, "0") : entry, collection});
  });
  require_unchanged(b_, node, collection);
  return undefined();
}

// `Array.from(items, change)`, and `Array.from({length}, change)`.
Expr Reader::mapped_array(Node node) {
  const Node given = node.field("arguments");
  const Expr source = value(given.child(0));
  Expr items = iterated(source);
  const Callback change = callback(given.child(1));
  if (given.child(2)) unsupported(node);
  if (items.type().fields == std::vector<std::string>{"length"}) {
    assume_room(b_);
    items = make(Op::Repeat, {undefined(), greater(to_integer(b_, field(items, "length")), integer(0))});
  }
  if (!items.is(Sort::List)) unsupported(node);
  const Expr made = mapped(b_, node, items, [&](const Expr& item, const Expr& at) {
    return change({item, from_integer(at)});
  });
  require_unchanged(b_, node, source);
  return made;
}

// `new Array(count).fill(item)`.
Expr Reader::filled_array(Node node) {
  const Node made = bare(bare(node.field("function")).field("object"));
  const std::optional<Outer> type = outer_of(made.field(made.is("new_expression") ? "constructor" : "function"));
  const Arguments sizes = arguments(made);
  if (!type || type->kind != Outer::Kind::Unbound || sizes.size() != 1 || !sizes[0].is(Sort::Float)) unsupported(node);
  b_.raise_if(!is_whole(sizes[0]) || sizes[0] < number(0), "RangeError", "Invalid array length");
  const Arguments given = arguments(node);
  if (given.size() != 1) unsupported(node);
  assume_room(b_);
  return make(Op::Repeat, {given[0], make(Op::ToInteger, sizes)});
}

}  // namespace understudy::javascript
