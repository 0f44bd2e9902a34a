// Functions that a proof of contracts knows only by their result's type and their contract.
#pragma once

#include "sources/directives.hpp"
#include "sources/ir/builder.hpp"

namespace understudy::ir {

inline bool is_extern(Builder& builder, Node function) {
  if (!builder.sources().is_for_contracts) return false;
  return function.is("function_signature") || has_directive(opening_comments(function), "extern");
}

inline void return_from_extern(Builder& builder, Node function, const std::vector<Var>& arguments, const Type& result) {
  std::vector<Expr> given;
  for (const Var each : arguments) given.push_back(builder.read(each));
  builder.return_value(builder.event({"extern", std::string(function.field("name").text())}, given, result));
}

}  // namespace understudy::ir
