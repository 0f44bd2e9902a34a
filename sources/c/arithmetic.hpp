// C's conversions and operators, and the functions of its library that take only numbers. A comparison gives a Boolean,
// which counts as an `int` wherever a number is wanted.
#pragma once

#include "sources/c/unit.hpp"

namespace understudy::c_source {

Expr truth_of(const Expr& value);
Expr converted(Builder& builder, const Expr& value, const Type& type);
Expr unary(Builder& builder, std::string_view op, const Expr& operand);
Expr binary(Builder& builder, std::string_view op, const Expr& left, const Expr& right);

// Whether the call is there only for its truth, or to be compared with 0.
bool is_only_tested(Node call, bool also_for_sign);
// Whether it names a function of <math.h>, <ctype.h> or the like, which a file may declare for itself.
bool is_numeric_function(std::string_view name);
// Nothing if the library has no such function that is translated.
Expr numeric_function(Builder& builder, Node call, std::string_view name, const std::vector<Expr>& arguments);

}  // namespace understudy::c_source
