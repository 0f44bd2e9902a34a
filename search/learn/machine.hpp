// A deterministic Mealy machine over numbered inputs and outputs. model.hpp says which calls and results they are.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

namespace understudy {

using Input = char8_t;
using Word = std::u8string;
using Output = char32_t;
using Outputs = std::u32string;
using State = uint32_t;

// The output of a call that is no behaviour to hold a program to, such as an accident. A run ends there.
constexpr Output kUnjudged = 0;
constexpr State kNowhere = UINT32_MAX;

inline auto each_input(size_t count) { return std::views::iota(Input{0}, static_cast<Input>(count)); }

struct Transition {
  Output output = kUnjudged;
  State next = kNowhere;  // nowhere after an unjudged call, or where a partial machine does not know

  bool operator==(const Transition&) const = default;
};

// It starts in state 0.
struct Machine {
  size_t inputs = 1;
  std::vector<Transition> transitions;

  size_t size() const { return transitions.size() / inputs; }
  const Transition& at(State state, size_t input) const { return transitions[state * inputs + input]; }
  // Up to and with the first transition that leads nowhere.
  Outputs run(const Word& word) const;
  State reached(const Word& word, State from = 0) const;
  // The length of the longest start of `word` whose calls are all judged.
  size_t judged(const Word& word) const;
  // Whether any state judges this input.
  bool judges(Input input) const;

  bool operator==(const Machine&) const = default;
};

// For each state, the first of the shortest words that reach it. The machine must be in order.
std::vector<Word> access_words(const Machine& machine);
// The reachable states, numbered as a breadth-first search meets them. Outputs keep their numbers.
Machine in_order(const Machine& machine);
// A shortest word of at most `longest` inputs that leads from one state to another.
std::optional<Word> path_between(const Machine& machine, State from, State to, size_t longest);

// Whether the second machine's output will do for the first's, given in this state for this input.
using Agrees = std::function<bool(State, Input, Output, Output)>;
// A shortest word on whose last input the two do not agree. What either leaves unjudged is not compared.
std::optional<Word> shortest_difference(const Machine& first, const Machine& second, const Agrees& agrees);

}  // namespace understudy
