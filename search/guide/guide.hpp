// Decides what a search tries next, from what its earlier inputs did. It runs nothing itself.
#pragma once

#include <unordered_map>
#include <vector>

#include "search/guide/border.hpp"

namespace understudy {

class Guide {
 public:
  // `selecting` is as for Archive.
  Guide(Inventor& inventor, bool selecting);

  // Takes what an example did that was not proposed, such as a seed.
  void learn(Example example, const StepCoverage& coverage);

  // About `calls` calls that meet their `requires`, and have not been proposed lately.
  std::vector<Example> propose(size_t calls);
  // Takes what the one at `index` did. Those that say nothing of the program need not be reported.
  void learn(size_t index, Example example, const StepCoverage& coverage);
  // One that is made as those are, and not followed up. It may have no steps.
  Example stray();

  // Whether nothing new has turned up for a while, once `least` calls have been learned from.
  bool settled(size_t least) const;
  // Whether it has run out of inputs, as it does when an operation takes none.
  bool exhausted() const { return idle_rounds_ >= 4; }
  bool can_propose() const { return !archive_.empty(); }
  Selection select(Allowance allowance) { return archive_.select(allowance, inventor_.random); }

 private:
  EntryRef enter(Example example, const StepCoverage& coverage);
  const Entry& parent();
  bool offer(Example example);
  void advance_borders(size_t calls);
  void sweep(size_t calls);

  Inventor& inventor_;
  FeatureFinder finder_;
  Archive archive_;
  std::vector<EntryRef> seeds_;
  std::vector<Example> proposed_, to_sweep_;
  size_t proposed_calls_ = 0;
  std::pair<size_t, size_t> neighbours_;  // where they are among the last proposed
  std::vector<uint64_t> hashes_;          // of `proposed_`
  // What became of recent inputs, by their hashes; null until, or unless, they are learned.
  std::unordered_map<uint64_t, EntryRef> tried_;
  std::vector<std::pair<BorderSearch, uint64_t>> borders_;  // each with the hash of the probe that it waits for
  size_t calls_ = 0, all_proposed_ = 0, calls_at_last_news_ = 0, idle_rounds_ = 0;
  bool selecting_, swept_all_ = false;
};

}  // namespace understudy
