// What Ruby's operators, and the methods of its numbers, do to values.
#pragma once

#include "sources/ruby/names.hpp"

namespace understudy::ruby {

Expr truthy(Builder& builder, const Expr& value);
Expr same(Builder& builder, const Expr& a, const Expr& b);
// As a hash compares keys: 1 is not 1.0.
Expr same_key(Builder& builder, const Expr& a, const Expr& b);
// < <= > >= where Ruby goes through <=>, which fails on NaN.
Expr compared(Builder& builder, std::string_view symbol, const Expr& a, const Expr& b);
Expr binary(Builder& builder, Node where, std::string_view symbol, const Expr& a, const Expr& b);
// to_s and inspect.
Expr text_of_value(Builder& builder, const Expr& value);
Expr inspected(Builder& builder, const Expr& value);
Expr formatted(Builder& builder, const Expr& pattern, const std::vector<Expr>& values);

// Either end may be nil.
Expr range(const Expr& from, const Expr& to, bool inclusive);
bool is_range(const Expr& value);
Expr covers(Builder& builder, const Expr& range, const Expr& value);
// A string as a symbol, or the reverse.
Expr rewired(const Expr& text, Wire wire);
Expr symbol(Builder& builder, std::string_view name);

// numbers.cpp. The first two take one shape each.
Expr arithmetic(Builder& builder, std::string_view symbol, const Expr& a, const Expr& b);
Expr number_method(Builder& builder, const Expr& number, std::string_view name, const std::vector<Expr>& given);
Expr math_function(Builder& builder, std::string_view name, const std::vector<Expr>& given);
// The least significant first.
Walk digits(Builder& builder, Node where, const Expr& number);
// Integers add exactly, and floats with Kahan and Babuska's compensation.
Expr sum(Builder& builder, Node where, const Walk& items, const Expr& start);

}  // namespace understudy::ruby
