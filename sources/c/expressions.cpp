// C's expressions.
#include "sources/c/arithmetic.hpp"
#include "sources/c/translator.hpp"

namespace understudy::c_source {
namespace {

Expr literal(Builder& builder, Node node) {
  if (node.is("number_literal")) {
    // The grammar makes a sign part of the number.
    const Expr size = number_literal(node);
    if (!node.text().starts_with('-')) return size;
    return size.type() == int_type(32) ? int32(-size->value.integer()) : unary(builder, "-", size);
  }
  const std::optional<std::string> text = plain_text_of(node);
  if (text && node.is("char_literal") && text->size() == 1) return int32(text->front());
  if (!text || node.is("char_literal") || text->find('\0') != std::string::npos) unsupported(node);
  return constant(string_type(Units::Bytes), Value::from_bytes(*text));
}

}  // namespace

Operand Translator::operand(Node node) {
  const std::string_view op = node.field("operator").text();
  if (node.is_any({"parenthesized_expression", "extension_expression"})) return operand(node.child(0));
  if (node.is_any({"identifier", "true", "false"})) return named(node);
  if (node.is_any({"number_literal", "char_literal", "string_literal", "concatenated_string"})) {
    return operand_of(literal(builder_, node));
  }
  if (node.is("binary_expression")) {
    if (op == "&&" || op == "||") return {short_circuit(node, [&](Node side) { return test(side); })};
    const Operand left = operand(node.field("left"));
    return operation(op, left, operand(node.field("right")));
  }
  if (node.is("unary_expression")) {
    return {op == "!" ? !test(node.field("argument")) : unary(builder_, op, value(node.field("argument")))};
  }
  if (node.is("pointer_expression") && op == "&") return address_of(node.field("argument"));
  if (node.is_any({"pointer_expression", "subscript_expression"})) return pointed_to(target(node));
  if (node.is("field_expression")) return object_at(location(node));
  if (node.is_any({"assignment_expression", "update_expression"})) return assignment(node);
  if (node.is("conditional_expression") && node.field("consequence")) return conditional(node);
  if (node.is("cast_expression")) return cast(node);
  if (node.is("call_expression")) return call(node);
  if (node.is("sizeof_expression")) return {constant(int_type(8 * sizeof(size_t), false), unit_.constant_of(node))};
  if (node.is("compound_literal_expression")) {
    const Declared type = unit_.type_named(node.field("type"));
    if (!type.is(Declared::Form::Struct)) unsupported(node);
    return {initial(type, node.field("value"))};
  }
  if (!node.is("comma_expression")) unsupported(node);
  discard(node.field("left"));
  return operand(node.field("right"));
}

Operand Translator::operand_of(const Expr& value) {
  return present(value.type()).is(Sort::String) ? Operand{.pointer = text_pointer(value)} : Operand{value};
}

Expr Translator::value(Node node) { return value_of(operand(node)); }

Expr Translator::value_of(const Operand& operand) {
  if (operand.value) return operand.value;
  if (operand.pointer.offset || !is_text(operand.pointer) || operand.pointer.item != char_type()) {
    unsupported({}, "this use of a pointer");
  }
  return load(builder_, operand.pointer.array);
}

Expr Translator::test(Node node) {
  const Operand found = operand(node);
  return found.value ? truth_of(found.value) : !is_null(load(builder_, found.pointer.array));
}

Operand Translator::named(Node name) {
  if (const Node owner = unit_.find(name).owner; owner.is("enumerator")) return {int32(unit_.value_of(owner))};
  const std::optional<Var> found = local(name);
  if (found && pointers_.contains(*found)) return {.pointer = pointer_in(*found)};
  return object_at(variable(name));
}

Operand Translator::operation(std::string_view op, const Operand& left, const Operand& right) {
  if (!bool(left.value) || !bool(right.value)) return pointer_operation(op, left, right);
  return {binary(builder_, op, left.value, right.value)};
}

Operand Translator::assignment(Node node) {
  const Node changed = unbracketed(node.child(0));
  const bool is_step = node.is("update_expression"), gives_old = is_step && node.child(0).begin() == node.begin();
  std::string_view op = node.field("operator").text();
  op.remove_suffix(1);
  const auto updated = [&](const Operand& old) {
    const Operand right = is_step ? Operand{int32(1)} : operand(node.field("right"));
    return op.empty() ? right : operation(op, old, right);
  };
  const std::optional<Var> variable = changed.is("identifier") ? local(changed) : std::nullopt;
  if (variable && pointers_.contains(*variable)) {
    const Operand old = op.empty() ? Operand() : named(changed);
    point(*variable, updated(old), false);
    return gives_old ? old : named(changed);
  }
  const Location place = location(changed);
  const Operand old = op.empty() ? Operand() : object_at(place);
  const Expr result = converted(builder_, value_of(updated(old)), settled(type_at(builder_, place)));
  store(builder_, place, result);
  return gives_old ? old : operand_of(result);
}

Operand Translator::conditional(Node node) {
  const auto side = [&](std::string_view role) {
    return Yield([this, part = node.field(role)] {
      const Expr given = value(part);
      return given.type().is_number() ? unary(builder_, "+", given) : given;
    });
  };
  const Chosen found = chosen(test(node.field("condition")), side("consequence"), side("alternative"));
  if (!found.first.is_number() && !found.second.is_number()) return operand_of(found.value);
  const Type type = balanced(found.first, found.second);
  return {builder_.split(found.value, [&](const Expr& number) { return converted(builder_, number, type); })};
}

Operand Translator::cast(Node node) {
  const Declared type = unit_.type_named(node.field("type"));
  const Node from = unbracketed(node.field("value"));
  if (!type.is(Declared::Form::Pointer)) {
    if (!type.is(Declared::Form::Scalar)) unsupported(node);
    return {type.scalar.is(Sort::Bool) ? test(from) : converted(builder_, value(from), type.scalar)};
  }
  return from.text() == "0" ? Operand{null()} : Operand{.pointer = viewed_as(pointer(from), type)};
}

}  // namespace understudy::c_source
