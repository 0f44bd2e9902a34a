// The part of arithmetic.hpp that works on an integer's bits and digits.
#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/number.hpp"

namespace understudy::expressions {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;
using enum Syntax::Operator;

constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

Integer wide(const Value& integer) {
  if (!is_integer(integer)) fail_type("an integer", integer);
  return integer.is(Kind::Int) ? Integer(integer.integer()) : Integer(exact_text(integer).c_str());
}

uint32_t low_bits(const Value& number) {
  if (!is_finite(number)) return 0;
  const Value whole = rounded(number, Rounding::TowardZero);
  return whole.is(Kind::Int) ? static_cast<uint32_t>(whole.integer()) : static_cast<uint32_t>(wide(whole) & UINT32_MAX);
}

Integer shifted_left(const Integer& bits, const Integer& count) {
  if (count >= 0) {
    check_digits(static_cast<double>(count) * std::log10(2) + (bits == 0 ? 0 : mp::msb(mp::abs(bits)) * std::log10(2)));
    return bits << static_cast<size_t>(count);
  }
  const auto places = static_cast<uint32_t>(std::min<Integer>(-count, UINT32_MAX));
  return bits < 0 ? -((-bits - 1) >> places) - 1 : bits >> places;
}

Integer bigint_operation(Syntax::Operator op, const Integer& a, const Integer& b) {
  switch (op) {
    case BitOr: return a | b;
    case BitXor: return a ^ b;
    case BitAnd: return a & b;
    case ShiftLeft: return shifted_left(a, b);
    case ShiftRight: return shifted_left(a, -b);
    default: fail("a bigint has no >>>; use >>");
  }
}

}  // namespace

Value bitwise(Syntax::Operator op, const Value& a, const Value& b) {
  if (a.is(Tag::BigInt) || b.is(Tag::BigInt)) return {Tag::BigInt, bigint_operation(op, wide(a), wide(b)).str()};
  const uint32_t x = low_bits(a);
  const uint32_t y = low_bits(b);
  switch (op) {
    case BitOr: return static_cast<int32_t>(x | y);
    case BitXor: return static_cast<int32_t>(x ^ y);
    case BitAnd: return static_cast<int32_t>(x & y);
    case ShiftLeft: return static_cast<int32_t>(x << y % 32);
    case ShiftRight: return static_cast<int32_t>(x) >> y % 32;
    default: return x >> y % 32;
  }
}

std::string radix_text(const Value& integer, int radix) {
  check_digits(static_cast<double>(number_text(integer).size()));
  std::string text;
  for (Integer left = mp::abs(wide(integer)); left > 0 || text.empty(); left /= radix) {
    text += kDigits[static_cast<size_t>(left % radix)];
  }
  if (is_negative(integer)) text += '-';
  return {text.rbegin(), text.rend()};
}

Value from_radix(std::string_view digits, int radix) {
  if (radix == 10) return Value::from_digits(digits);
  check_digits(static_cast<double>(digits.size()) * std::log10(radix));
  Integer total;
  for (const char digit : digits) total = total * radix + kDigits.find(static_cast<char>(digit | 0x20));
  return Value::from_digits(total.str());
}

}  // namespace understudy::expressions
