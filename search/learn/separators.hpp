// For every two states of a minimal machine, a shortest word that tells them apart.
#pragma once

#include <vector>

#include "search/learn/machine.hpp"

namespace understudy {

class Separators {
 public:
  // The machine must outlive it.
  explicit Separators(const Machine& machine);

  // The same in either order. Empty if nothing tells them apart.
  Word between(State a, State b) const;
  // Those between this state and every other, less any that starts another: its harmonized identifier. Never none.
  const std::vector<Word>& identifier(State state) const;

 private:
  const Machine& machine_;
  std::vector<uint16_t> lengths_;  // by pair
  std::vector<Input> firsts_;
  mutable std::vector<std::vector<Word>> identifiers_;
};

// Sorts them, and drops each that starts another.
void keep_longest(std::vector<Word>& words);

}  // namespace understudy
