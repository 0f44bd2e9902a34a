#include "search/learn/separators.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace understudy {
namespace {

// Those that tell most states apart come first, so that separators are alike and identifiers small.
std::vector<Input> telling_inputs(const Machine& machine) {
  std::vector<size_t> confused(machine.inputs);
  for (size_t input = 0; input < machine.inputs; ++input) {
    Outputs outputs;
    for (State state = 0; state < machine.size(); ++state) outputs += machine.at(state, input).output;
    std::ranges::sort(outputs);
    for (const Output output : outputs) confused[input] += std::ranges::equal_range(outputs, output).size();
  }
  std::vector<Input> inputs(machine.inputs);
  std::iota(inputs.begin(), inputs.end(), 0);
  std::ranges::stable_sort(inputs, {}, [&](Input input) { return confused[input]; });
  return inputs;
}

}  // namespace

Separators::Separators(const Machine& machine)
    : machine_(machine),
      lengths_(machine.size() * machine.size()),
      firsts_(lengths_.size()),
      identifiers_(machine.size()) {
  const size_t size = machine.size();
  const std::vector<Input> inputs = telling_inputs(machine);
  std::vector<std::vector<State>> sources(machine.transitions.size());  // by target and input
  std::vector<std::pair<State, State>> found;
  uint16_t length = 1;
  const auto separate = [&](State a, State b, Input input) {
    if (lengths_[a * size + b] != 0) return;
    lengths_[a * size + b] = lengths_[b * size + a] = length;
    firsts_[a * size + b] = firsts_[b * size + a] = input;
    found.emplace_back(a, b);
  };
  for (const Input input : inputs) {
    for (State a = 0; a < size; ++a) {
      const auto [output, next] = machine.at(a, input);
      if (next != kNowhere) sources[next * machine.inputs + input].push_back(a);
      for (State b = 0; b < a; ++b) {
        if (output != machine.at(b, input).output) separate(a, b, input);
      }
    }
  }
  while (!found.empty()) {
    const std::vector<std::pair<State, State>> shorter = std::exchange(found, {});
    ++length;
    for (const Input input : inputs) {
      for (const auto& [first, second] : shorter) {
        for (const State a : sources[first * machine.inputs + input]) {
          for (const State b : sources[second * machine.inputs + input]) separate(a, b, input);
        }
      }
    }
  }
}

Word Separators::between(State a, State b) const {
  Word word(lengths_[a * machine_.size() + b], 0);
  const size_t size = machine_.size();
  for (Input& input : word) {
    input = firsts_[a * size + b];
    std::tie(a, b) = std::pair(machine_.at(a, input).next, machine_.at(b, input).next);
  }
  return word;
}

const std::vector<Word>& Separators::identifier(State state) const {
  std::vector<Word>& words = identifiers_[state];
  if (!words.empty()) return words;
  for (State other = 0; other < machine_.size(); ++other) words.push_back(between(state, other));
  keep_longest(words);
  words.shrink_to_fit();
  return words;
}

void keep_longest(std::vector<Word>& words) {
  std::ranges::sort(words);
  size_t kept = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i + 1 == words.size() || !words[i + 1].starts_with(words[i])) std::swap(words[kept++], words[i]);
  }
  words.resize(kept);
}

}  // namespace understudy
