// Bounds on integer variables, from comparisons that are linear in them. A bound never excludes a solution.
#pragma once

#include <limits>
#include <vector>

#include "bundles/expression/evaluator.hpp"

namespace understudy::expressions {

// Holds every 64-bit integer exactly, and the infinities.
using Wide = long double;

struct Interval {
  Wide low = -std::numeric_limits<Wide>::infinity();
  Wide high = std::numeric_limits<Wide>::infinity();
  bool operator==(const Interval&) const = default;
};

// The variables whose values are not known yet: those from the slot `first` on.
struct Unknowns {
  size_t first = 0;
  uint64_t integer_slots = 0;

  bool occur_in(const Syntax& node) const { return node.slots_read >> first != 0; }
};

// Narrows `intervals`, one for each unknown, to where `comparison` can come out as `truth`.
void narrow_by_comparison(const Syntax& comparison, bool truth, const Unknowns& unknowns, Evaluator& evaluator,
                          std::vector<Interval>& intervals);

}  // namespace understudy::expressions
