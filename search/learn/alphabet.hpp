// The inputs of a machine: a few calls on one object, or on a `stateful` subject, drawn from the recorded ones.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundles/head.hpp"
#include "search/invent/grounds.hpp"
#include "search/learn/machine.hpp"

namespace understudy {

constexpr size_t kMostInputs = 100;

struct Alphabet {
  std::string subject;
  std::optional<Step> construction;  // none for a `stateful` subject
  std::vector<Call> calls;           // by input

  // How many steps of an example come before the first input.
  size_t opening() const { return construction ? 1 : 0; }
  // With no observations, but for the construction's.
  Example example(const Word& word) const;
  // `put("a", 1)`.
  std::string label(Input input) const;
  // `put("a", 1), get("a")`. A long one loses its start.
  std::string labels(const Word& word) const;
  // From now on every call is made at one fixed time.
  void stop_clock();
  // With two calls of each operation. Nothing if that is no fewer, or if one operation is all there is.
  std::optional<Alphabet> narrowed() const;
};

// From the ground's recorded traces. With `signatures`, the head's parameters are known to be right, so an operation
// that has none need not have been recorded. Nothing if no object was made, or nothing can be called on it.
std::optional<Alphabet> alphabet_of(const Ground& ground, const Head& head, bool signatures);

}  // namespace understudy
