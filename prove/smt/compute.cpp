#include "prove/smt/compute.hpp"

#include <bit>
#include <boost/multiprecision/cpp_int.hpp>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/smt/floats.hpp"

namespace understudy::smt {
namespace {

namespace mp = boost::multiprecision;
using Big = mp::number<mp::cpp_int_backend<>, mp::et_off>;

constexpr unsigned kMaxBits = 8000;

Big big(const Value& value) { return value.is(Kind::Int) ? Big(value.integer()) : Big(value.payload().string()); }

Value from_big(const Big& number) {
  if (number >= INT64_MIN && number <= INT64_MAX) return static_cast<int64_t>(number);
  if (mp::msb(abs(number)) > kMaxBits) throw TooLarge("an integer has thousands of digits");
  return Value::from_digits(number.str());
}

unsigned small(const Big& count) {
  if (count > kMaxBits) throw TooLarge("an integer has thousands of digits");
  return count < 0 ? 0 : static_cast<unsigned>(count);
}

template <typename Number>
Number floor_quotient(const Number& a, const Number& b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

template <typename Number>
Number of_integers(Op op, const Number& a, const Number& b) {
  if (b == 0 && op >= Op::FloorDivide && op <= Op::Remainder) return 0;
  switch (op) {
    case Op::Add: return a + b;
    case Op::Multiply: return a * b;
    case Op::FloorDivide: return floor_quotient(a, b);
    case Op::FloorModulo: return a - floor_quotient(a, b) * b;
    case Op::TruncateDivide: return a / b;
    case Op::Remainder: return a % b;
    case Op::BitAnd: return a & b;
    case Op::BitOr: return a | b;
    default: return a ^ b;
  }
}

Value integer_result(Op op, const Value& a, const Value& b) {
  if (op == Op::ShiftLeft) return from_big(big(a) * (Big(1) << small(big(b))));
  if (op == Op::ShiftRight) return from_big(floor_quotient(big(a), Big(1) << small(std::min(big(b), Big(kMaxBits)))));
  if (a.is(Kind::Int) && b.is(Kind::Int)) {
    const auto result = of_integers<__int128>(op, a.integer(), b.integer());
    if (result == static_cast<int64_t>(result)) return static_cast<int64_t>(result);
  }
  return from_big(of_integers(op, big(a), big(b)));
}

Value wrapped(const Value& value, const Range& range) {
  if (value.is(Kind::Int) && range.holds(value.integer())) return value;
  if (value.is(Kind::Int) && range.within({-0x1p62L, 0x1p62L})) {
    const __int128 low = static_cast<int64_t>(range.low), size = static_cast<int64_t>(range.high) - low + 1;
    return static_cast<int64_t>(of_integers(Op::FloorModulo, value.integer() - low, size) + low);
  }
  const Big low(range.low), size = Big(range.high) - low + 1;
  return from_big(of_integers(Op::FloorModulo, big(value) - low, size) + low);
}

// The C library rounds decimal digits correctly.
double nearest(const Value& number, Sort sort) {
  if (number.is(Kind::Int))
    return sort == Sort::Float32 ? static_cast<float>(number.integer()) : static_cast<double>(number.integer());
  const std::string digits = big(number).str();
  return sort == Sort::Float32 ? std::strtof(digits.c_str(), nullptr) : std::strtod(digits.c_str(), nullptr);
}

double nearest_quotient(const Big& a, const Big& b) {
  if (a == 0 || b == 0) return b < 0 ? -0.0 : 0.0;
  // Far more bits than a double has, and a last one that says whether any were lost.
  const int shift = std::max(0, 80 + static_cast<int>(mp::msb(abs(b))) - static_cast<int>(mp::msb(abs(a))));
  const Big scaled = abs(a) << shift, bits = (scaled / abs(b)) * 2 + (scaled % b != 0 ? 1 : 0);
  const std::string text = "0x" + bits.str(0, std::ios_base::hex) + "p" + std::to_string(-shift - 1);
  return std::strtod(text.c_str(), nullptr) * ((a < 0) != (b < 0) ? -1 : 1);
}

double of_floats(Op op, double a, double b) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    case Op::Negate: return -a;
    case Op::Abs: return std::abs(a);
    case Op::Sqrt: return std::sqrt(a);
    case Op::Floor: return std::floor(a);
    case Op::Ceiling: return std::ceil(a);
    case Op::Truncate: return std::trunc(a);
    case Op::RoundEven: return std::nearbyint(a);
    case Op::RoundAway: return std::round(a);
    default: return a;
  }
}

// A double has bits enough that rounding its result again gives the float32's.
Value float_result(const Node& node, const List& all) {
  if (node.op == Op::Whole && all[1].boolean()) return -0.0;
  if (node.op == Op::Whole && all[0].is(Kind::Int)) return static_cast<double>(all[0].integer());
  if (!all[0].is(Kind::Float)) return nearest(all[0], node.sort);
  const double result = of_floats(node.op, all[0].real(), all.back().real());
  return node.sort == Sort::Float32 ? static_cast<float>(result) : result;
}

Value string_result(Op op, const List& all) {
  const auto position = [&](size_t at) {
    return all[at].is(Kind::Int) ? static_cast<size_t>(all[at].integer()) : SIZE_MAX;
  };
  if (op == Op::FromUnit) return from_code_points(std::u32string(1, std::min<size_t>(position(0), 0x10FFFF)));
  const std::string& text = all[0].string();
  switch (op) {
    case Op::Concat:
      if (text.size() > (1 << 20)) throw TooLarge("a string is over a megabyte long");
      return text + all[1].string();
    case Op::StartsWith: return text.starts_with(all[1].string());
    case Op::EndsWith: return text.ends_with(all[1].string());
    case Op::Contains: return text.find(all[1].string()) != std::string::npos;
    default: break;
  }
  const std::u32string units = code_points(text);
  if (op == Op::Length) return units.size();
  if (op == Op::IndexOf) return static_cast<int64_t>(units.find(code_points(all[1].string()), position(2)));
  if (op == Op::At) return position(1) < units.size() ? static_cast<int64_t>(units[position(1)]) : 0;
  return position(1) <= units.size() ? from_code_points(units.substr(position(1), position(2) - position(1))) : "";
}

Value applied(const Node& node, const List& all) {
  if (node.name == "exact.shift_left") return integer_result(Op::ShiftLeft, all[0], all[1]);
  if (node.name == "exact.shift_right") return integer_result(Op::ShiftRight, all[0], all[1]);
  if (node.name == "exact.quotient") return nearest_quotient(big(all[0]), big(all[1]));
  if (node.name == "exact.decimal") return big(all[0]).str();
  if (node.name != "exact.power") return compute_library(node, all);
  small(big(all[1]) * mp::msb(abs(big(all[0])) + 1));
  return from_big(mp::pow(big(all[0]), small(big(all[1]))));
}

}  // namespace

Value whole_value(long double number) {
  return std::abs(number) < 0x1p63L ? static_cast<int64_t>(number) : from_big(Big(number));
}

int64_t ordinal_of(double number) {
  if (std::isnan(number)) return ordinal_of(HUGE_VAL) + 1;
  const auto bits = std::bit_cast<int64_t>(std::abs(number));
  return std::signbit(number) ? -bits - 1 : bits;
}

double float_at(int64_t ordinal) {
  if (ordinal > ordinal_of(HUGE_VAL)) return NAN;
  return ordinal < 0 ? -std::bit_cast<double>(-ordinal - 1) : std::bit_cast<double>(ordinal);
}

bool is_exactly_known(const Node& node) {
  if (node.name.starts_with("exact.")) return true;
  // Every library gets a power right if it is a whole number that a float holds.
  if (!node.name.ends_with(".pow") || !node.operands[0].is(Op::Constant) || !node.operands[1].is(Op::Constant))
    return false;
  const double base = node.operands[0]->value.real(), exponent = node.operands[1]->value.real();
  return whole_parts(node.operands[0]) && whole_parts(node.operands[1]) && exponent >= 0 &&
         kExactInDouble.holds(std::pow(base, exponent));
}

Value compute(const Node& node, const List& all) {
  switch (node.op) {
    case Op::Apply: return applied(node, all);
    case Op::Not: return !all[0].boolean();
    case Op::And: return all[0].boolean() && all[1].boolean();
    case Op::If: return all[all[0].boolean() ? 1 : 2];
    case Op::Same: return all[0] == all[1];
    case Op::Less:
      if (all[0].is(Kind::Float)) return all[0].real() < all[1].real();
      return all[0].is(Kind::Int) && all[1].is(Kind::Int) ? all[0].integer() < all[1].integer()
                                                          : big(all[0]) < big(all[1]);
    case Op::LessEqual: return all[0].real() <= all[1].real();
    case Op::Equal: return all[0].real() == all[1].real();
    case Op::Wrap: return wrapped(all[0], node.range);
    case Op::Within: return all[0];
    case Op::Fraction: return nearest_quotient(big(all[0]), big(all[1]));
    case Op::ToInteger: return std::isfinite(all[0].real()) ? whole_value(std::trunc(all[0].real())) : 0;
    case Op::IsNan: return std::isnan(all[0].real());
    case Op::IsInfinite: return std::isinf(all[0].real());
    case Op::IsNegative: return std::signbit(all[0].real()) && !std::isnan(all[0].real());
    default: break;
  }
  if (node.op >= Op::Length) return string_result(node.op, all);
  return node.sort == Sort::Int ? integer_result(node.op, all[0], all[1]) : float_result(node, all);
}

}  // namespace understudy::smt
