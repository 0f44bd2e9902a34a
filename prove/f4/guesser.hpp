// Makes the guesses of candidates.hpp, and keeps those that hold in every state that was seen.
#pragma once

#include <set>

#include "prove/f4/candidates.hpp"
#include "prove/f4/equations.hpp"

namespace understudy::f4 {

// A term, and the condition on which it means anything.
struct Quantity {
  Term term, defined;
  Term start, next;  // if it is part of the state
};

class Guesser {
 public:
  Guesser(const Lockstep& lockstep, const Claim& claim);
  Terms guess(Effort effort);

 private:
  using Loop = symbolic::Loop;
  using Recursion = symbolic::Recursion;

  // candidates.cpp
  void find_context(const Terms& mentioned);
  bool is_seen(Term fact);
  bool offer(Term defined, Term fact);
  void guess_equal();
  void guess_order(const Quantity& state, Term defined, Term a, Term b);
  void guess_bounds();
  std::vector<Row> values_of(const Terms& columns, Term where);
  Terms offer_equations(const Terms& columns, Term where);
  void guess_equations(Term where, Effort effort);
  void guess_from_tests(Effort effort);

  // patterns.cpp
  void guess_lists();
  void guess_items(const Loop& loop, size_t list, size_t index);
  void guess_counts();
  void guess_growth();
  Terms tests();
  void guess_cases();
  void guess_call(const Recursion& recursion, const Terms& arguments, Term defined);
  void guess_calls(const Recursion& recursion);

  const Lockstep& lockstep_;
  std::vector<std::shared_ptr<const Recursion>> recursions_;
  std::deque<smt::Evaluator> rows_;
  std::vector<Quantity> state_, context_, derived_;
  Terms constants_, found_;
  std::set<long double> sizes_;  // of the bounded numbers that the loops mention
  Term entered_ = smt::truth(true);
};

}  // namespace understudy::f4
