// A claim whose loops and recursion are summarised, as Horn clauses.
#pragma once

#include "prove/f4/lockstep.hpp"
#include "prove/smt/horn.hpp"

namespace understudy::f4 {

// They have a solution only if the two sides agree wherever `assumed` holds. The candidates of `loops` are invariants,
// and `complete` adds what is known of the terms in some facts. The last clause is the goal.
std::vector<smt::Clause> clauses_of(const Claim& claim, const std::vector<Lockstep>& loops, Term assumed,
                                    const std::function<Terms(const Terms&)>& complete);

}  // namespace understudy::f4
