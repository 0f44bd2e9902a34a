// Equality and order as expressions have them: by structure and exact numeric value, through what `unwrapped` removes.
#pragma once

#include <compare>
#include <string>

#include "bundles/value.hpp"

namespace understudy::expressions {

// NaN is the same as NaN.
bool same_value(const Value& a, const Value& b);
// `===`, for which a NaN on its own equals nothing.
bool strictly_equal(const Value& a, const Value& b);
bool contains(const List& items, const Value& wanted);
// As multisets.
bool same_items(const List& a, const List& b);

// A text that two values share just when they are the same value.
std::string identity_of(const Value& value);

// Of two numbers, or of two strings by UTF-16 units. Throws an Error for anything else.
std::partial_ordering order_of(const Value& a, const Value& b);

}  // namespace understudy::expressions
