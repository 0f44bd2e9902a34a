#include "sources/braces/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace understudy::braces {
namespace {

template <typename Float>
Expr parsed_as(Node literal, std::string digits) {
  std::erase(digits, '_');
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  const char* last = digits.data() + digits.size();
  Float number = 0;
  const auto [end, error] = std::from_chars(digits.data() + (hex ? 2 : 0), last, number,
                                            hex ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc() || end != last) unsupported(literal);
  return constant(float_type(8 * sizeof number), double{number});
}

}  // namespace

Expr int32(int64_t number) { return constant(int_type(32), number); }

Expr zero(const Type& type) {
  return constant(type, type.is(Sort::Bool) ? Value(false) : type.is(Sort::Float) ? Value(0.0) : Value(0));
}

Expr float_literal(Node literal, std::string_view digits, int bits) {
  return bits == 32 ? parsed_as<float>(literal, std::string(digits)) : parsed_as<double>(literal, std::string(digits));
}

Type promoted(const Type& type) {
  if (!type.is_number() && !type.is(Sort::Bool)) unsupported({}, "arithmetic on " + describe(type));
  return type.bits < 32 ? int_type(32) : type;
}

Type balanced(const Type& a, const Type& b) {
  const Type left = promoted(a), right = promoted(b);
  if (left.sort != right.sort) return left.is(Sort::Float) ? left : right;
  if (left.bits != right.bits) return left.bits > right.bits ? left : right;
  return left.is_signed ? right : left;
}

Expr as_number(const Expr& number, const Type& type) {
  if (number.type() == type) return number;
  return make(type.is(Sort::Float) ? Op::ToFloat : Op::Wrap, type, {number});
}

bool is_comparison(std::string_view op) { return is_among(op, {"==", "!=", "<", "<=", ">", ">="}); }

Expr compared(std::string_view op, const Expr& a, const Expr& b) {
  if (op == "==") return equal(a, b);
  if (op == "!=") return !equal(a, b);
  if (op.starts_with('<')) return op == "<" ? a < b : a <= b;
  return op == ">" ? a > b : a >= b;
}

Expr computed(std::string_view op, const Expr& a, const Expr& b) {
  static const std::map<std::string_view, Op> ops = {{"+", Op::Add},    {"-", Op::Subtract},  {"*", Op::Multiply},
                                                     {"/", Op::Divide}, {"%", Op::Remainder}, {"&", Op::BitAnd},
                                                     {"|", Op::BitOr},  {"^", Op::BitXor}};
  if (!ops.contains(op)) unsupported({}, "the operator " + std::string(op));
  return make(op == "/" && a.is(Sort::Int) ? Op::TruncateDivide : ops.at(op), {a, b});
}

Expr complement(const Expr& number) { return wrap(integer(-1) - number, number.type()); }

Expr is_between(const Expr& number, int64_t low, int64_t high) {
  return integer(low) <= number && number <= integer(high);
}

bool is_transcendental(std::string_view name, size_t parameters) {
  if (parameters == 2) return is_among(name, {"pow", "atan2", "hypot"});
  return parameters == 1 && is_among(name, {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp",
                                            "expm1", "log", "log10", "log1p", "cbrt"});
}

}  // namespace understudy::braces
