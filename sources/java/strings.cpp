#include "sources/java/strings.hpp"

#include "sources/java/arithmetic.hpp"

namespace understudy::java {
namespace {

// The message differs from one JDK to the next.
void require_range(Builder& builder, const Expr& holds, std::string_view method, const std::vector<Expr>& given) {
  builder.when(holds, {}, [&] {
    builder.raise(builder.text("StringIndexOutOfBoundsException"),
                  apply("java." + std::string(method) + ".message", text_type(), given));
  });
}

Expr substring(Builder& builder, const Expr& text, const std::vector<Expr>& arguments) {
  const Expr from = converted(builder, arguments[0], int_type(32));
  const Expr to = arguments.size() == 2 ? converted(builder, arguments[1], int_type(32)) : length(text);
  require_range(builder, integer(0) <= from && from <= to && to <= length(text), "substring", {text, from, to});
  return make(Op::Slice, {text, from, to});
}

Expr index_of(Builder& builder, const Expr& text, bool is_last, const std::vector<Expr>& arguments) {
  const bool is_unit = arguments[0].type() == char_type();
  if (!is_unit && !is_text(arguments[0].type())) return {};
  const Expr part = is_unit ? make(Op::FromUnit, text_type(), {arguments[0]}) : dereferenced(builder, arguments[0]);
  if (is_last) return apply("java.last_index", int_type(32), {text, part});
  Expr from = integer(0);
  if (arguments.size() == 2) from = lesser(greater(converted(builder, arguments[1], int_type(32)), from), length(text));
  return wrap(make(Op::IndexOf, {text, part, from}), int_type(32));
}

}  // namespace

Expr as_text(Builder& builder, const Classes& classes, const Expr& value) {
  const Type type = present(value.type());
  const bool is_named = is_enum(type) && methods_of(classes.class_of(type), "toString").empty();
  if (type == float_type(32) || is_reference(type) || (is_enum(type) && !is_named)) {
    unsupported({}, "the text of " + describe(type));
  }
  return builder.split(value, [&](const Expr& plain) {
    if (plain.is(Sort::Null)) return builder.text("null");
    if (plain.is(Sort::Bool)) return pick(plain, builder.text("true"), builder.text("false"));
    if (plain.is(Sort::Int)) return make(type == char_type() ? Op::FromUnit : Op::Decimal, text_type(), {plain});
    if (plain.is(Sort::Float)) return apply("java.text", text_type(), {plain});
    if (!is_named) return plain;
    Expr name = builder.text("");
    for (const Node each : members_of(classes.class_of(type), "enum_constant")) {
      name = pick(equal(plain, constant(type, name_of(each))), builder.text(name_of(each)), name);
    }
    return name;
  });
}

Expr equals(const Expr& a, const Expr& b) {
  const Type first = present(a.type()), second = present(b.type());
  if (first.is(Sort::Float) || is_reference(first)) unsupported({}, "`equals` on " + describe(first));
  return first == second ? equal(a, b) : is_null(a) && is_null(b);
}

Expr string_method(Builder& builder, const Expr& text, std::string_view name, const std::vector<Expr>& arguments) {
  static const std::map<std::string_view, Op> with_text = {
      {"startsWith", Op::StartsWith}, {"endsWith", Op::EndsWith}, {"contains", Op::Contains}, {"concat", Op::Concat}};
  const size_t count = arguments.size();
  if (count == 0) {
    if (name == "length") return wrap(length(text), int_type(32));
    if (name == "isEmpty") return equal(length(text), integer(0));
    if (name == "trim") return apply("java.trim", text_type(), {text});
    if (name == "toUpperCase") return apply("java.upper", text_type(), {text});
    if (name == "toLowerCase") return apply("java.lower", text_type(), {text});
    return name == "toString" ? text : Expr();
  }
  if (count == 1 && with_text.contains(name))
    return make(with_text.at(name), {text, dereferenced(builder, arguments[0])});
  if (count <= 2 && name == "substring") return substring(builder, text, arguments);
  if (count <= 2 && name == "indexOf") return index_of(builder, text, false, arguments);
  if (count == 1 && name == "lastIndexOf") return index_of(builder, text, true, arguments);
  if (count > 1 || name != "charAt") return {};
  const Expr position = converted(builder, arguments[0], int_type(32));
  require_range(builder, is_within(position, text), "charAt", {text, position});
  return wrap(make(Op::At, {text, position}), char_type());
}

}  // namespace understudy::java
