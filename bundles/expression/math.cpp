// The functions and constants of Math and Number, and the methods of numbers.
#include <cmath>
#include <limits>
#include <numbers>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/builtins.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"

namespace understudy::expressions {
namespace {

using enum Syntax::Operator;
using Limits = std::numeric_limits<double>;

template <double (*function)(double)>
Held of_float(Call& call) {
  return function(to_double(call.number(0)));
}

template <Rounding rounding>
Held whole(Call& call) {
  return rounded(call.number(0), rounding);
}

Value magnitude(const Value& number) {
  if (number.is(Kind::Float)) return std::abs(number.real());
  return is_negative(number) ? negated(number) : number;
}

Held extreme(Call& call, std::partial_ordering better) {
  if (call.count() == 0) return std::is_lt(better) ? Limits::infinity() : -Limits::infinity();
  size_t best = 0;
  for (size_t i = 0; i < call.count(); ++i) {
    const std::partial_ordering order = compare_numbers(call.number(i), call.number(best));
    if (order == std::partial_ordering::unordered) return Limits::quiet_NaN();
    if (order == better) best = i;
  }
  return call.take(best);
}

Held sign(Call& call) {
  const Value& number = call.number(0);
  return is_truthy(number) ? Value(is_negative(number) ? -1 : 1) : number;
}

Held hypot(Call& call) {
  double length = 0;
  for (size_t i = 0; i < call.count(); ++i) length = std::hypot(length, to_double(call.number(i)));
  return length;
}

bool is_nan(const Value& number) { return std::isnan(to_double(number)); }

bool is_safe_integer(const Value& number) { return is_whole(number) && std::abs(to_double(number)) < 0x1p53; }

template <bool (*test)(const Value&)>
Held is_number_that(Call& call) {
  return is_number(unwrapped(call[0])) && test(unwrapped(call[0]));
}

int radix_of(const Call& call, size_t index) {
  const int64_t radix = call.integer(index, 10);
  if (radix < 2 || radix > 36) fail_type("a radix from 2 to 36", call[index]);
  return static_cast<int>(radix);
}

Held parse_int(Call& call) {
  const std::string text = without_space(key_text(call[0]));
  std::string_view rest = text;
  if (rest.starts_with('-') || rest.starts_with('+')) rest.remove_prefix(1);
  int radix = radix_of(call, 1);
  if ((!call.has(1) || radix == 16) && (rest.starts_with("0x") || rest.starts_with("0X"))) {
    radix = 16;
    rest.remove_prefix(2);
  }
  rest = rest.substr(0, count_digits(rest, radix));
  if (rest.empty()) return Limits::quiet_NaN();
  const Value integer = from_radix(rest, radix);
  return text.starts_with('-') ? negated(integer) : integer;
}

Held parse_float(Call& call) {
  std::string text = without_space(key_text(call[0]));
  // strtod would also read hexadecimal, "inf" and "nan".
  const size_t end = std::min(text.find_first_not_of("0123456789.eE+-"), text.size());
  text.resize(text.substr(end).starts_with("Infinity") ? end + 8 : end);
  char* stop = nullptr;
  const double number = std::strtod(text.c_str(), &stop);
  return stop == text.c_str() ? Limits::quiet_NaN() : number;
}

Held to_fixed(Call& call) {
  const Value& number = require_number(*call.self());
  const int64_t places = call.integer(0);
  if (places < 0 || places > 100) fail_type("a number of places from 0 to 100", call[0]);
  const std::optional<Value> scaled =
      exact_arithmetic('*', magnitude(number), {Tag::Decimal, fmt::format("1e{}", places)});
  if (!scaled || (number.is(Kind::Float) && std::abs(number.real()) >= 1e21)) return number_text(number);
  std::string text = fmt::format("{:0>{}}", number_text(rounded(*scaled, Rounding::HalfUp)), places + 1);
  if (places > 0) text.insert(text.size() - places, ".");
  return is_negative(number) ? "-" + text : text;
}

Held to_string(Call& call) {
  const int radix = radix_of(call, 0);
  if (radix == 10) return scalar_text(*call.self());
  const Value& number = require_number(*call.self());
  if (!is_whole(number)) fail_type("an integer", number);
  return radix_text(rounded(number, Rounding::Down), radix);
}

constexpr auto kFunctions = std::to_array<Builtin>({
    {"Math.abs", "v", [](Call& call) -> Held { return magnitude(call.number(0)); }},
    {"Math.acos", "v", of_float<std::acos>},
    {"Math.asin", "v", of_float<std::asin>},
    {"Math.atan", "v", of_float<std::atan>},
    {"Math.atan2", "vv",
     [](Call& call) -> Held { return std::atan2(to_double(call.number(0)), to_double(call.number(1))); }},
    {"Math.cbrt", "v", of_float<std::cbrt>},
    {"Math.ceil", "v", whole<Rounding::Up>},
    {"Math.cos", "v", of_float<std::cos>},
    {"Math.exp", "v", of_float<std::exp>},
    {"Math.floor", "v", whole<Rounding::Down>},
    {"Math.fround", "v", [](Call& call) -> Held { return double{static_cast<float>(to_double(call.number(0)))}; }},
    {"Math.hypot", "*", hypot},
    {"Math.log", "v", of_float<std::log>},
    {"Math.log10", "v", of_float<std::log10>},
    {"Math.log2", "v", of_float<std::log2>},
    {"Math.max", "*", [](Call& call) { return extreme(call, std::partial_ordering::greater); }},
    {"Math.min", "*", [](Call& call) { return extreme(call, std::partial_ordering::less); }},
    {"Math.pow", "vv",
     [](Call& call) -> Held { return arithmetic(Power, call.number(0), call.number(1), call.budget()); }},
    {"Math.round", "v", whole<Rounding::HalfUp>},
    {"Math.sign", "v", sign},
    {"Math.sin", "v", of_float<std::sin>},
    {"Math.sqrt", "v", of_float<std::sqrt>},
    {"Math.tan", "v", of_float<std::tan>},
    {"Math.trunc", "v", whole<Rounding::TowardZero>},
    {"Number.isFinite", "v", is_number_that<is_finite>},
    {"Number.isInteger", "v", is_number_that<is_whole>},
    {"Number.isNaN", "v", is_number_that<is_nan>},
    {"Number.isSafeInteger", "v", is_number_that<is_safe_integer>},
    {"Number.parseFloat", "v", parse_float},
    {"Number.parseInt", "v|v", parse_int},
    {"isFinite", "v", [](Call& call) -> Held { return is_finite(to_number(call[0])); }},
    {"isNaN", "v", [](Call& call) -> Held { return is_nan(to_number(call[0])); }},
    {"parseFloat", "v", parse_float},
    {"parseInt", "v|v", parse_int},
});

constexpr auto kMethods = std::to_array<Builtin>({{"toFixed", "|v", to_fixed}, {"toString", "|v", to_string}});

}  // namespace

const Record& constants() {
  static const Record kConstants = {
      {"Math.E", std::numbers::e},
      {"Math.LN10", std::numbers::ln10},
      {"Math.LN2", std::numbers::ln2},
      {"Math.PI", std::numbers::pi},
      {"Math.SQRT2", std::numbers::sqrt2},
      {"Number.EPSILON", Limits::epsilon()},
      {"Number.MAX_SAFE_INTEGER", kMaxSafeInteger},
      {"Number.MAX_VALUE", Limits::max()},
      {"Number.MIN_SAFE_INTEGER", -kMaxSafeInteger},
      {"Number.MIN_VALUE", Limits::denorm_min()},
      {"Number.NEGATIVE_INFINITY", -Limits::infinity()},
      {"Number.NaN", Limits::quiet_NaN()},
      {"Number.POSITIVE_INFINITY", Limits::infinity()},
  };
  return kConstants;
}

std::vector<Family> math_builtins() { return {{Receiver::None, kFunctions}, {Receiver::Scalar, kMethods}}; }

}  // namespace understudy::expressions
