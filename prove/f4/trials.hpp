// Running inputs on both real functions: to find a difference, and to validate a formula against what they did.
#pragma once

#include <set>

#include "prove/f4/product.hpp"
#include "prove/f4/rig.hpp"
#include "prove/symbolic/simulation.hpp"

namespace understudy::f4 {

struct Sample {
  Assignment inputs;
  std::array<symbolic::Prediction, 2> predicted;
  std::array<Call, 2> calls;
  std::array<std::optional<Observation>, 2> seen;  // in each side's own terms, if it ran to its end
  std::optional<Trial> trial;                      // if the two can be compared
  bool differs = false;                            // and no waiver covers that
};

struct Validation {
  std::string fault;  // empty if the formulas passed
  std::array<size_t, 2> matched{};
  std::vector<Assignment> probes;
};

class Trials {
 public:
  // `predictor` says which inputs are in the domain, and short enough to run.
  Trials(const Pair& pair, const Product& product, const Claim& predictor, const Options& options, Rig& rig,
         WaiverBook& waivers);

  // Nothing if it is outside the domain, too long a run, or has been tried.
  std::optional<Sample> admit(const Assignment& inputs, size_t fuel);
  // Runs them, keeps them, and returns those that differ.
  std::vector<const Sample*> run(std::vector<Sample> samples);
  Validation validate(const Claim& claim) const;
  // Whether it is outside the domain, or both functions were followed to their ends on it and matched.
  bool is_settled(const Assignment& inputs) const;
  // With every sample that matched or was waived, and `difference`, if any.
  Check check(const Sample* difference);

  const std::deque<Sample>& samples() const { return samples_; }
  // How many were left out, by reason.
  std::map<std::string, uint64_t> left_out;
  // Under --money, whether a difference remains in exact arithmetic. May be empty.
  std::function<bool(const Assignment&)> counts;

 private:
  std::string key_of(const Assignment& inputs) const;
  bool is_in_domain(const Sample& sample);
  void note_endless(const Sample& sample, size_t fuel);
  void judge(Sample& sample, Run legacy, Run replacement, Ledger& ledger);
  Call legacy_call(const Sample& sample) const;

  const Pair& pair_;
  const Product& product_;
  const Claim& predictor_;
  const Options& options_;
  Rig& rig_;
  WaiverBook& waivers_;
  std::deque<Sample> samples_;
  std::set<std::string> tried_, settled_;
  std::string fault_;
  int risks_ = 0;
};

}  // namespace understudy::f4
