// Exploring: invents inputs from the recorded ones, runs them on the legacy in the sandbox, and keeps those that pin
// its behaviour down. docs/exploring.md describes it.
#pragma once

#include <vector>

#include "adapters/host.hpp"
#include "record/intake.hpp"
#include "search/invent/grounds.hpp"
#include "search/run_options.hpp"

namespace understudy {

struct Explored {
  uint64_t calls = 0;
  std::vector<Example> covering;  // a few of the examples, which reach all the code that any does
};

// What is kept goes to `found`, and has yet to be rechecked.
Explored explore(std::vector<Ground> grounds, const Host& legacy, const Head& head, const RunOptions& options,
                 Seconds each_subject, ExampleSet& found, GapList& gaps);

}  // namespace understudy
