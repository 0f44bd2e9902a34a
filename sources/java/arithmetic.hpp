// Java's conversions and operators, and the static methods and constants of Math and the boxed types.
#pragma once

#include "sources/java/classes.hpp"

namespace understudy::java {

// Raises NullPointerException for null.
Expr dereferenced(Builder& builder, const Expr& value);
// A box's value; anything else as it is.
Expr unboxed(Builder& builder, const Expr& value);
// As a cast, an assignment or a call converts it. The compiler has checked that it may.
Expr converted(Builder& builder, const Expr& value, const Type& type);
// Whether a call passes the one as the other without boxing or unboxing.
bool widens(const Type& from, const Type& to);

Expr unary(Builder& builder, std::string_view op, const Expr& operand);
// Apart from `+` on strings, `&&` and `||`.
Expr binary(Builder& builder, std::string_view op, const Expr& left, const Expr& right);

// These give nothing for what is not translated. The arguments are not boxed.
Expr numeric_constant(std::string_view owner, std::string_view name);
Expr numeric_method(Builder& builder, std::string_view owner, std::string_view name,
                    const std::vector<Expr>& arguments);

}  // namespace understudy::java
