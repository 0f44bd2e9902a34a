// Two loops that run side by side, and guesses at what stays true of them.
#pragma once

#include "prove/f4/product.hpp"
#include "prove/smt/substitution.hpp"

namespace understudy::f4 {

// In a step, each of its loops that continues makes one pass. One of the two may be missing.
struct Lockstep {
  std::array<const symbolic::Loop*, 2> loops{};
  std::vector<Lockstep> inner;
  std::optional<Role> leader;  // it makes its first pass alone

  // From the loops' heads to their first state, and to the state after a step.
  smt::Substitution at_start() const;
  smt::Substitution after_step() const;
  Term continues() const;

  // Each holds for every value of `any_position(0)`, on the runs seen so far.
  Terms candidates;
  std::vector<Assignment> states;
};

enum class Effort { Linear, Full };

// From `states`.
Terms candidates_for(const Lockstep& lockstep, const Claim& claim, Effort effort);

}  // namespace understudy::f4
