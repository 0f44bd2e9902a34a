// Math, and the static members of the boxed types.
#include <cfloat>
#include <cmath>
#include <numbers>

#include "sources/java/arithmetic.hpp"

namespace understudy::java {
namespace {

using Arguments = std::vector<Expr>;

Expr sign_of_difference(const Expr& a, const Expr& b) {
  return pick(a < b, int32(-1), pick(b < a, int32(1), int32(0)));
}

Expr extremum(std::string_view name, const Expr& a, const Expr& b) {
  if (a.is(Sort::Float)) return name == "min" ? float_minimum(a, b) : float_maximum(a, b);
  return name == "min" ? lesser(a, b) : greater(a, b);
}

Expr exactly(Builder& builder, const Expr& number, const Type& type) {
  builder.raise_if(!fits(number, type), "ArithmeticException", type.bits == 32 ? "integer overflow" : "long overflow");
  return wrap(number, type);
}

Expr math_of_one(Builder& builder, std::string_view name, const Expr& given) {
  static const std::map<std::string_view, Op> of_doubles = {
      {"sqrt", Op::Sqrt}, {"floor", Op::Floor}, {"ceil", Op::Ceiling}, {"rint", Op::RoundEven}};
  const Type type = promoted(given.type());
  const Expr number = as_number(given, type);
  // An integer goes to the overload for `float`.
  const Expr real = type.is(Sort::Float) ? number : as_number(number, float_type(32));
  if (of_doubles.contains(name)) return make(of_doubles.at(name), {as_number(number, float_type())});
  if (name == "abs") {
    // The least integer stays negative. As a branch, that gets an input of its own.
    if (type.is(Sort::Int)) builder.when(equal(number, constant(type, INT64_MIN >> (64 - type.bits))), {});
    return as_number(make(Op::Abs, {number}), type);
  }
  if (name == "round") return converted(builder, round_half_up(real), int_type(real.type().bits));
  if (name == "signum") {
    const Expr one = constant(real.type(), 1.0);
    return pick(real > zero(real.type()), one, pick(real < zero(real.type()), -one, real));
  }
  if (name == "getExponent") return apply("java.getExponent" + describe(real.type()), int_type(32), {real});
  if (name == "toIntExact") return exactly(builder, number, int_type(32));
  if (name == "negateExact") return exactly(builder, -number, type);
  if (name == "incrementExact") return exactly(builder, number + integer(1), type);
  return name == "decrementExact" ? exactly(builder, number - integer(1), type) : Expr();
}

Expr math_of_two(Builder& builder, std::string_view name, const Expr& left, const Expr& right) {
  const Type type = balanced(left.type(), right.type());
  const Expr a = as_number(left, type), b = as_number(right, type);
  if (name == "min" || name == "max") return extremum(name, a, b);
  if (name == "addExact" || name == "subtractExact") return exactly(builder, name == "addExact" ? a + b : a - b, type);
  if (name == "multiplyExact") return exactly(builder, a * b, type);
  if (name != "floorDiv" && name != "floorMod") return {};
  builder.raise_if(equal(b, integer(0)), "ArithmeticException", "/ by zero");
  return name == "floorDiv" ? wrap(make(Op::FloorDivide, {a, b}), type)
                            : wrap(make(Op::FloorModulo, {a, b}), promoted(right.type()));
}

Expr math_method(Builder& builder, std::string_view owner, std::string_view name, Arguments all) {
  if (is_transcendental(name, all.size())) {
    for (Expr& each : all) each = as_number(each, float_type());
    return apply((owner == "Math" ? "java." : "strictmath.") + std::string(name), float_type(), all);
  }
  if (all.size() == 1) return math_of_one(builder, name, all[0]);
  return all.size() == 2 ? math_of_two(builder, name, all[0], all[1]) : Expr();
}

Expr integer_method(std::string_view name, const Type& type, const Arguments& all) {
  const auto as_unsigned = [&](size_t at) { return wrap(all[at], int_type(type.bits, false)); };
  if (all.size() == 2 && name == "compare") return sign_of_difference(all[0], all[1]);
  if (all.size() == 2 && name == "compareUnsigned") return sign_of_difference(as_unsigned(0), as_unsigned(1));
  if (all.size() == 2 && (name == "rotateLeft" || name == "rotateRight")) {
    const Expr count = make(Op::BitAnd, {name == "rotateLeft" ? all[1] : -all[1], integer(type.bits - 1)});
    return wrap(make(Op::BitOr, {make(Op::ShiftLeft, {all[0], count}),
                                 make(Op::ShiftRight, {as_unsigned(0), integer(type.bits) - count})}),
                type);
  }
  if (all.size() != 1) return {};
  if (name == "signum") return sign_of_difference(all[0], integer(0));
  if (name == "toUnsignedLong") return wrap(as_unsigned(0), int_type(64));
  if (name != "bitCount") return {};
  Expr count = integer(0);
  for (int bit = 0; bit < type.bits; ++bit) {
    count = count + make(Op::BitAnd, {make(Op::ShiftRight, {all[0], integer(bit)}), integer(1)});
  }
  return wrap(count, int_type(32));
}

Expr float_method(std::string_view name, const Arguments& all) {
  if (all.size() == 1 && name == "isNaN") return make(Op::IsNan, all);
  if (all.size() == 1 && name == "isInfinite") return make(Op::IsInfinite, all);
  if (all.size() == 1 && name == "isFinite") return is_finite(all[0]);
  if (all.size() != 2 || name != "compare") return {};
  // -0.0 comes before 0.0, and NaN last.
  const auto rank = [](const Expr& number) {
    return pick(make(Op::IsNan, {number}), integer(2), pick(make(Op::IsNegative, {number}), integer(0), integer(1)));
  };
  return pick(all[0] < all[1] || all[1] < all[0], sign_of_difference(all[0], all[1]),
              sign_of_difference(rank(all[0]), rank(all[1])));
}

Expr character_method(Builder& builder, std::string_view name, const Expr& code) {
  const Expr digit = is_between(code, '0', '9'), upper = is_between(code, 'A', 'Z'), lower = is_between(code, 'a', 'z');
  const std::map<std::string_view, Expr> in_ascii = {
      {"isDigit", digit},
      {"isUpperCase", upper},
      {"isLowerCase", lower},
      {"isLetter", upper || lower},
      {"isLetterOrDigit", upper || lower || digit},
      {"isWhitespace", is_between(code, '\t', '\r') || is_between(code, 0x1c, ' ')},
      {"toUpperCase", wrap(pick(lower, code - integer(32), code), char_type())},
      {"toLowerCase", wrap(pick(upper, code + integer(32), code), char_type())}};
  if (!in_ascii.contains(name)) return {};
  const Expr& plain = in_ascii.at(name);
  return builder.choose(
      code <= integer(127), [&] { return plain; },
      [&] { return apply("java.Character." + std::string(name), plain.type(), {code}); });
}

}  // namespace

Expr numeric_constant(std::string_view owner, std::string_view name) {
  if (is_among(owner, {"Math", "StrictMath"}) && is_among(name, {"PI", "E"})) {
    return constant(float_type(), name == "PI" ? std::numbers::pi : std::numbers::e);
  }
  const Type type = boxed_by(owner).value_or(Type());
  if (type.is(Sort::Bool) && is_among(name, {"TRUE", "FALSE"})) return typed(truth(name == "TRUE"), nullable(type));
  if (type.is_number() && is_among(name, {"SIZE", "BYTES"})) return int32(type.bits / (name == "SIZE" ? 1 : 8));
  if (type.is(Sort::Int)) {
    const int64_t most = UINT64_MAX >> (64 - type.bits + type.is_signed);
    if (name == "MAX_VALUE") return constant(type, most);
    if (name == "MIN_VALUE") return constant(type, type.is_signed ? -most - 1 : 0);
  }
  const bool narrow = type.bits == 32;
  const std::map<std::string_view, double> of_floats = {
      {"MAX_VALUE", narrow ? FLT_MAX : DBL_MAX},  {"MIN_VALUE", narrow ? FLT_TRUE_MIN : DBL_TRUE_MIN},
      {"MIN_NORMAL", narrow ? FLT_MIN : DBL_MIN}, {"POSITIVE_INFINITY", HUGE_VAL},
      {"NEGATIVE_INFINITY", -HUGE_VAL},           {"NaN", std::nan("")}};
  return type.is(Sort::Float) && of_floats.contains(name) ? constant(type, of_floats.at(name)) : Expr();
}

Expr numeric_method(Builder& builder, std::string_view owner, std::string_view name, const Arguments& arguments) {
  if (owner == "Math" || owner == "StrictMath") return math_method(builder, owner, name, arguments);
  const Type type = boxed_by(owner).value_or(Type());
  Arguments all;
  for (const Expr& argument : arguments) {
    if (!widens(argument.type(), type)) return {};
    all.push_back(as_number(argument, type));
  }
  if (all.size() == 1 && name == "valueOf") return typed(all[0], nullable(type));
  if (all.size() == 1 && owner == "Character") return character_method(builder, name, as_number(all[0], int_type(32)));
  if (!type.is_number() || type.bits < 32) return {};
  if (all.size() == 2 && (name == "min" || name == "max")) return extremum(name, all[0], all[1]);
  if (all.size() == 2 && name == "sum") return binary(builder, "+", all[0], all[1]);
  return type.is(Sort::Int) ? integer_method(name, type, all) : float_method(name, all);
}

}  // namespace understudy::java
