// Runs invented inputs on one program, and says which of the results are its behaviour.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/guide/features.hpp"
#include "search/invent/inventor.hpp"
#include "search/program_text.hpp"

namespace understudy {

// One for each example, in order. Each session gets a fixed share, so that a seed gives the same runs.
std::vector<Run> run_all(const std::vector<Example>& examples, const Sessions& sessions, const Translator& translator,
                         bool cover);

// Replaces `sessions`, which are sandboxed and measure coverage, with ones that run probed copies of `files`; unless
// those do not load, or do not treat the seeds just as the files themselves do.
void prefer_probes(const Host& host, const std::vector<fs::path>& files, const std::vector<Example>& seeds,
                   const Translator& translator, std::optional<Seconds> timeout, Sessions& sessions);

StepCoverage coverage_of(const Run& run);

// The first step that a shim could not make, whose error is not the program's behaviour; else the number of steps.
size_t first_refused(const Run& run);
// Fills the example in from a run, with the answers and reads that the run made. Returns how many steps have a result.
size_t adopt(Example& example, Run& run);

// Why the legacy's run of an invented input cannot be held against a replacement.
struct Unusable {
  enum class Cause { Accident, Crash, Hang, Denied, Excess, Unanswered, Clock };

  Cause cause;
  Call call;
  std::string what;             // "raised IndexError at lib.py:12"
  bool of_replacement = false;  // where no legacy ran, it may be the replacement's run that says nothing
};

// Adapts the inventor to why some of a round's `inputs` were unusable.
void heed(const std::vector<Unusable::Cause>& causes, size_t inputs, Inventor& inventor);

// Fills the example in from the legacy's run, and ends it before the first step that is unusable.
std::optional<Unusable> adopt_invented(Example& example, Run& run, Accidents& accidents);

}  // namespace understudy
