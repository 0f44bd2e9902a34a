#include "search/learn/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "bundles/text.hpp"
#include "reports/notation.hpp"

namespace understudy {
namespace {

constexpr size_t kMostStatesDrawn = 24;
constexpr size_t kMostTransitionsLabelled = 60;
constexpr size_t kLinesOnArrow = 3;
constexpr size_t kLongestLine = 40;
constexpr std::string_view kMark = R"(color="#c62828", fontcolor="#c62828", penwidth=2)";

// Graphviz reads entities in a label, and gives backslashes a meaning.
std::string dot_text(const std::vector<std::string>& lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    if (&line != lines.data()) text += "\\n";
    for (const char c : line) text += c == '&' ? "&amp;" : c == '"' ? "\\\"" : c == '\\' ? "\\\\" : std::string(1, c);
  }
  return text + '"';
}

std::string result_text(const Observation& seen, size_t limit) {
  if (seen.size() > 1) return notation(seen, limit);
  return seen[0].key == "return" ? notation(seen[0].value, limit) : outcome_notation(seen, limit);
}

std::string label_of(const Model& model, State state, Input input, size_t limit) {
  return abridged(model.alphabet.label(input), limit) + " / " +
         result_text(model.results[model.machine.at(state, input).output], limit);
}

// Calls `visit` with the source, the label and the target of each.
template <typename Visit>
void each_transition(const Model& model, Visit visit) {
  for (State state = 0; state < model.machine.size(); ++state) {
    for (const Input input : each_input(model.machine.inputs)) {
      const State next = model.machine.at(state, input).next;
      if (next != kNowhere) visit(state, label_of(model, state, input, std::string::npos), next);
    }
  }
}

std::string opening_of(const Model& model) {
  return fmt::format("digraph {} {{\n  node [shape=circle];\n  start [shape=point];\n  start -> s0;\n",
                     dot_text({model.alphabet.subject}));
}

// The path's states first, then those nearest the start.
std::set<State> states_to_draw(const Machine& machine, const Word& marked) {
  std::set<State> states{0};
  State state = 0;
  for (size_t i = 0; i < marked.size() && state != kNowhere && states.size() < 2 * kMostStatesDrawn; ++i)
    states.insert(state = machine.at(state, marked[i]).next);
  for (state = 0; state < machine.size() && states.size() < kMostStatesDrawn; ++state) states.insert(state);
  return states;
}

std::string step_numbers(const std::vector<size_t>& steps) {
  if (steps.size() > 3) return fmt::format("{}, {} … {}", steps[0], steps[1], steps.back());
  std::vector<std::string> numbers(steps.size());
  std::ranges::transform(steps, numbers.begin(), [](size_t step) { return std::to_string(step); });
  return joined(numbers, ", ");
}

}  // namespace

std::string to_dot(const Model& model) {
  std::string text = opening_of(model);
  each_transition(model, [&](State from, const std::string& label, State to) {
    text += fmt::format("  s{} -> s{} [label={}];\n", from, to, dot_text({label}));
  });
  return text + "}\n";
}

std::string to_aut(const Model& model) {
  std::string lines;
  size_t count = 0;
  each_transition(model, [&](State from, std::string label, State to) {
    // The format has no way to escape a quote.
    std::ranges::replace(label, '"', '\'');
    lines += fmt::format("({}, \"{}\", {})\n", from, label, to);
    ++count;
  });
  return fmt::format("des (0, {}, {})\n{}", count, model.machine.size(), lines);
}

std::string drawing_of(const Model& model, const Word& marked) {
  const Machine& machine = model.machine;
  const std::set<State> drawn = states_to_draw(machine, marked);
  const bool in_full = machine.transitions.size() <= kMostTransitionsLabelled;
  // Numbered as the report numbers the steps.
  std::map<std::pair<State, Input>, std::vector<size_t>> steps;
  State last = 0;
  for (size_t i = 0; i < marked.size(); last = machine.at(last, marked[i++]).next)
    steps[{last, marked[i]}].push_back(model.alphabet.opening() + i + 1);

  std::string text = opening_of(model) + R"(  graph [fontname="Helvetica", fontsize=11, nodesep=0.3, ranksep=0.35];
  edge [fontname="Helvetica", fontsize=10, color="#6b7580", arrowsize=0.7];
)";
  for (const State state : drawn) {
    text += fmt::format("  s{} [label=\"{}\", fontname=\"Helvetica\", fontsize=11, width=0.4, fixedsize=true];\n",
                        state, state);
    std::map<State, std::vector<std::string>> arrows;
    for (const Input input : each_input(machine.inputs)) {
      const State next = machine.at(state, input).next;
      if (!drawn.contains(next)) continue;
      if (const auto taken = steps.find({state, input}); taken != steps.end()) {
        const bool differs = taken->second.back() == model.alphabet.opening() + marked.size();
        std::vector lines{
            fmt::format(" {}: {}", step_numbers(taken->second), label_of(model, state, input, kLongestLine))};
        if (differs) lines.emplace_back("differs here");
        text += fmt::format("  s{} -> s{} [label={}, {}];\n", state, next, dot_text(lines), kMark);
      } else if (in_full || next != state) {
        arrows[next].push_back(" " + (in_full ? label_of(model, state, input, kLongestLine)
                                              : abridged(model.alphabet.label(input), kLongestLine)));
      }
    }
    for (auto& [next, lines] : arrows) {
      const size_t room = in_full ? kLinesOnArrow : 1;
      if (const size_t count = lines.size(); count > room + 1) {
        lines.resize(room);
        lines.push_back(fmt::format("and {} more", count - room));
      }
      text += fmt::format("  s{} -> s{} [label={}];\n", state, next, dot_text(lines));
    }
  }
  std::string caption = "The legacy's " + counted(machine.size(), "state");
  if (drawn.size() < machine.size()) caption += fmt::format(", of which {} are drawn", drawn.size());
  if (!in_full) caption += ", without results or calls that change nothing";
  return text + fmt::format("  label={};\n}}\n", dot_text({caption}));
}

}  // namespace understudy
