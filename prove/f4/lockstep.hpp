// Loops that run side by side, and loops made of others so that the two sides keep pace.
#pragma once

#include "prove/f4/product.hpp"
#include "prove/smt/substitution.hpp"

namespace understudy::f4 {

// In a step, each of its loops that continues makes one pass. One of the two may be missing.
struct Lockstep {
  std::array<const symbolic::Loop*, 2> loops{};
  std::vector<Lockstep> inner;

  // From the loops' heads to their first state, and to the state after a step, where some loop continues.
  smt::Substitution at_start() const;
  smt::Substitution after_step() const;
  Term continues() const;
  // That the two loops make their passes together.
  Term keeps_pace() const;

  // Each holds for every value of `any_position(0)`, on the runs seen so far.
  Terms candidates;
  std::vector<Assignment> states;
};

// What holds once these loops have ended.
Term after(const std::vector<Lockstep>& all);

// Each of these ends in the state in which the loops given end. Those have no loops within them.
// It starts after the first pass.
symbolic::Loop advanced(const symbolic::Loop& loop);
// A pass is two.
symbolic::Loop doubled(const symbolic::Loop& loop);
// A pass is one of `first`, and then one of `second` if that can be made so soon, as when it reads the list that
// `first` is making. Nothing unless the solver shows that an early pass does what it would have done later, on any
// input that meets `assumed`.
std::optional<symbolic::Loop> fused(const symbolic::Loop& first, const symbolic::Loop& second, Term assumed,
                                    smt::Deadline deadline);

}  // namespace understudy::f4
