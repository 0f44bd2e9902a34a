// Calls to the file's own functions, to unknown ones, and to those of the library that take strings.
#include <algorithm>

#include "sources/c/arithmetic.hpp"
#include "sources/c/translator.hpp"

namespace understudy::c_source {

Operand Translator::call(Node node) {
  const Node name = unbracketed(node.field("function"));
  const Declaration seen = unit_.find(name);
  if (!name.is("identifier") || (seen.name && !seen.signature())) unsupported(node);
  if (const Declaration callee = unit_.function(name.text()); callee.name) {
    if (!seen.name || unit_.parameters(seen).size() != unit_.parameters(callee).size()) {
      unsupported(node, "a call without a prototype");
    }
    return operand_of(own_call(node, callee));
  }
  if (is_among(name.text(), {"strlen", "strcmp", "strncmp"})) return {string_function(node, name.text())};
  if (is_among(name.text(), {"__assert_fail", "abort", "exit"})) unsupported(node, "ending the program");
  if (name.text() == "frexp") {
    const Expr number = converted(builder_, value(node.field("arguments").child(0)), float_type());
    const Pointer exponent = pointer(node.field("arguments").child(1));
    store(builder_, item_at(exponent), apply("libm.frexp_exponent", int_type(32), {number}));
    return {apply("libm.frexp", float_type(), {number})};
  }
  if (seen.name && !is_numeric_function(name.text())) return {unknown_call(node, seen)};
  std::vector<Expr> arguments;
  for (const Node argument : node.field("arguments").children()) arguments.push_back(value(argument));
  const Expr result = numeric_function(builder_, node, name.text(), arguments);
  if (!bool(result)) unsupported(node, "the call to `" + std::string(name.text()) + "`");
  return {result};
}

Expr Translator::own_call(Node node, const Declaration& callee) {
  const std::vector<Declaration> parameters = unit_.parameters(callee);
  const std::vector<Node> given = node.field("arguments").children();
  if (given.size() != parameters.size()) unsupported(node);
  std::vector<Expr> arguments(given.size());
  std::map<size_t, Pointer> pointers;
  for (size_t at = 0; at < given.size(); ++at) {
    const Declared type = unit_.type_of(parameters[at]);
    const Operand argument = operand(given[at]);
    if (!type.is(Declared::Form::Pointer)) {
      arguments[at] = converted(builder_, value_of(argument), type.type());
    } else if (argument.value && argument.value.is(Sort::Null)) {
      const Type array = type.is_text() ? type.type() : nullable(list_type(type.parts[0].type()));
      pointers[at] = {{builder_.hidden("", node, array)}};
      builder_.assign(pointers[at].array.variable, null());
    } else {
      if (argument.value) unsupported(given[at]);
      pointers[at] = viewed_as(argument.pointer, type);
    }
  }
  const bool has_offsets = std::ranges::any_of(pointers, [](const auto& each) { return bool(each.second.offset); });
  for (const auto& [at, pointer] : pointers) {
    for (const auto& [other_at, other] : pointers) {
      if (other_at != at && other.array.variable == pointer.array.variable && !other.array.path.empty()) {
        unsupported(node, "passing two pointers into one object");
      }
    }
    arguments[at] = load(builder_, pointer.array);
    if (has_offsets) arguments.push_back(wrap(pointer.offset ? pointer.offset : integer(0), int_type()));
  }
  const Type result = unit_.type_of(callee).type();
  return copied(typed(builder_.call(definition_of(callee), arguments), result));
}

Expr Translator::unknown_call(Node node, const Declaration& callee) {
  const std::vector<Declaration> parameters = unit_.parameters(callee);
  const std::vector<Node> given = node.field("arguments").children();
  const Declared result = unit_.type_of(callee);
  if (given.size() != parameters.size()) unsupported(node, "a call without a prototype");
  if (!result.is(Declared::Form::Void) && !result.is(Declared::Form::Scalar))
    unsupported(node, "an unknown call that gives no number");
  std::vector<Expr> arguments;
  for (size_t at = 0; at < given.size(); ++at) {
    const Declared type = unit_.type_of(parameters[at]);
    const bool is_read = type.is_text() && parameters[at].says("const");
    if (!is_read && !type.is(Declared::Form::Scalar)) unsupported(given[at], "passing an object to an unknown call");
    arguments.push_back(converted(builder_, value(given[at]), type.type()));
  }
  return builder_.event({"extern", std::string(callee.name.text())}, arguments, result.type());
}

Expr Translator::string_function(Node node, std::string_view name) {
  const std::vector<Node> given = node.field("arguments").children();
  if (given.size() != (name == "strlen" ? 1 : name == "strcmp" ? 2 : 3)) unsupported(node);
  const Type size_type = int_type(8 * sizeof(size_t), false);
  Expr a = rest_of(pointer(given[0]));
  if (name == "strlen") return wrap(length(a), size_type);
  if (!is_only_tested(node, true)) unsupported(node, "more than the sign of what `" + std::string(name) + "` gives");
  Expr b = rest_of(pointer(given[1]));
  if (name == "strncmp") {
    const Expr count = converted(builder_, value(given[2]), size_type);
    for (Expr* text : {&a, &b}) *text = make(Op::Slice, {*text, integer(0), lesser(length(*text), count)});
  }
  if (is_only_tested(node, false)) return !equal(a, b);
  return pick(equal(a, b), int32(0), pick(a < b, int32(-1), int32(1)));
}

void Translator::print(Node node, std::string_view name) {
  std::vector<Expr> arguments;
  std::string operation(name);
  for (const Node argument : node.field("arguments").children()) {
    if (is_among(argument.text(), {"stdout", "stderr"}) && !unit_.find(argument).name) {
      operation += " to " + std::string(argument.text());
      continue;
    }
    const Operand given = operand(argument);
    arguments.push_back(given.value ? unary(builder_, "+", given.value) : rest_of(given.pointer));
    // What is printed depends on a number's type too.
    if (given.value) arguments.push_back(builder_.text(describe(arguments.back().type())));
  }
  if (name.ends_with("printf")) {
    const Node format = node.field("arguments").child(name == "fprintf");
    const std::optional<std::string> text = plain_text_of(unbracketed(format));
    if (!text) unsupported(format, "a format that is no literal");
    for (size_t at = text->find('%'); at != std::string::npos; at = text->find('%', at + 1)) {
      at = text->find_first_not_of("0123456789.+-# *hlzjt", at + 1);
      if (at == std::string::npos || std::string_view("diuxXocsfFeEgG%").find((*text)[at]) == std::string::npos) {
        unsupported(format);
      }
    }
  }
  builder_.event({"", operation}, arguments, null_type());
}

}  // namespace understudy::c_source
