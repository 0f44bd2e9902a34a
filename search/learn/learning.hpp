// Learning from start to end: guess, test the guess, and guess again, until it passes a whole suite or a limit is met.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "search/learn/suite.hpp"
#include "search/learn/tree.hpp"

namespace understudy {

struct Lesson {
  size_t inputs;
  uint64_t seed = 1;
  size_t most_states = 200;
  std::optional<size_t> extra_states;  // without it, as many as are cheap
  bool dear = false;                   // every word needs a new process
  std::vector<Word> seeds;             // asked first
  // Whether a guess is known to be right, and needs no tests.
  std::function<bool(const Machine&)> is_right;
  // Told when a guess has stood up to many tests, as those about a program that is not finite seldom do.
  std::function<void()> promising;
};

struct Learned {
  enum class End { Exact, States, Time, Size, Contradiction };

  End end = End::Exact;
  Machine machine;    // in order
  size_t states = 0;  // the most that were allowed
  Suite suite;        // that it passed, if it is exact
  uint64_t digest = 0;
  // If it is partial, all that was observed, the shortest first. For a contradiction, the two runs.
  std::vector<Trace> traces;
};

// What the teacher throws, apart from OutOfTime, passes through.
Learned learn(Teacher& teacher, const Lesson& lesson);

// Extends the hash of a suite's words, by which a later run knows that it made the same.
uint64_t digest_with(uint64_t digest, const std::vector<Word>& words);

}  // namespace understudy
