#include "search/learn/machine.hpp"

#include <algorithm>
#include <map>

namespace understudy {

Outputs Machine::run(const Word& word) const {
  Outputs outputs;
  outputs.reserve(word.size());
  for (State state = 0; outputs.size() < word.size() && state != kNowhere;) {
    const Transition& taken = at(state, word[outputs.size()]);
    outputs += taken.output;
    state = taken.next;
  }
  return outputs;
}

State Machine::reached(const Word& word, State from) const {
  for (size_t i = 0; i < word.size() && from != kNowhere; ++i) from = at(from, word[i]).next;
  return from;
}

size_t Machine::judged(const Word& word) const {
  const Outputs outputs = run(word);
  return std::min(outputs.size(), outputs.find(kUnjudged));
}

bool Machine::judges(Input input) const {
  for (State state = 0; state < size(); ++state) {
    if (at(state, input).output != kUnjudged) return true;
  }
  return false;
}

std::vector<Word> access_words(const Machine& machine) {
  std::vector<Word> words(1);
  for (size_t i = 0; i < machine.transitions.size(); ++i) {
    if (machine.transitions[i].next == words.size())
      words.push_back(words[i / machine.inputs] + static_cast<Input>(i % machine.inputs));
  }
  return words;
}

Machine in_order(const Machine& machine) {
  Machine ordered{machine.inputs};
  std::vector<State> met{0};
  std::vector<State> numbers(machine.size(), kNowhere);
  numbers[0] = 0;
  for (size_t done = 0; done < met.size(); ++done) {
    for (size_t input = 0; input < machine.inputs; ++input) {
      const auto [output, next] = machine.at(met[done], input);
      if (next != kNowhere && numbers[next] == kNowhere) {
        numbers[next] = met.size();
        met.push_back(next);
      }
      ordered.transitions.push_back({output, next == kNowhere ? kNowhere : numbers[next]});
    }
  }
  return ordered;
}

std::optional<Word> path_between(const Machine& machine, State from, State to, size_t longest) {
  std::vector<std::pair<State, Word>> met{{from, {}}};
  std::vector<bool> known(machine.size());
  for (size_t done = 0; done < met.size(); ++done) {
    const auto [state, word] = met[done];
    if (state == to) return word;
    for (size_t input = 0; input < machine.inputs && word.size() < longest; ++input) {
      const State next = machine.at(state, input).next;
      if (next == kNowhere || known[next]) continue;
      known[next] = true;
      met.emplace_back(next, word + static_cast<Input>(input));
    }
  }
  return std::nullopt;
}

std::optional<Word> shortest_difference(const Machine& first, const Machine& second, const Agrees& agrees) {
  using Pair = std::pair<State, State>;
  std::map<Pair, std::pair<Pair, Input>> came_from{{{0, 0}, {}}};
  std::vector<Pair> met{{0, 0}};
  for (size_t done = 0; done < met.size(); ++done) {
    const Pair here = met[done];
    for (const Input input : each_input(first.inputs)) {
      const Transition& a = first.at(here.first, input);
      const Transition& b = second.at(here.second, input);
      if (a.output == kUnjudged || b.output == kUnjudged) continue;
      if (!agrees(here.first, input, a.output, b.output)) {
        Word word(1, input);
        for (Pair at = here; at != met[0]; at = came_from[at].first) word += came_from[at].second;
        return Word(word.rbegin(), word.rend());
      }
      if (a.next != kNowhere && b.next != kNowhere && came_from.try_emplace({a.next, b.next}, here, input).second)
        met.emplace_back(a.next, b.next);
    }
  }
  return std::nullopt;
}

}  // namespace understudy
