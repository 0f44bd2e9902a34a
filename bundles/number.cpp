#include "bundles/number.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>

#include "bundles/json.hpp"

namespace understudy {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;

// Keeps 10^exponent quick to compute.
constexpr int kMaxExponent = 100'000;

struct Fraction {
  Integer top;
  Integer bottom = 1;  // positive
};

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_one_of(std::string_view& text, std::string_view choices) {
  if (text.empty() || choices.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

struct Spelling {
  bool negative = false;
  std::string_view whole, fraction, divisor;
  int exponent = 0;
};

std::optional<Spelling> spell(std::string_view text) {
  Spelling number;
  number.negative = take_one_of(text, "-");
  number.whole = take_digits(text);
  if (number.whole.empty()) return std::nullopt;
  if (take_one_of(text, "/")) {
    number.divisor = take_digits(text);
    if (number.divisor.find_first_not_of('0') == std::string_view::npos) return std::nullopt;
  }
  if (take_one_of(text, ".") && (number.fraction = take_digits(text)).empty()) return std::nullopt;
  if (take_one_of(text, "eE")) {
    take_one_of(text, "+");
    const auto [end, code] = std::from_chars(text.begin(), text.end(), number.exponent);
    if (code != std::errc() || number.exponent > kMaxExponent || number.exponent < -kMaxExponent) return std::nullopt;
    text.remove_prefix(end - text.begin());
  }
  return text.empty() ? std::optional(number) : std::nullopt;
}

// Boost would read a leading zero as octal.
Integer from_digits(std::string digits) { return Integer(digits.erase(0, digits.find_first_not_of('0')).c_str()); }

std::optional<Fraction> parse(std::string_view text) {
  const std::optional<Spelling> number = spell(text);
  if (!number) return std::nullopt;
  Fraction exact{from_digits(std::string(number->whole).append(number->fraction))};
  if (number->negative) exact.top = -exact.top;
  if (!number->divisor.empty()) exact.bottom = from_digits(std::string(number->divisor));
  const int64_t exponent = number->exponent - static_cast<int64_t>(number->fraction.size());
  (exponent < 0 ? exact.bottom : exact.top) *= mp::pow(Integer(10), std::abs(exponent));
  return exact;
}

std::optional<Fraction> exactly(const Value& number) {
  if (number.is(Kind::Int)) return Fraction{number.integer()};
  if (number.is(Kind::Tagged)) return parse(number.payload().string());
  if (!std::isfinite(number.real())) return std::nullopt;
  int exponent = 0;
  Fraction exact{static_cast<int64_t>(std::ldexp(std::frexp(number.real(), &exponent), 53))};
  (exponent < 53 ? exact.bottom : exact.top) *= Integer(1) << std::abs(exponent - 53);
  return exact;
}

std::optional<Fraction> as_printed(const Value& number) {
  return number.is(Kind::Float) ? parse(float_text(number.real())) : exactly(number);
}

Fraction reduced(const Fraction& exact) {
  const Integer factor = mp::gcd(exact.top, exact.bottom) * exact.bottom.sign();
  return {exact.top / factor, exact.bottom / factor};
}

Value to_value(const Fraction& unreduced) {
  const Fraction exact = reduced(unreduced);
  if (exact.bottom == 1) return Value::from_digits(exact.top.str());
  const unsigned places = mp::msb(exact.bottom);
  const Integer scale = mp::pow(Integer(10), places);
  if (scale % exact.bottom != 0) return {Tag::Rational, exact.top.str() + "/" + exact.bottom.str()};
  std::string digits = (mp::abs(exact.top) * scale / exact.bottom).str();
  digits.insert(0, places + 1 - std::min<size_t>(digits.size(), places + 1), '0');
  digits.insert(digits.size() - places, ".").erase(digits.find_last_not_of('0') + 1);
  return {Tag::Decimal, (exact.top < 0 ? "-" : "") + digits};
}

bool is_exact_double(const Value& number) {
  return number.is(Kind::Float) ||
         (number.is(Kind::Int) && number.integer() >= -kMaxSafeInteger && number.integer() <= kMaxSafeInteger);
}

}  // namespace

bool is_json_number(std::string_view text) {
  const std::optional<Spelling> number = spell(text);
  return number && number->divisor.empty() && (number->whole.size() == 1 || number->whole[0] != '0');
}

bool is_number_text(std::string_view text) {
  if (spell(text)) return true;
  take_one_of(text, "-");
  return text == "NaN" || text == "sNaN" || text == "Infinity";
}

bool is_integer(const Value& value) { return value.is(Kind::Int) || value.is(Tag::Int) || value.is(Tag::BigInt); }

bool is_number(const Value& value) {
  return is_integer(value) || value.is(Kind::Float) || value.is(Tag::Decimal) || value.is(Tag::Rational);
}

double to_double(const Value& number) {
  if (number.is(Kind::Int)) return static_cast<double>(number.integer());
  if (number.is(Kind::Float)) return number.real();
  char* end = nullptr;
  const double top = std::strtod(number.payload().string().c_str(), &end);
  if (*end == '/') return top / std::strtod(end + 1, nullptr);
  return *end == '\0' ? top : std::nan("");
}

std::partial_ordering compare_numbers(const Value& a, const Value& b) {
  if (a.is(Kind::Int) && b.is(Kind::Int)) return a.integer() <=> b.integer();
  if (is_exact_double(a) && is_exact_double(b)) return to_double(a) <=> to_double(b);
  const std::optional<Fraction> x = exactly(a);
  const std::optional<Fraction> y = exactly(b);
  if (!x || !y) return (x ? 0 : to_double(a)) <=> (y ? 0 : to_double(b));
  return (x->top * y->bottom).compare(y->top * x->bottom) <=> 0;
}

bool within(const Value& a, const Value& b, double tolerance) {
  if (is_exact_double(a) && is_exact_double(b)) {
    // Clearly inside, even if every rounding went against it.
    const double rounding = std::max(std::abs(to_double(a)), std::abs(to_double(b))) * 1e-15;
    if (std::abs(to_double(a) - to_double(b)) + rounding < tolerance * 0.999) return true;
  }
  const std::optional<Fraction> x = as_printed(a);
  const std::optional<Fraction> y = as_printed(b);
  const std::optional<Fraction> most = as_printed(tolerance);
  if (!x || !y || !most) return exact_text(a) == exact_text(b);
  return mp::abs(x->top * y->bottom - y->top * x->bottom) * most->bottom <= most->top * x->bottom * y->bottom;
}

std::string exact_text(const Value& number) {
  if (number.is(Kind::Int)) return std::to_string(number.integer());
  const std::optional<Fraction> exact = exactly(number);
  if (!exact) return float_text(to_double(number));
  const Fraction lowest = reduced(*exact);
  return lowest.bottom == 1 ? lowest.top.str() : lowest.top.str() + "/" + lowest.bottom.str();
}

std::optional<Value> exact_arithmetic(char op, const Value& a, const Value& b) {
  const std::optional<Fraction> x = exactly(a);
  const std::optional<Fraction> y = exactly(b);
  if (!x || !y || ((op == '/' || op == '%') && y->top == 0)) return std::nullopt;
  const Integer left = x->top * y->bottom;
  const Integer right = y->top * x->bottom;
  const Integer bottom = x->bottom * y->bottom;
  switch (op) {
    case '+': return to_value({left + right, bottom});
    case '-': return to_value({left - right, bottom});
    case '*': return to_value({x->top * y->top, bottom});
    case '/': return to_value({left, right});
    default: return to_value({left % right, bottom});
  }
}

}  // namespace understudy
