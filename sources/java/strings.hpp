// Java's strings.
#pragma once

#include "sources/java/classes.hpp"

namespace understudy::java {

// As `+` and String.valueOf write it.
Expr as_text(Builder& builder, const Classes& classes, const Expr& value);
// `a.equals(b)`, where `a` may be null as for Objects.equals.
Expr equals(const Expr& a, const Expr& b);
// Nothing if the method is not translated.
Expr string_method(Builder& builder, const Expr& text, std::string_view name, const std::vector<Expr>& arguments);

}  // namespace understudy::java
