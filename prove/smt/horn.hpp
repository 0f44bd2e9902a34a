// Asks Z3's Spacer for an invariant of a transition system.
#pragma once

#include "prove/smt/solver.hpp"

namespace understudy::smt {

// Every term is over `state`, which holds integer and Boolean inputs.
struct Transitions {
  Terms state;
  Term is_initial;
  std::vector<std::pair<Term, Terms>> steps;  // a guard, and the next state
};

// True only if an invariant was found, and then shown to be one by a separate query.
bool has_invariant_without(const Transitions& system, Term is_bad, Deadline deadline);

}  // namespace understudy::smt
