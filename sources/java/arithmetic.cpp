#include "sources/java/arithmetic.hpp"

#include <cmath>

namespace understudy::java {
namespace {

Expr saturated(Builder& builder, const Expr& number, const Type& type) {
  const double limit = std::ldexp(1.0, type.bits - 1);
  const int64_t most = INT64_MAX >> (64 - type.bits);
  const Expr above = number >= constant(number.type(), limit), below = number <= constant(number.type(), -limit);
  return builder.choose(
      above || below || make(Op::IsNan, {number}),
      [&] { return pick(above, constant(type, most), pick(below, constant(type, -most - 1), zero(type))); },
      [&] { return wrap(make(Op::ToInteger, {number}), type); });
}

Expr shifted(std::string_view op, const Expr& left, const Expr& count) {
  const Type type = promoted(left.type());
  const Expr number = as_number(left, type), distance = make(Op::BitAnd, {count, integer(type.bits - 1)});
  if (op == "<<") return wrap(make(Op::ShiftLeft, {number, distance}), type);
  return wrap(make(Op::ShiftRight, {op == ">>" ? number : wrap(number, int_type(type.bits, false)), distance}), type);
}

// Whether two references are the same object.
Expr identical(Builder& builder, const Expr& a, const Expr& b) {
  if (a.is(Sort::Null) || b.is(Sort::Null)) return is_null(a.is(Sort::Null) ? b : a);
  const Type type = present(a.type());
  if (is_reference(type) || type.is(Sort::Float)) unsupported({}, "comparing objects with `==`");
  if (is_enum(type) || type.is(Sort::Bool)) return equal(a, b);
  builder.when(equal(a, b) && !is_null(a), [&] {
    // Small boxes are shared.
    builder.unsupported_if(type.is(Sort::Int) ? !is_between(present(a), -128, 127) : truth(true),
                           "comparing equal objects with `==`");
  });
  return equal(a, b);
}

}  // namespace

Expr dereferenced(Builder& builder, const Expr& value) {
  if (value.is(Sort::Null)) unsupported({}, "using `null` as an object");
  if (value.is(Sort::Union)) builder.raise_if(is_null(value), "NullPointerException", "");
  return present(value);
}

Expr unboxed(Builder& builder, const Expr& value) {
  return is_boxed(value.type()) ? dereferenced(builder, value) : value;
}

Expr converted(Builder& builder, const Expr& value, const Type& type) {
  const Type wanted = join(type, {});
  if (value.type() == wanted) return value;
  if (is_boxed(wanted) && is_primitive(value.type())) return typed(converted(builder, value, present(wanted)), wanted);
  if (!is_primitive(wanted)) {
    if (join(wanted, value.type()) != wanted) {
      unsupported({}, "converting " + describe(value.type()) + " to " + describe(wanted));
    }
    return typed(value, wanted);
  }
  const Expr plain = unboxed(builder, value);
  if (!plain.is(Sort::Float) || !wanted.is(Sort::Int)) return as_number(plain, wanted);
  return as_number(saturated(builder, plain, promoted(wanted)), wanted);
}

bool widens(const Type& from, const Type& to) {
  if (is_primitive(from) != is_primitive(to)) return false;
  if (!is_primitive(from)) return from.is(Sort::Null) || join(present(from), {}) == join(present(to), {});
  if (from == to || !from.is_number() || !to.is_number()) return from == to;
  return from.sort == to.sort ? from.bits < to.bits && to != char_type() : to.is(Sort::Float);
}

Expr unary(Builder& builder, std::string_view op, const Expr& operand) {
  const Expr plain = unboxed(builder, operand);
  if (op == "!") return !plain;
  const Expr number = as_number(plain, promoted(plain.type()));
  return op == "-" ? as_number(-number, number.type()) : op == "~" ? complement(number) : number;
}

Expr binary(Builder& builder, std::string_view op, const Expr& left, const Expr& right) {
  if ((op == "==" || op == "!=") && !is_primitive(left.type()) && !is_primitive(right.type())) {
    const Expr same = identical(builder, left, right);
    return op == "==" ? same : !same;
  }
  Expr a = unboxed(builder, left);
  Expr b = unboxed(builder, right);
  if (a.is(Sort::Bool)) return op == "&" ? a && b : op == "|" ? a || b : compared(op == "^" ? "!=" : op, a, b);
  if (is_among(op, {"<<", ">>", ">>>"})) return shifted(op, a, b);
  const Type type = balanced(a.type(), b.type());
  a = as_number(a, type);
  b = as_number(b, type);
  if (is_comparison(op)) return compared(op, a, b);
  if (type.is(Sort::Int) && (op == "/" || op == "%")) {
    builder.raise_if(equal(b, integer(0)), "ArithmeticException", "/ by zero");
  }
  return as_number(computed(op, a, b), type);
}

}  // namespace understudy::java
