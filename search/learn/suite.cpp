#include "search/learn/suite.hpp"

#include <algorithm>

namespace understudy {
namespace {

constexpr size_t kCallsInBatch = 60'000;
constexpr size_t kRepetitions = 1100;
constexpr size_t kLongestCycle = 8;
constexpr size_t kProbesForWalk = 8;

}  // namespace

class Tests::Batcher {
 public:
  explicit Batcher(const Take& take) : take_(take) {}

  bool add(Word word) {
    calls_ += word.size();
    if (!word.empty()) words_.push_back(std::move(word));
    return calls_ < kCallsInBatch || flush();
  }

  bool flush() {
    keep_longest(words_);
    const bool more = words_.empty() || take_(words_);
    words_.clear();
    calls_ = 0;
    return more;
  }

 private:
  const Take& take_;
  std::vector<Word> words_;
  size_t calls_ = 0;
};

std::vector<Word> repetitions(size_t inputs, size_t times) {
  std::vector<Word> words;
  words.reserve(inputs);
  for (const Input input : each_input(inputs)) words.emplace_back(times, input);
  return words;
}

Tests::Tests(const Machine& machine)
    : machine_(machine), separators_(machine), access_(access_words(machine)), moves_(machine.size()) {
  for (State state = 0; state < machine.size(); ++state) {
    for (const Input input : each_input(machine.inputs)) {
      const State next = machine.at(state, input).next;
      if (next != state && next != kNowhere) moves_[state] += input;
    }
  }
}

// It seldom enters a sink, and does not stay in one.
Word Tests::walk(Random& random, size_t length, size_t percent_moving) const {
  State state = random.below(machine_.size());
  if (is_sink(state)) state = random.below(machine_.size());
  Word word = access_[state];
  for (size_t left = length; left > 0; --left) {
    if (is_sink(state) && machine_.size() > 1) left = std::min<size_t>(left, 3);
    const auto draw = [&] {
      return !is_sink(state) && random.chance(percent_moving) ? random.pick(moves_[state])
                                                              : static_cast<Input>(random.below(machine_.inputs));
    };
    const auto ends = [&](Input input) {
      const State next = machine_.at(state, input).next;
      return next == kNowhere || (is_sink(next) && next != state);
    };
    Input input = draw();
    for (size_t tries = std::min<size_t>(left - 1, 6); tries > 0 && ends(input); --tries) input = draw();
    word += input;
    state = machine_.at(state, input).next;
    if (state == kNowhere) return word;
  }
  return word + random.pick(separators_.identifier(state));
}

Word Tests::probe(Random& random) const {
  const size_t length = 2 + random.below(random.chance(70) ? 5 : 14);
  return walk(random, length, random.pick(std::array<size_t, 3>{0, 30, 70}));
}

bool Tests::add_walks(const Suite& suite, Batcher& batcher) const {
  for (Word& word : repetitions(machine_.inputs, kRepetitions)) {
    if (!batcher.add(std::move(word))) return false;
  }
  if (suite.walks == 0) return batcher.flush();
  const size_t times = std::clamp<size_t>(8000 / machine_.transitions.size(), 25, 300);
  for (State state = 0; state < machine_.size(); ++state) {
    for (const Input input : each_input(machine_.inputs)) {
      const State next = machine_.at(state, input).next;
      const auto back = next == kNowhere ? std::nullopt : path_between(machine_, next, state, kLongestCycle - 1);
      if (!back) continue;
      Word word = access_[state];
      for (size_t i = 0; i < times; ++i) (word += input) += *back;
      if (!batcher.add(word + separators_.identifier(state)[0])) return false;
    }
  }
  Random random(suite.seed);
  for (size_t i = 0; i < suite.walks; ++i) {
    const size_t length = 30 + random.below(i % 10 == 0 ? 500 : 100);
    if (!batcher.add(walk(random, length, i % 2 == 0 ? 30 : 80))) return false;
    for (size_t k = 0; k < kProbesForWalk; ++k) {
      if (!batcher.add(probe(random))) return false;
    }
  }
  return batcher.flush();
}

// Adds `word`, which leads to `state`, with each ending of at most `deeper` inputs and then each identifying word.
bool Tests::add_identified(Word& word, State state, size_t deeper, Batcher& batcher) const {
  if (state == kNowhere) return batcher.add(word);
  for (const Word& separator : separators_.identifier(state)) {
    if (!batcher.add(word + separator)) return false;
  }
  for (const Input input : each_input(deeper > 0 ? machine_.inputs : 0)) {
    word += input;
    if (!add_identified(word, machine_.at(state, input).next, deeper - 1, batcher)) return false;
    word.pop_back();
  }
  return true;
}

bool Tests::generate(const Suite& suite, const Take& take) const {
  Batcher batcher(take);
  return add_walks(suite, batcher) && add_complete(suite.extra_states, batcher);
}

std::vector<Word> Tests::cover() const {
  std::vector<Word> all;
  const Take take = [&](std::vector<Word>& words) {
    all.insert(all.end(), words.begin(), words.end());
    return true;
  };
  Batcher batcher(take);
  add_complete(0, batcher);
  return all;
}

bool Tests::add_complete(size_t extra_states, Batcher& batcher) const {
  for (State state = 0; state < machine_.size(); ++state) {
    Word word = access_[state];
    if (!add_identified(word, state, 0, batcher)) return false;
    for (const Input input : each_input(machine_.inputs)) {
      word = access_[state] + input;
      const State next = machine_.at(state, input).next;
      const bool has_own_turn = next != kNowhere && access_[next] == word;
      if (!has_own_turn && !add_identified(word, next, extra_states, batcher)) return false;
    }
  }
  return batcher.flush();
}

Tests::Size Tests::size(size_t extra_states) const {
  std::vector<Size> reaching(machine_.size());
  for (State state = 0; state < machine_.size(); ++state)
    reaching[state] = {1, static_cast<double>(access_[state].size())};
  for (size_t depth = 0; depth <= extra_states; ++depth) {
    std::vector<Size> further(machine_.size());
    for (size_t i = 0; i < machine_.transitions.size(); ++i) {
      const Size& from = reaching[i / machine_.inputs];
      const State next = machine_.transitions[i].next;
      if (next == kNowhere) continue;
      further[next].words += from.words;
      further[next].calls += from.calls + from.words;
    }
    reaching = std::move(further);
  }
  Size total;
  for (State state = 0; state < machine_.size(); ++state) {
    for (const Word& separator : separators_.identifier(state)) {
      total.words += reaching[state].words;
      total.calls += reaching[state].calls + reaching[state].words * static_cast<double>(separator.size());
    }
  }
  return total;
}

}  // namespace understudy
