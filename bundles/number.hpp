// Exact arithmetic on every kind of number that a value can be: integers of any length, floats, decimals and fractions.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bundles/value.hpp"

namespace understudy {

constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;

bool is_json_number(std::string_view text);
// The text of a decimal or a fraction, "NaN" and "Infinity" included.
bool is_number_text(std::string_view text);

bool is_number(const Value& value);
bool is_integer(const Value& value);

// The rest take numbers.
double to_double(const Value& number);
// By exact value. NaN is unordered.
std::partial_ordering compare_numbers(const Value& a, const Value& b);
// Whether |a - b| <= tolerance. Floats count as the decimals that they print as, so 1.01 is within 0.01 of 1.0.
bool within(const Value& a, const Value& b, double tolerance);
// A text that two numbers share just when their exact values are equal.
std::string exact_text(const Value& number);

// One of + - * / %, exactly, on finite numbers; `%` takes the dividend's sign. The result is an integer where it is
// whole, else a decimal where one holds it, else a fraction. Nothing if an operand is not finite or the divisor is 0.
std::optional<Value> exact_arithmetic(char op, const Value& a, const Value& b);

}  // namespace understudy
