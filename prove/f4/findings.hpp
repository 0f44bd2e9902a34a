// What the engine has learned of a pair, and how the report words it.
#pragma once

#include "prove/f4/trials.hpp"

namespace understudy::f4 {

struct Findings {
  const Sample* difference = nullptr;
  std::string method;  // how it was proved; empty if it was not
  std::string encoding;
  std::string fault;  // validation failed, so no proof counts
  std::string doubt;  // why no proof was found
  bool assumes_termination = false, meets_unsupported = false;
  int depth = 0;  // up to which unrolled loops agree
  size_t solver_made = 0, branches_unreached = 0;
  std::array<size_t, 2> validated{};
  Check check;

  // Blames the unsupported construct that `inputs` reach, or else the first.
  void note_stop(const Claim& claim, const std::optional<Assignment>& inputs);
  // For a model on which the real programs did not differ.
  void note_unconfirmed(const Product& product, const Claim& claim, const smt::Answer& answer,
                        const std::string& absence);
  // Fills in `check`.
  void finish(const Setting& setting, const Pair& pair, const Options& options, Rig& rig, const Product& product,
              const Claim& predictor, Trials& trials);
};

// By the laxer comparison, that across languages.
bool alike_at_a_glance(const Observation& a, const Observation& b);
// Whether the formulas differ on the inputs, or cannot tell.
bool differs_exactly(const Product& product, const Claim& claim, const Assignment& inputs);

}  // namespace understudy::f4
