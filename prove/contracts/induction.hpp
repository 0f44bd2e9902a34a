// A loop in a proof: one pass, from any state that its invariants allow.
#pragma once

#include "prove/contracts/walker.hpp"

namespace understudy::contracts {

class Induction {
 public:
  Induction(const Walker& entry, const ir::Statement& loop);

  // The walker after the pass, whose exits are waiting to be taken.
  Walker prove();

 private:
  // An integer variable, or a length.
  struct Quantity {
    ir::Var variable;
    std::array<Term, 3> at;  // by Moment

    Term step() const;
  };
  enum Moment { kEntry, kBefore, kAfter };
  struct Pass {
    State before, after;
  };
  using History = std::function<const Pass&(Term counter)>;

  // loops.cpp
  State any_state() const;
  bool widen(const State& after);

  // summary.cpp
  Term summary(Term test);
  void hope_to_end(Term distance);
  Term unwrapped(Term before, Term after) const;
  void find_quantities();
  Term at_moment(Term sum, Moment moment) const;
  Term guess(const std::function<Term(Moment)>& holds);
  Term guessed_shapes();
  Term guessed_bounds(Term distance);
  Term guessed_contract(const Quantity* counter);

  // history.cpp
  History history(const Quantity& counter) const;
  Term earlier_passes(const Quantity& counter, const History& pass_at);
  Term collected(ir::Var variable, const Quantity& counter, const History& pass_at);
  Term running_value(const Quantity& each, const Quantity& counter, const History& pass_at);
  Term overwritten(ir::Var variable, const Quantity& counter, const History& pass_at);
  Term summed(const Quantity& each, const Quantity& counter, const History& pass_at);

  Walker entry_;
  const ir::Statement* loop_;
  std::vector<ir::Var> written_;
  std::map<ir::Var, ir::Type> types_;
  uint32_t first_term_;  // no term before it depends on the pass
  State before_, after_;
  std::vector<Quantity> quantities_;
};

}  // namespace understudy::contracts
