// Java's method calls: which method is meant, and the JDK's methods on objects.
#include <algorithm>

#include "sources/java/arithmetic.hpp"
#include "sources/java/strings.hpp"
#include "sources/java/translator.hpp"
#include "sources/java/unknown_calls.hpp"
#include "sources/scripting/values.hpp"

namespace understudy::java {
namespace {

// A List and an array are one type here, so neither is surely what a parameter asks for, unless it holds primitives.
bool is_exactly(const Type& from, const Type& to) {
  const Type plain = present(from);
  return widens(from, to) && join(plain, {}) == join(present(to), {}) &&
         (!plain.is(Sort::List) || is_primitive(plain.item()));
}

bool has_varargs(Node method) { return method.field("parameters").has_token("spread_parameter"); }

}  // namespace

Expr Translator::invocation(Node node) {
  const Node object = node.field("object");
  if (node.has_token("super")) unsupported(node);
  if (!object || (object.is("this") && !self_)) return unqualified_call(node);
  Expr result = stream_result(node);
  if (!bool(result)) result = print(node);
  if (result) return result;
  if (const std::string missing = missing_class(classes_, node); !missing.empty()) {
    const std::string_view word = missing_result(classes_, node);
    const std::optional<Type> type = word == "String" ? nullable(text_type()) : primitive_named(word);
    if (!type) unsupported(node, "the result of `" + std::string(name_of(node)) + "`, whose type is not known");
    result = builder_.event({missing.substr(missing.rfind('.') + 1), std::string(name_of(node))},
                            arguments_of(node, false), *type);
  } else if (names_value(object)) {
    result = object_call(node);
  } else if (const Node owner = classes_.find(object.text(), node)) {
    result = own_call(node, methods_of(owner, name_of(node)), {});
  } else {
    result = library_call(node, classes_.library_name(object.text(), node));
  }
  if (!bool(result)) unsupported(node, "the call to `" + std::string(name_of(node)) + "`");
  return result;
}

Expr Translator::unqualified_call(Node node) {
  for (Node owner = enclosing_class(node); owner; owner = enclosing_class(owner)) {
    const std::vector<Node> methods = methods_of(owner, name_of(node));
    if (!methods.empty()) return own_call(node, methods, {});
    const Node component = owner.is("record_declaration") ? field_of(owner, name_of(node)) : Node();
    if (component.is("formal_parameter") && self_ && owner == enclosing_class(method_)) {
      return field_in(builder_.read(*self_), component);
    }
    if (inherits(owner) || owner.is("enum_declaration")) unsupported(node, "a method that may be inherited");
  }
  const std::vector<std::string_view> imported = classes_.static_imports(name_of(node), node);
  if (imported.size() == 1) {
    if (const Node owner = classes_.find(imported[0], node))
      return own_call(node, methods_of(owner, name_of(node)), {});
    if (Expr result = library_call(node, classes_.library_name(imported[0], node))) return result;
  }
  unsupported(node, "the call to `" + std::string(name_of(node)) + "`");
}

Translator::Arguments Translator::arguments_of(Node node, bool unbox) {
  Arguments all;
  for (const Node each : node.field("arguments").children()) {
    const Expr given = value(each);
    all.push_back(unbox ? unboxed(builder_, given) : given);
  }
  return all;
}

// As the compiler chooses where no boxing is needed. Only an exact match can be trusted among methods that are not all
// known, or not all visible.
Node Translator::overload(Node node, const std::vector<Node>& candidates, const Arguments& arguments) {
  std::vector<Type> given;
  for (const Expr& each : arguments) given.push_back(each.type());
  bool all_known = !inherits(enclosing_class(candidates[0]));
  std::vector<std::pair<Node, std::vector<Type>>> applicable;
  for (const Node method : candidates) {
    const bool is_here = root_of(method) == root_of(node);
    if (has_modifier(method, "private") && !is_here) continue;
    all_known &= is_here || has_modifier(method, "public");
    std::vector<Type> types;
    try {
      for (const Node parameter : parameters_of(method)) types.push_back(classes_.declared_type(parameter));
    } catch (const Unsupported&) {
      all_known = false;
      continue;
    }
    if (std::ranges::equal(given, types, is_exactly)) return method;
    if (std::ranges::equal(given, types, widens)) applicable.emplace_back(method, types);
  }
  const auto is_best = [&](const auto& one) {
    return std::ranges::all_of(applicable,
                               [&](const auto& other) { return std::ranges::equal(one.second, other.second, widens); });
  };
  if (!all_known || std::ranges::count_if(applicable, is_best) != 1)
    unsupported(node, "choosing among these overloads");
  return std::ranges::find_if(applicable, is_best)->first;
}

Expr Translator::own_call(Node node, const std::vector<Node>& candidates, const Expr& object) {
  const std::vector<Node> given = node.field("arguments").children();
  std::vector<Node> fitting = candidates;
  std::erase_if(fitting,
                [&](Node method) { return parameters_of(method).size() != given.size() && !has_varargs(method); });
  if (fitting.empty()) unsupported(node);
  Node method = fitting[0];
  Arguments arguments;
  if (fitting.size() == 1 && (given.empty() || !inherits(enclosing_class(method)))) {
    if (has_varargs(method)) unsupported(node, "a call with a variable number of arguments");
    const std::vector<Node> parameters = parameters_of(method);
    for (const Node each : given)
      arguments.push_back(value_as(each, classes_.declared_type(parameters[arguments.size()])));
  } else {
    arguments = arguments_of(node, false);
    method = overload(node, fitting, arguments);
  }
  const bool needs_object = method.is("method_declaration") && !is_static(method);
  if (object && !needs_object) unsupported(node, "calling a static method through an object");
  if (object) return call_with(method, arguments, dereferenced(builder_, object));
  if (needs_object && enclosing_class(method) != enclosing_class(method_)) unsupported(node);
  return call_with(method, arguments, needs_object && self_ ? builder_.read(*self_) : Expr());
}

Expr Translator::call_with(Node method, Arguments arguments, const Expr& object) {
  // It might read a field that is not yet set.
  if (!initialising_.empty()) unsupported(initialising_.back(), "a constant that the program's own code computes");
  const std::vector<Node> parameters = parameters_of(method);
  for (size_t at = 0; at < parameters.size(); ++at) {
    arguments[at] = converted(builder_, arguments[at], classes_.declared_type(parameters[at]));
  }
  if (is_static(method) && is_unknown(method, method_)) {
    const Type answer = classes_.declared_type(method);
    if (is_reference(answer)) unsupported(method, "an unknown call that gives an object");
    return builder_.event({std::string(name_of(enclosing_class(method))), std::string(name_of(method))}, arguments,
                          answer);
  }
  if (object) arguments.push_back(object);
  const Type result = method.is("method_declaration") ? classes_.declared_type(method)
                                                      : classes_.instance_type(enclosing_class(method));
  return typed(builder_.call(definition_of(method), arguments), result);
}

Expr Translator::library_call(Node node, std::string_view owner) {
  const std::string_view name = name_of(node);
  const bool is_numeric = is_among(owner, {"Math", "StrictMath"}) || boxed_by(owner);
  if (!is_numeric && !is_among(owner, {"String", "Objects", "List"})) return {};
  Arguments given = arguments_of(node, is_numeric);
  const size_t count = given.size();
  if (owner == "String" && name == "format" && count > 0) {
    builder_.assume("The locale's digits are 0 to 9.");
    const auto shown = [&](char letter, const Expr& value, int64_t) {
      if (letter == 'f' || (letter == 'd' && (!value.is(Sort::Int) || value.type() == char_type()))) unsupported(node);
      return as_text(builder_, classes_, value);
    };
    return scripting::percent_formatted(builder_, given[0], {given.begin() + 1, given.end()}, shown);
  }
  if (count == 1 && name == (owner == "String" ? "valueOf" : "toString") && !given[0].is(Sort::Null)) {
    const std::optional<Type> type = boxed_by(owner);
    if (type && !widens(given[0].type(), *type)) return {};
    return as_text(builder_, classes_, type ? converted(builder_, given[0], *type) : given[0]);
  }
  if (is_numeric) return numeric_method(builder_, owner, name, given);
  for (Expr& each : given) each = is_primitive(each.type()) ? typed(each, nullable(each.type())) : each;
  if (owner == "List" && name == "of" && count > 0 && !present(given[0].type()).is(Sort::List)) {
    const Type type = nullable(present(given[0].type()));
    for (Expr& each : given) {
      if (nullable(present(each.type())) != type) return {};
      each = typed(dereferenced(builder_, each), type);
    }
    return make(Op::MakeList, given);
  }
  if (owner != "Objects" || count == 0) return {};
  if (name == "equals") return equals(given[0], given.at(1));
  if (name == "isNull" || name == "nonNull") return equal(is_null(given[0]), truth(name == "isNull"));
  if (name != "requireNonNull" || (count == 2 && given[1].type() != text_type())) return {};
  builder_.when(is_null(given[0]), [&] {
    builder_.raise(builder_.text("NullPointerException"), count == 2 ? given[1] : builder_.text(""));
  });
  return given[0];
}

Expr Translator::object_call(Node node) {
  const std::string_view name = name_of(node);
  const std::optional<Var> buffer = buffer_in(node.field("object"));
  const Expr object = buffer ? builder_.read(*buffer) : value(node.field("object"));
  const Type type = present(object.type());
  const Node owner = classes_.class_of(type);
  const bool has_arguments = bool(node.field("arguments").child(0));
  const auto fits_call = [&](Node method) { return has_arguments || parameters_of(method).empty(); };
  if (std::ranges::any_of(methods_of(owner, name), fits_call)) {
    if (name == "equals") unsupported(node);
    return own_call(node, methods_of(owner, name), object);
  }
  const Arguments given = arguments_of(node, false);
  const Expr plain = dereferenced(builder_, object);
  if (owner.is("record_declaration") && !has_arguments && type.field(name)) return field(plain, name);
  if (name == "equals" && given.size() == 1) return equals(plain, given[0]);
  if (is_text(type)) return string_method(builder_, plain, name, given);
  if (type.is(Sort::List)) return list_method(node, plain, given);
  if (has_arguments) return {};
  if (type == buffer_type()) {
    return is_among(name, {"toString", "length", "isEmpty"}) ? string_method(builder_, field(plain, "text"), name, {})
                                                             : Expr();
  }
  if (type == exception_type() && name == "getMessage") {
    builder_.unsupported_if(equal(field(plain, "message"), builder_.text("")), "a message that may be null");
    return field(plain, "message");
  }
  if (name == "toString" || (is_enum(type) && name == "name")) return as_text(builder_, classes_, plain);
  if (is_enum(type) && name == "ordinal") {
    Expr ordinal = int32(0);
    int position = 0;
    for (const Node each : members_of(owner, "enum_constant")) {
      ordinal = pick(equal(plain, constant(type, name_of(each))), int32(position++), ordinal);
    }
    return ordinal;
  }
  const std::optional<Type> opened = primitive_named(name.substr(0, name.rfind("Value")));
  return is_primitive(type) && opened ? converted(builder_, plain, *opened) : Expr();
}

// Nothing if it does not print.
Expr Translator::print(Node node) {
  const Node stream = node.field("object");
  if (!is_among(stream.text(), {"System.out", "System.err"}) || names_value(stream.field("object")) ||
      classes_.library_name("System", node).empty()) {
    return {};
  }
  const std::string_view name = name_of(node);
  const Arguments given = arguments_of(node, false);
  if (name != "print" && name != "println") unsupported(node);
  const Expr end = builder_.text(name == "println" ? "\n" : "");
  const Callee callee{"", std::string(stream.text()) + ".print"};
  if (!given.empty() && given[0].is(Sort::Float)) {
    return builder_.event(callee, {given[0], builder_.text(describe(given[0].type())), end}, null_type());
  }
  return builder_.event(callee, {given.empty() ? end : make(Op::Concat, {as_text(builder_, classes_, given[0]), end})},
                        null_type());
}

}  // namespace understudy::java
