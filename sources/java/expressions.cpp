// Java's expressions, from left to right.
#include <algorithm>
#include <charconv>

#include "bundles/text.hpp"
#include "sources/java/arithmetic.hpp"
#include "sources/java/strings.hpp"
#include "sources/java/translator.hpp"
#include "sources/lexicon.hpp"

namespace understudy::java {
namespace {

Expr integer_literal(Node node) {
  std::string digits(node.text());
  std::erase(digits, '_');
  const bool is_long = digits.ends_with('l') || digits.ends_with('L');
  const int base = node.is("hex_integer_literal")      ? 16
                   : node.is("binary_integer_literal") ? 2
                   : digits[0] == '0'                  ? 8
                                                       : 10;
  const char* last = digits.data() + digits.size() - is_long;
  uint64_t bits = 0;
  const auto [end, error] = std::from_chars(digits.data() + (base == 16 || base == 2 ? 2 : 0), last, bits, base);
  if (error != std::errc() || end != last) unsupported(node);
  return is_long ? constant(int_type(64), static_cast<int64_t>(bits)) : int32(static_cast<int32_t>(bits));
}

// Nothing if it is none.
Expr literal(Builder& builder, Node node) {
  if (node.kind().ends_with("_integer_literal")) return integer_literal(node);
  if (node.kind().ends_with("_floating_point_literal")) {
    const int suffix = std::tolower(node.text().back());
    return float_literal(node, node.text().substr(0, node.text().size() - (suffix == 'f' || suffix == 'd')),
                         suffix == 'f' ? 32 : 64);
  }
  if (node.is_any({"true", "false"})) return truth(node.is("true"));
  if (node.is("null_literal")) return null();
  if (!node.is_any({"string_literal", "character_literal"})) return {};
  const std::optional<std::string> text = text_of(node);
  if (!text) unsupported(node);
  return node.is("string_literal") ? builder.text(*text) : constant(char_type(), int{to_utf16(*text).at(0)});
}

// The type of `?:` where `whole` is an int and the other side narrower: the narrower, for a constant that fits it.
Type type_beside(Builder& builder, Node method, Node whole, const Type& small) {
  whole = unbracketed(whole);
  if (whole.kind().ends_with("_integer_literal")) {
    const int64_t number = integer_literal(whole)->value.integer();
    if (number >= 0) return number < int64_t{1} << (small.bits - small.is_signed) ? small : int_type(32);
  }
  const bool has_constants = method.field("body").text().find("final") != std::string::npos;
  const auto varies = [&](Node part) {
    return part.is_any({"method_invocation", "array_access"}) ||
           (part.is("identifier") && part.role() != "field" && builder.find(part.text()) && !has_constants);
  };
  if (std::ranges::none_of(whole.descendants(), varies)) unsupported(whole, "a `?:` whose type depends on a constant");
  return int_type(32);
}

}  // namespace

Expr Translator::value(Node node) {
  if (Expr found = literal(builder_, node)) return found;
  const std::string_view op = node.field("operator").text();
  if (node.is("parenthesized_expression")) return value(node.child(0));
  if (node.is("identifier")) return named(node);
  if (node.is("this") && self_) return builder_.read(*self_);
  if (node.is("field_access")) return field_value(node);
  if (op == "&&" || op == "||") return short_circuit(node, [&](Node side) { return condition(side); });
  if (node.is("binary_expression")) return operation(op, value(node.field("left")), node.field("right"));
  if (node.is("unary_expression")) return unary(builder_, op, value(node.field("operand")));
  if (node.is_any({"assignment_expression", "update_expression"})) return assignment(node);
  if (node.is("ternary_expression")) return ternary(node);
  if (node.is("switch_expression")) return switch_value(node);
  if (node.is("method_invocation")) return invocation(node);
  if (node.is("object_creation_expression")) return new_object(node);
  if (node.is("array_creation_expression")) return new_array(node);
  if (node.is("cast_expression") && fields_of(node, "type").size() == 1) {
    const Type type = classes_.type_of(node.field("type"));
    return converted(builder_, value(node.field("value")), type);
  }
  if (!node.is("array_access")) unsupported(node);
  const Expr array = value(node.field("array"));
  return item(array, value_as(node.field("index"), int_type(32)));
}

Expr Translator::value_as(Node node, const Type& type) {
  const Type plain = present(type);
  if (node.is("array_initializer") && plain.is(Sort::List)) {
    std::vector<Expr> items;
    for (const Node each : node.children()) items.push_back(value_as(each, plain.item()));
    return typed(list_of(items, default_value(plain.item())), type);
  }
  const bool is_new_list = node.is("object_creation_expression") && plain.is(Sort::List) &&
                           node.children().size() == 2 && node.field("type").is("generic_type") &&
                           classes_.library_name(node.field("type").child(0).text(), node) == "ArrayList";
  if (is_new_list && !node.field("arguments").child(0)) return typed(list_of({}, default_value(plain.item())), type);
  return converted(builder_, value(node), type);
}

// A box is opened before the right operand is computed, if that one's type has it opened at all.
Expr Translator::left_operand(const Expr& left, std::string_view op, Node right) {
  if (!is_boxed(left.type()) || right.is("identifier") || right.kind().ends_with("_literal")) return left;
  if (!is_among(op, {"+", "==", "!="})) return unboxed(builder_, left);
  std::optional<Type> type;
  builder_.when(truth(false), [&] { type = value(right).type(); });
  if (!type) unsupported(right);
  return (op == "+" ? !is_text(*type) : is_primitive(*type)) ? unboxed(builder_, left) : left;
}

Expr Translator::operation(std::string_view op, const Expr& left, Node right) {
  const Expr a = left_operand(left, op, right);
  const Expr b = value(right);
  if (op != "+" || (!is_text(a.type()) && !is_text(b.type()))) return binary(builder_, op, a, b);
  const Expr start = as_text(builder_, classes_, a);
  return make(Op::Concat, {start, as_text(builder_, classes_, b)});
}

// The local variable, `this`, or field of `this`, that an expression is.
Location Translator::own_variable(Node node) {
  node = unbracketed(node);
  if (node.is("this") && self_) return {*self_};
  if (!node.is("identifier")) unsupported(node, "changing what lies within `" + std::string(node.text()) + "`");
  if (const std::optional<Var> found = builder_.find(node.text())) return {*found};
  const Node member = field_named(node);
  if (!self_ || !member || is_static(member) || enclosing_class(member) != enclosing_class(method_)) {
    unsupported(node, "changing `" + std::string(node.text()) + "`, which lasts between calls");
  }
  return Location{*self_}.then({std::string(node.text())});
}

Expr Translator::assignment(Node node) {
  const Node changed = unbracketed(node.child(0)), whole = changed.is("identifier") ? changed : changed.child(0);
  if (!changed.is_any({"identifier", "array_access", "field_access"})) unsupported(node);
  const bool is_step = node.is("update_expression");
  std::string_view op = is_step ? (node.has_token("++") ? "++" : "--") : node.field("operator").text();
  op.remove_suffix(1);
  Location place = own_variable(whole);
  if (whole != changed) {
    if (!place.path.empty() || assigns(node, unbracketed(whole).text())) unsupported(node);
    place.path.push_back(changed.is("array_access") ? Step{.position = value_as(changed.field("index"), int_type(32))}
                                                    : Step{std::string(changed.field("field").text())});
  }
  const Type type = type_at(builder_, place);
  const auto checked = [&] {
    Expr object = builder_.read(place.variable);
    if (place.path.empty()) return object;
    const Step& step = place.path[0];
    return step.position ? item(object, step.position) : field(dereferenced(builder_, object), step.field);
  };
  const Node right = node.field("right");
  const Expr old = op.empty() ? Expr() : checked();
  const Expr updated = op.empty() ? value_as(right, type)
                       : is_step  ? binary(builder_, op, old, int32(1))
                                  : operation(op, old, right);
  const Expr result = converted(builder_, updated, type);
  if (op.empty() && !place.path.empty()) checked();
  store(builder_, place, result);
  if (is_step && node.child(0).begin() == node.begin()) return old;
  return is_reference(type) ? load(builder_, place) : result;
}

Expr Translator::unified(const Expr& value, const Type& type) {
  const bool may_be_null = present(value.type()) != value.type();
  return builder_.split(may_be_null ? dereferenced(builder_, value) : value,
                        [&](const Expr& each) { return converted(builder_, each, type); });
}

Expr Translator::ternary(Node node) {
  const Node first = node.field("consequence"), second = node.field("alternative");
  const Chosen found = chosen(
      condition(node.field("condition")), [&] { return value(first); }, [&] { return value(second); });
  const Type a = present(found.first), b = present(found.second);
  if (found.first == found.second) return found.value;
  if (a.is(Sort::Null) || b.is(Sort::Null)) return typed(found.value, nullable(a.is(Sort::Null) ? b : a));
  if (a == b) return is_primitive(a) ? unified(found.value, a) : typed(found.value, nullable(a));
  if (!a.is_number() || !b.is_number()) unsupported(node, "a `?:` whose sides have different types");
  Type type = balanced(a, b);
  if (a.bits < 32 && b.bits < 32 && a.is_signed && b.is_signed) type = int_type(16);
  if (found.first == int_type(32) && b.bits < 32) type = type_beside(builder_, method_, first, b);
  if (found.second == int_type(32) && a.bits < 32) type = type_beside(builder_, method_, second, a);
  return unified(found.value, type);
}

Expr Translator::item(const Expr& array, const Expr& position) {
  const Expr items = dereferenced(builder_, array);
  builder_.when(is_within(position, items), {}, [&] {
    Expr message = builder_.text("Index ");
    for (const Expr& part : {make(Op::Decimal, text_type(), {position}), builder_.text(" out of bounds for length "),
                             make(Op::Decimal, text_type(), {length(items)})}) {
      message = make(Op::Concat, {message, part});
    }
    builder_.raise(builder_.text("ArrayIndexOutOfBoundsException"), message);
  });
  return make(Op::At, {items, position});
}

Expr Translator::new_array(Node node) {
  const std::vector<Node> dimensions = fields_of(node, "dimensions");
  if (node.field("value")) return value_as(node.field("value"), classes_.type_of(node.field("type"), dimensions.at(0)));
  if (dimensions.size() != 1) unsupported(node);
  const Expr count = value_as(dimensions[0].children().back(), int_type(32));
  builder_.when(count < integer(0), [&] {
    builder_.raise(builder_.text("NegativeArraySizeException"), make(Op::Decimal, text_type(), {count}));
  });
  builder_.assume("there is memory enough for each new array");
  return make(Op::Repeat, {default_value(classes_.type_of(node.field("type"))), count});
}

}  // namespace understudy::java
