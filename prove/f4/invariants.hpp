// Proving a claim whose loops and recursion are summarised, by induction over a product of the two sides.
#pragma once

#include "prove/f4/samples.hpp"

namespace understudy::f4 {

struct Induction {
  bool holds = false;  // if both sides terminate
  Terms query;         // the last
  std::string encoding;
  std::vector<Assignment> hints;  // inputs on which a proof failed, which may or may not differ
};

// Candidates for invariants come from runs of the formulas on the sampler's inputs. `allowed` narrows the domain.
Induction induct(const Product& product, const Claim& claim, Sampler sampler, const std::vector<Assignment>& probes,
                 Term allowed, smt::Deadline deadline);

}  // namespace understudy::f4
