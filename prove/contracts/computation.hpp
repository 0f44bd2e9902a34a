// The values of the intermediate form's expressions.
#pragma once

#include "prove/contracts/symbolic.hpp"
#include "sources/ir/expr.hpp"

namespace understudy::contracts {

struct Slot {
  std::shared_ptr<const Symbolic> value;  // nothing if it is surely not set
  Term is_set;
};

struct Computed {
  Symbolic value;
  Term in_range;  // that no whole JavaScript number on the way left ±2^53; the value means nothing otherwise
  Term is_set;    // that each variable that was read is set
};

// With `is_exact`, whole numbers have no bound. Throws ir::Unsupported.
Computed compute(Theory& theory, const ir::Expr& expression, const std::vector<Slot>& slots, bool is_exact);

}  // namespace understudy::contracts
