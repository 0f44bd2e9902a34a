// Asks Z3's Spacer for relations that satisfy Horn clauses, and so for invariants.
#pragma once

#include "prove/smt/solver.hpp"

namespace understudy::smt {

// That a relation, which goes by a number, holds of some integers, floats and Booleans.
struct Related {
  size_t relation;
  Terms arguments;
};

// For all values of its inputs, the premises and the condition give the conclusion; without one, they never hold.
struct Clause {
  std::vector<Related> premises;
  Term condition;
  std::optional<Related> conclusion;
};

// True only if relations were found and then shown by a separate query to do, and the encoding passes `validation`.
bool has_solution(const std::vector<Clause>& clauses, const Query& validation, Deadline deadline);

// Every term is over `state`, which holds integer and Boolean inputs.
struct Transitions {
  Terms state;
  Term is_initial;
  std::vector<std::pair<Term, Terms>> steps;  // a guard, and the next state
};

bool has_invariant_without(const Transitions& system, Term is_bad, Deadline deadline);

}  // namespace understudy::smt
