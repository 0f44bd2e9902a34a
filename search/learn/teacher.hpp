// What a learner asks: anything that runs words from its initial state.
#pragma once

#include <exception>
#include <vector>

#include "search/learn/machine.hpp"

namespace understudy {

// A word that was run, with an output for each input.
struct Trace {
  Word word;
  Outputs outputs;
};

class Teacher {
 public:
  virtual ~Teacher() = default;

  // One answer for each word, which ends with its first kUnjudged. Equal results of an input have equal numbers.
  // It may throw OutOfTime.
  virtual std::vector<Outputs> ask(const std::vector<Word>& words) = 0;
};

struct OutOfTime : std::exception {};

}  // namespace understudy
