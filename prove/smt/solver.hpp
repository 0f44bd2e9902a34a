// Asks Z3. Each encoding of a query runs in a process of its own, so a time limit always holds and the loser of a race
// costs nothing more.
#pragma once

#include <chrono>
#include <string>

#include "prove/smt/evaluator.hpp"

namespace understudy::smt {

using Deadline = std::chrono::steady_clock::time_point;

struct Query {
  Terms facts;
  // Before "unsatisfiable" counts, the solver's own form of the facts and of `observed` must give, on each probe, the
  // values that evaluation gives.
  Terms observed;
  std::vector<Assignment> probes;
  // Conditions whose truth in the model is wanted. A doubtful model will then do.
  Terms watched;
};

struct Answer {
  enum class Kind {
    Unknown,
    Unsatisfiable,
    Satisfiable,  // evaluation confirms the model
    Doubtful,     // there is a model only if some function that the solver does not know behaves as it does not
    Misencoded,   // a probe failed
  };

  Kind kind = Kind::Unknown;
  Assignment model;
  std::vector<bool> held;  // for each that is watched
  std::string encoding;    // "integers", "mixed" or "bit-vectors"; empty if no solver was needed

  bool is(Kind wanted) const { return kind == wanted; }
};

Answer solve(const Query& query, Deadline deadline);
// Computes a text in a process of its own, where Z3 may run. Empty if that fails, or is late.
std::string computed_apart(const std::function<std::string()>& work, Deadline deadline);
// In the named encoding, else in the one that would be tried first.
std::string smtlib_of(const Terms& facts, std::string_view encoding = "");

}  // namespace understudy::smt
