// The arithmetic that C and Java share. An expression's type in the form is its static type in the source.
#pragma once

#include <string_view>
#include <vector>

#include "sources/ir/builder.hpp"

namespace understudy::braces {

using namespace ir;

Expr int32(int64_t number);
// 0, 0.0 or false.
Expr zero(const Type& type);
// The digits of a floating literal, decimal or hexadecimal, rounded once to the width.
Expr float_literal(Node literal, std::string_view digits, int bits);

// What is narrower than `int` becomes one.
Type promoted(const Type& type);
// The type in which an operator works on the two.
Type balanced(const Type& a, const Type& b);
// Any number to a float, or an integer to an integer, by wrapping.
Expr as_number(const Expr& number, const Type& type);

bool is_comparison(std::string_view op);
Expr compared(std::string_view op, const Expr& a, const Expr& b);
// One of + - * / % & | ^ on numbers of one type. An integer result is not yet wrapped, and needs a divisor other than
// 0.
Expr computed(std::string_view op, const Expr& a, const Expr& b);
Expr complement(const Expr& number);
// Whether the number lies between the two, or is one of them.
Expr is_between(const Expr& number, int64_t low, int64_t high);

// Whether both maths libraries have this function, which the form lacks, with so many parameters.
bool is_transcendental(std::string_view name, size_t parameters);

}  // namespace understudy::braces
