// A machine with what its numbers mean, and the evidence for it. docs/models.md gives its form in a bundle.
#pragma once

#include <string>
#include <vector>

#include "search/learn/alphabet.hpp"
#include "search/learn/learning.hpp"

namespace understudy {

struct Model {
  Alphabet alphabet;
  std::vector<Observation> results{{}};  // by output; the first stands for kUnjudged
  Machine machine;
  // An exact model's program passed this suite, whose words have this digest.
  std::optional<Suite> suite;
  uint64_t digest = 0;
  // A partial model's machine is only a guess. Its program ran these.
  std::vector<Trace> traces;
  std::string limit;  // what made it partial: "it has more than 200 states"

  bool exact() const { return suite.has_value(); }
  // How many calls it takes to reach the furthest state.
  size_t depth() const { return access_words(machine).back().size(); }
  // With the observations that `trace` holds.
  Example example(const Trace& trace) const;
};

// What was learned, with its outputs numbered afresh and only their results kept.
Model model_of(Learned learned, Alphabet alphabet, const std::vector<Observation>& results);

Value to_value(const Model& model);
// Throws an Error if one is damaged, or names a suite that this release does not have.
std::vector<Model> models_in(const Head& head);

}  // namespace understudy
