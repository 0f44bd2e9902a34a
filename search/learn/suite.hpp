// Conformance suites. A suite is a function of a machine and a few numbers, so a bundle names one and need not hold it.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "search/invent/random.hpp"
#include "search/learn/separators.hpp"

namespace understudy {

constexpr std::string_view kSuiteName = "hsi+walks";

struct Suite {
  // It is complete for programs with up to this many states more than the machine.
  size_t extra_states = 1;
  size_t walks = 0;  // long random ones. With any, it also has short ones, and repeats every cycle
  uint64_t seed = 1;
};

class Tests {
 public:
  // The machine must be minimal and in order, and outlive this.
  explicit Tests(const Machine& machine);

  // Hands the suite over in batches, the cheap parts first, until `take` returns false. Returns whether it ended.
  using Take = std::function<bool(std::vector<Word>&)>;
  bool generate(const Suite& suite, const Take& take) const;
  // The part that every suite has: each transition, and the words that identify where it leads.
  std::vector<Word> cover() const;

  // About how large the complete part is.
  struct Size {
    double words = 0, calls = 0;
  };
  Size size(size_t extra_states) const;

  // To a random state, on for a few inputs, and then a word that identifies where that should be.
  Word probe(Random& random) const;

 private:
  class Batcher;

  Word walk(Random& random, size_t length, size_t percent_moving) const;
  bool add_walks(const Suite& suite, Batcher& batcher) const;
  bool add_complete(size_t extra_states, Batcher& batcher) const;
  bool add_identified(Word& word, State state, size_t deeper, Batcher& batcher) const;
  bool is_sink(State state) const { return moves_[state].empty(); }

  const Machine& machine_;
  Separators separators_;
  std::vector<Word> access_;
  std::vector<Word> moves_;  // by state, the inputs that leave it
};

// Each input alone, far more often than any other test repeats it.
std::vector<Word> repetitions(size_t inputs, size_t times);

}  // namespace understudy
