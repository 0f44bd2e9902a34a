// The numeric operators, and numbers as text. Integers and decimals are exact; floats are IEEE doubles.
// Every Value that these take is a number, without a tag that `unwrapped` removes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bundles/expression/budget.hpp"
#include "bundles/expression/syntax.hpp"

namespace understudy::expressions {

// Add to Power, and BitOr to ShiftRightUnsigned.
Value arithmetic(Syntax::Operator op, const Value& a, const Value& b, Budget& budget);
Value bitwise(Syntax::Operator op, const Value& a, const Value& b);
Value negated(const Value& number);
bool is_negative(const Value& number);
bool is_finite(const Value& number);
bool is_whole(const Value& number);
// If it is whole and fits.
std::optional<int64_t> small_integer(const Value& number);

enum class Rounding { Down, Up, TowardZero, HalfUp };
// An integer, unless `number` is not finite.
Value rounded(const Value& number, Rounding rounding);
// These two take integers.
Value to_bigint(const Value& integer);
std::string radix_text(const Value& integer, int radix);
// From digits that are all valid in `radix`.
Value from_radix(std::string_view digits, int radix);
// How many of the characters that `text` starts with are digits in `radix`.
size_t count_digits(std::string_view text, int radix);
// Throws an Error if a number of so many digits is past the limit.
void check_digits(double count);

// As JavaScript writes it; a decimal keeps its places.
std::string number_text(const Value& number);
// A JavaScript numeral, with an optional sign. It is an integer unless it has a dot or an exponent.
std::optional<Value> read_number_text(std::string_view text);

}  // namespace understudy::expressions
