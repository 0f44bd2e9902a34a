#include "bundles/expression/arithmetic.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {
namespace {

using Operator = Syntax::Operator;
using enum Syntax::Operator;

bool is_fraction(const Value& number) { return number.is(Tag::Decimal) || number.is(Tag::Rational); }

size_t digit_count(const Value& number) { return number.is(Kind::Tagged) ? number.payload().string().size() : 0; }

Value exact(char op, const Value& a, const Value& b) {
  std::optional<Value> result = exact_arithmetic(op, a, b);
  if (!result) fail("division by zero");
  return std::move(*result);
}

double float_arithmetic(Operator op, double a, double b) {
  switch (op) {
    case Add: return a + b;
    case Subtract: return a - b;
    case Multiply: return a * b;
    case Divide: return a / b;
    case Remainder: return std::fmod(a, b);
    // C makes these 1.
    default: return std::isnan(b) || (std::abs(a) == 1 && std::isinf(b)) ? std::nan("") : std::pow(a, b);
  }
}

std::optional<int64_t> small_arithmetic(Operator op, int64_t a, int64_t b) {
  int64_t result = 0;
  if (op == Add && !__builtin_add_overflow(a, b, &result)) return result;
  if (op == Subtract && !__builtin_sub_overflow(a, b, &result)) return result;
  if (op == Multiply && !__builtin_mul_overflow(a, b, &result)) return result;
  if (op == Remainder && b > 0) return a % b;
  return std::nullopt;
}

Value exact_operation(Operator op, const Value& a, const Value& b, Budget& budget) {
  if (a.is(Kind::Int) && b.is(Kind::Int)) {
    if (const std::optional<int64_t> result = small_arithmetic(op, a.integer(), b.integer())) return *result;
  }
  const size_t digits = digit_count(a) + digit_count(b);
  if (op == Multiply || op == Divide) check_digits(static_cast<double>(digits));
  // Reading and writing digits takes quadratic time.
  budget.step(10 + digits * digits / 10'000);
  return exact(spelling(op)[0], a, b);
}

Value exact_power(Value base, const Value& exponent, Budget& budget) {
  const std::optional<int64_t> count = small_integer(exponent);
  if (!count || *count == INT64_MIN) fail_type("a whole exponent that fits 64 bits", exponent);
  Value power = 1;
  for (int64_t left = std::abs(*count); left > 0; left /= 2) {
    if (left % 2 == 1) power = exact_operation(Multiply, power, base, budget);
    if (left > 1) base = exact_operation(Multiply, base, base, budget);
  }
  return *count < 0 ? exact('/', 1, power) : power;
}

// Whether the operation is one that JavaScript does in floating point.
bool gives_float(Operator op, const Value& a, const Value& b) {
  if (!is_finite(a) || !is_finite(b)) return true;
  if (is_fraction(a) || is_fraction(b)) {
    if (op == Power && !is_whole(b)) return true;
    const Value& other = is_fraction(a) ? b : a;
    if (other.is(Kind::Float) && !is_whole(other)) {
      fail("an exact number and the float {} do not mix; convert one with decimal() or float()", number_text(other));
    }
    return false;
  }
  if (a.is(Kind::Float) || b.is(Kind::Float)) return true;
  if (a.is(Tag::BigInt) || b.is(Tag::BigInt)) return false;
  return op == Divide || (op == Power && is_negative(b)) || (op == Remainder && !is_truthy(b));
}

std::string float_as_javascript(double number) {
  if (std::isnan(number)) return "NaN";
  if (number == 0) return "0";
  if (number < 0) return "-" + float_as_javascript(-number);
  if (std::isinf(number)) return "Infinity";
  std::array<char, 32> buffer{};
  const std::string text(buffer.data(),
                         std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::scientific).ptr);
  std::string digits = text.substr(0, text.find('e'));
  const int exponent = std::stoi(text.substr(digits.size() + 1));
  if (exponent < -6 || exponent >= 21) return fmt::format("{}e{:+}", digits, exponent);
  std::erase(digits, '.');
  if (exponent < 0) return "0." + std::string(-exponent - 1, '0') + digits;
  const size_t whole = exponent + 1;
  return digits.size() <= whole ? digits.append(whole - digits.size(), '0') : digits.insert(whole, ".");
}

}  // namespace

void check_digits(double count) {
  if (count > kMaxDigits) fail("this makes a number longer than the limit of {}", counted(kMaxDigits, "digit"));
}

Value arithmetic(Operator op, const Value& a, const Value& b, Budget& budget) {
  if (gives_float(op, a, b)) return float_arithmetic(op, to_double(a), to_double(b));
  Value result = op == Power ? exact_power(a, b, budget) : exact_operation(op, a, b, budget);
  if (is_fraction(a) || is_fraction(b)) {
    const bool decimal = a.is(Tag::Decimal) || b.is(Tag::Decimal);
    return decimal && is_integer(result) ? Value(Tag::Decimal, number_text(result)) : result;
  }
  if (!a.is(Tag::BigInt) && !b.is(Tag::BigInt)) return result;
  if (op == Power && is_negative(b)) fail("a bigint's exponent cannot be negative");
  return to_bigint(rounded(result, Rounding::TowardZero));
}

Value negated(const Value& number) {
  if (number.is(Kind::Float)) return -number.real();
  if (number.is(Kind::Int) && number.integer() != INT64_MIN) return -number.integer();
  if (!is_truthy(number)) return number;
  std::string text = number_text(number);
  text = text.starts_with('-') ? text.substr(1) : "-" + text;
  return number.is(Kind::Int) || number.is(Tag::Int) ? Value::from_digits(text) : Value(number.tag(), text);
}

bool is_negative(const Value& number) { return std::is_lt(compare_numbers(number, 0)); }

bool is_finite(const Value& number) {
  if (number.is(Kind::Float)) return std::isfinite(number.real());
  return !is_fraction(number) || number.payload().string().find_first_of("NI") == std::string::npos;
}

bool is_whole(const Value& number) {
  if (is_integer(number)) return true;
  if (!is_finite(number)) return false;
  return number.is(Kind::Float) ? std::trunc(number.real()) == number.real() : is_integer(exact('+', number, 0));
}

std::optional<int64_t> small_integer(const Value& number) {
  if (number.is(Kind::Int)) return number.integer();
  if (!is_whole(number)) return std::nullopt;
  if (number.is(Kind::Float) && std::abs(number.real()) < 0x1p63) return static_cast<int64_t>(number.real());
  const Value integer = exact('+', number, 0);
  return integer.is(Kind::Int) ? std::optional(integer.integer()) : std::nullopt;
}

Value rounded(const Value& number, Rounding rounding) {
  if (is_integer(number) || !is_finite(number)) return number;
  const bool real = number.is(Kind::Float);
  const Value rest = real ? Value(std::fmod(number.real(), 1)) : exact('%', number, 1);
  const Value whole = real ? Value(std::trunc(number.real())) : exact('-', number, rest);
  int step = 0;
  if (rounding == Rounding::Down && is_negative(rest)) step = -1;
  if (rounding == Rounding::Up && std::is_gt(compare_numbers(rest, 0))) step = 1;
  if (rounding == Rounding::HalfUp && std::is_gteq(compare_numbers(rest, 0.5))) step = 1;
  if (rounding == Rounding::HalfUp && std::is_lt(compare_numbers(rest, -0.5))) step = -1;
  if (real && std::abs(whole.real()) < 0x1p62) return static_cast<int64_t>(whole.real()) + step;
  return exact('+', whole, step);
}

Value to_bigint(const Value& integer) { return {Tag::BigInt, number_text(integer)}; }

std::string number_text(const Value& number) {
  if (number.is(Kind::Int)) return std::to_string(number.integer());
  return number.is(Kind::Float) ? float_as_javascript(number.real()) : number.payload().string();
}

size_t count_digits(std::string_view text, int radix) {
  size_t count = 0;
  int digit = 0;
  while (count < text.size() && std::from_chars(&text[count], &text[count] + 1, digit, radix).ec == std::errc()) {
    ++count;
  }
  return count;
}

std::optional<Value> read_number_text(std::string_view text) {
  const size_t prefix = text.size() > 2 && text[0] == '0' ? std::string_view("box").find(text[1] | 0x20) : 3;
  if (prefix < 3) {
    const int radix = std::array{2, 8, 16}.at(prefix);
    text.remove_prefix(2);
    return count_digits(text, radix) == text.size() ? std::optional(from_radix(text, radix)) : std::nullopt;
  }
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  const std::string numeral = (negative ? "-" : "") + std::string(text);
  if (count_digits(text, 10) == text.size()) return Value::from_digits(numeral);
  if (text != "Infinity" && text.find_first_not_of("0123456789.eE+-") != std::string_view::npos) return std::nullopt;
  char* end = nullptr;
  const double number = std::strtod(numeral.c_str(), &end);
  return *end == '\0' ? std::optional<Value>(number) : std::nullopt;
}

}  // namespace understudy::expressions
