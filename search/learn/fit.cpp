#include "search/learn/fit.hpp"

#include <set>

#include "bundles/json.hpp"

namespace understudy {
namespace {

constexpr size_t kBytesOfMachine = 400'000;
constexpr size_t kBytesOfTraces = 100'000;

// Adds to `known`, and returns about how many bytes the results that it lacked take.
size_t new_bytes(const Outputs& outputs, const std::vector<Observation>& results, std::set<Output>& known) {
  size_t bytes = 0;
  for (const Output output : outputs)
    bytes += known.insert(output).second ? to_json(results[output]).size() * 5 / 4 + 10 : 0;
  return bytes;
}

}  // namespace

void fit(Learned& learned, const std::vector<Observation>& results) {
  Machine& machine = learned.machine;
  std::set<Output> known;
  size_t kept = 0;
  for (size_t bytes = 0; kept < machine.size() && bytes <= kBytesOfMachine; ++kept) {
    for (size_t input = 0; input < machine.inputs; ++input)
      bytes += new_bytes({machine.at(kept, input).output}, results, known);
  }
  if (kept == machine.size()) return;
  learned.end = Learned::End::Size;
  for (Transition& transition : machine.transitions)
    transition.next = transition.next < kept ? transition.next : kNowhere;
  machine = in_order(machine);
}

std::vector<Trace> fitting(const std::vector<Trace>& traces, const std::vector<Observation>& results) {
  std::vector<Trace> kept;
  std::set<Output> known;
  size_t bytes = 0;
  for (const auto& [word, outputs] : traces) {
    size_t steps = 0;
    for (; steps < outputs.size() && outputs[steps] != kUnjudged && bytes < kBytesOfTraces; ++steps)
      bytes += 8 + new_bytes({outputs[steps]}, results, known);
    if (steps > 0) kept.push_back({word.substr(0, steps), outputs.substr(0, steps)});
  }
  return kept;
}

}  // namespace understudy
