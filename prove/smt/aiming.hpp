// Guessing inputs that meet rare conditions, where a solver is slow: it works backwards through remainders and
// wrapping, and bisects float arithmetic. Nothing is promised of the guesses.
#pragma once

#include "prove/smt/solver.hpp"

namespace understudy::smt {

// Each is one of `starts` with one input changed, to put a comparison or a wrapping within `roots` on its border.
std::vector<Assignment> aimed_at_borders(const Terms& roots, const std::vector<Assignment>& starts, Deadline deadline);

}  // namespace understudy::smt
