// The one door through which what was observed enters the corpus. It leaves out what cannot be replayed and takes
// secrets out, and lists both as gaps.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "adapters/translator.hpp"
#include "bundles/corpus.hpp"
#include "bundles/secrets.hpp"

namespace understudy {

// Gaps, collected from several threads.
class GapList {
 public:
  void add(Gap gap);
  // In a stable order.
  std::vector<Gap> sorted() const;

 private:
  std::mutex mutex_;
  std::vector<Gap> gaps_;
};

class Intake {
 public:
  // `threads` may call `take` at once, each with its own number.
  Intake(const Head& head, ExampleSet& examples, GapList& gaps, size_t threads);

  // If this has to change its inputs, it is set aside to be run again.
  void take(Example example, size_t thread);
  // Fills the example in from a run of the legacy, up to any crash, and takes it. If `final`, its inputs are left
  // alone.
  void take(Example example, Run run, size_t thread, bool final);
  // Takes one whose inputs are final.
  void store(Example& example, size_t thread);
  // Moves all that was taken into the set, and returns what was set aside.
  std::vector<Example> flush();

  // Takes out of the set, and returns with stand-ins, the examples that were passed another's secret under no name.
  std::vector<Example> recall();

  // Those that were replaced.
  const Secrets& secrets() const { return secrets_; }

 private:
  void note_secret(const Call& call, const Path& path, const std::string& secret);

  const Head& head_;
  ExampleSet& examples_;
  GapList& gaps_;
  // Aligned so that two threads do not write to one cache line.
  struct alignas(64) Tray {
    std::string lines;
    std::vector<Example> altered;
  };
  std::vector<Tray> trays_;
  std::mutex noting_;
  Secrets secrets_, passed_;  // all, and those of the inputs
};

}  // namespace understudy
