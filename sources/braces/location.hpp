// What an assignment can name: a variable, or an item or field within one. Whoever makes a location checks that its
// positions are in range, and that nothing on the way to it is null.
#pragma once

#include <string>
#include <vector>

#include "sources/ir/builder.hpp"

namespace understudy::braces {

using namespace ir;

struct Step {
  std::string field;
  Expr position;  // if it is no field
};

struct Location {
  Var variable = -1;
  std::vector<Step> path;

  Location then(Step step) const;
};

Type nullable(const Type& type);
// Without the null that it may be.
Type present(const Type& type);
Expr present(const Expr& value);
Expr null();
Expr is_null(const Expr& value);
// The same value, in a type that holds it.
Expr typed(const Expr& value, const Type& type);
// A list of that item type, also if it is empty.
Expr list_of(const std::vector<Expr>& items, const Expr& specimen);

Type type_at(Builder& builder, const Location& location);
Expr load(Builder& builder, const Location& location);
void store(Builder& builder, const Location& location, const Expr& value);

}  // namespace understudy::braces
