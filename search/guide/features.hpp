// What makes one run unlike another. A search goes on from the inputs that show a feature first, and a bundle keeps the
// smallest input for each.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "bundles/example.hpp"
#include "search/invent/dictionary.hpp"

namespace understudy {

// For each step, the pieces of code that ran. Empty where the program does not say.
using StepCoverage = std::vector<std::vector<uint64_t>>;

struct Features {
  std::vector<uint64_t> behaviours;    // pieces of code, and sorts of outcome
  std::vector<uint64_t> combinations;  // pairs of those, and those with traits of the input
  size_t rarest_step = 0;
  std::vector<uint64_t> paths;  // for each step, a name for all its behaviours together
};

class FeatureFinder {
 public:
  explicit FeatureFinder(const Dictionary& dictionary);

  Features features_of(const Example& example, const StepCoverage& coverage);

 private:
  void add_traits(const Value& value, uint64_t slot, std::vector<uint64_t>& traits) const;
  void add_combinations(const Step& step, std::vector<uint64_t> behaviours, std::vector<uint64_t>& found);

  const Dictionary& dictionary_;
  std::unordered_map<uint64_t, uint32_t> times_seen_;  // of each behaviour
  std::set<std::string, std::less<>> words_;
  std::vector<std::string> signs_;  // the words that are operators or escapes
};

constexpr uint64_t mixed(uint64_t a, uint64_t b) {
  const uint64_t product = (a ^ (b + 0x9E3779B97F4A7C15 + (a << 6) + (a >> 2))) * 0xD6E8FEB86659FD93;
  return product ^ (product >> 32);
}

// The first words of a message, before it starts to quote the input.
std::string message_head(std::string_view message);

}  // namespace understudy
