// Reads numbers, and folds arithmetic on them as each language would.
#include <charconv>
#include <cmath>

#include "bundles/number.hpp"
#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

using Division = Lexicon::Division;

constexpr int64_t kMaxExponent = 1024;
constexpr size_t kMaxDigits = 4000;

// Nothing but '/' and '%' can fail on integers.
Value exactly(char op, const Value& a, const Value& b) { return exact_arithmetic(op, a, b).value_or(Value()); }

std::optional<Value> parse_integer(std::string_view digits, int base) {
  if (digits.empty() || digits.size() > kMaxDigits) return std::nullopt;
  Value number = 0;
  for (const char& letter : digits) {
    int digit = 0;
    if (std::from_chars(&letter, &letter + 1, digit, base).ec != std::errc()) return std::nullopt;
    number = exactly('+', exactly('*', number, base), digit);
  }
  return number;
}

std::optional<Value> power(const Value& base, const Value& exponent) {
  if (!base.is(Kind::Int) || !exponent.is(Kind::Int)) return std::nullopt;
  if (exponent.integer() < 0 || exponent.integer() > kMaxExponent) return std::nullopt;
  Value result = 1;
  for (int64_t i = 0; i < exponent.integer(); ++i) result = exactly('*', result, base);
  return result;
}

std::optional<Value> fold_floats(std::string_view op, double a, double b) {
  if (op == "+") return a + b;
  if (op == "-") return a - b;
  if (op == "*") return a * b;
  if (op == "/" && b != 0) return a / b;
  return std::nullopt;
}

bool is_safe(const Value& number) { return std::abs(to_double(number)) <= kMaxSafeInteger; }

std::optional<Value> fold_integers(std::string_view op, const Value& a, const Value& b, Division division) {
  if (is_among(op, {"+", "-", "*"})) return exactly(op[0], a, b);
  if (op == "**") return power(a, b);
  if (op == "<<") {
    const std::optional<Value> factor = power(2, b);
    return factor ? std::optional(exactly('*', a, *factor)) : std::nullopt;
  }
  if (!is_among(op, {"/", "//"}) || !is_safe(a) || !is_safe(b) || b.integer() == 0) return std::nullopt;
  if (op == "/" && division == Division::Float) return fold_floats(op, to_double(a), to_double(b));
  const bool inexact_below_zero = a.integer() % b.integer() != 0 && (a.integer() < 0) != (b.integer() < 0);
  return a.integer() / b.integer() - (inexact_below_zero && division != Division::Truncate);
}

std::optional<Value> fold_doubles(std::string_view op, const Value& a, const Value& b) {
  std::optional<Value> result = fold_floats(op, to_double(a), to_double(b));
  if (is_among(op, {"**", "<<"}) && is_integer(a) && is_integer(b)) {
    result = fold_integers(op, a, b, Division::Double);
    // A shift wraps, and a power that must be rounded is the engine's to round.
    if (result && op == "<<" && (b.integer() > 31 || std::abs(to_double(*result)) > INT32_MAX)) return std::nullopt;
    if (result && compare_numbers(*result, to_double(*result)) != std::partial_ordering::equivalent) {
      return std::nullopt;
    }
  }
  return result ? std::optional(from_double(to_double(*result))) : std::nullopt;
}

std::optional<Value> fold(std::string_view op, const Value& a, const Value& b, Division division) {
  if (a.is(Tag::BigInt) || b.is(Tag::BigInt)) return std::nullopt;
  if (division == Division::Double) return fold_doubles(op, a, b);
  if (is_integer(a) && is_integer(b)) return fold_integers(op, a, b, division);
  return fold_floats(op, to_double(a), to_double(b));
}

}  // namespace

Value from_double(double number) {
  const bool whole = number == std::trunc(number) && std::abs(number) <= kMaxSafeInteger;
  return whole && !(number == 0 && std::signbit(number)) ? Value(static_cast<int64_t>(number)) : Value(number);
}

std::optional<Value> parse_number(std::string_view text, std::string_view suffixes) {
  std::string digits;
  for (const char c : text) {
    if (c != '_' && c != '\'') digits += static_cast<char>(std::tolower(c));
  }
  const bool hex = digits.starts_with("0x");
  bool real = !hex && digits.find_first_of(".e") != std::string::npos;
  while (!digits.empty() && suffixes.find(digits.back()) != std::string_view::npos) {
    if (std::isxdigit(digits.back()) && hex) break;
    real = real || std::isxdigit(digits.back());
    digits.pop_back();
  }
  if (real) {
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return error == std::errc() && *end == '\0' ? std::optional<Value>(number) : std::nullopt;
  }
  for (const auto& [prefix, base] : {std::pair{"0x", 16}, {"0b", 2}, {"0o", 8}, {"0d", 10}}) {
    if (digits.starts_with(prefix)) return parse_integer(digits.substr(2), base);
  }
  return parse_integer(digits, digits.starts_with('0') ? 8 : 10);
}

std::optional<Value> number_of(Node node) {
  if (!node) return std::nullopt;
  const Lexicon& lexicon = *node.grammar().lexicon;
  if (node.is_any({"parenthesized_expression", "parenthesized_statements"})) {
    return node.child(1) ? std::nullopt : number_of(node.child(0));
  }
  const std::string_view op = node.field("operator").text();
  if (node.is_any({"unary", "unary_operator", "unary_expression"}) && is_among(op, {"-", "+"})) {
    const std::optional<Value> operand = number_of(node.child(0));
    if (!operand || !operand->is(Tag::BigInt)) {
      return operand ? fold("*", *operand, op == "-" ? -1 : 1, lexicon.division) : std::nullopt;
    }
    return op == "-" ? std::optional(Value(Tag::BigInt, exact_text(exactly('*', *operand, -1)))) : std::nullopt;
  }
  if (node.is_any({"binary", "binary_operator", "binary_expression"})) {
    // The right side first: a long chain leans left, and most end in something that is no number.
    const std::optional<Value> right = number_of(node.field("right"));
    const std::optional<Value> left = right ? number_of(node.field("left")) : std::nullopt;
    return left && right ? fold(op, *left, *right, lexicon.division) : std::nullopt;
  }
  return lexicon.number(node);
}

}  // namespace understudy
