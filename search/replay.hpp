// Runs stored examples on a program and compares what it does with what they hold. `verify` does this to a replacement,
// and `record` to the legacy itself.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "adapters/translator.hpp"
#include "reports/terminal.hpp"

namespace understudy {

// An example, with what a program made of it.
struct Trial {
  Example example;
  Run run;
  std::vector<Outcome> outcomes;  // one for each of `run.seen`

  bool matches() const;
  // The first step that differs; else the number of outcomes.
  size_t first_differing() const;
  bool differs() const { return first_differing() < outcomes.size(); }
};

// Compares the steps of `trial.run` that have no outcome yet, and takes secrets out of any that differs.
void judge(Trial& trial, const Translator& translator, Identities& identities);

struct Matched {
  uint64_t units = 0;
  std::vector<uint64_t> calls;  // by route
};

struct ReplayJob {
  // The next examples, one a line. False at the end.
  std::function<bool(std::string& block)> next_block;
  // Called, from several threads, for each example that did not simply match, with its position in the feed.
  std::function<void(Trial&, uint64_t position)> unmatched;
  Progress& progress;
};

// Counts only the examples that `unmatched` was not called for.
Matched replay(const ReplayJob& job, const Sessions& sessions, const Translator& translator);

// Runs examples that are held as values. `next` and `done` are called from several threads.
struct RunJob {
  // Fills the empty list with at most `limit` examples. False at the end.
  std::function<bool(std::vector<Example>&, size_t limit)> next;
  std::function<void(Example&, Run&, size_t thread)> done;
  bool cover = false;
};

void run_examples(const RunJob& job, const Sessions& sessions, const Translator& translator);
// A `next` that hands out these.
std::function<bool(std::vector<Example>&, size_t)> feed_of(std::vector<Example> examples);

}  // namespace understudy
