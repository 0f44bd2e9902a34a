// The run, compare and shrink engine: it looks for inputs on which an oracle faults the replacement.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "search/comparison_run.hpp"
#include "search/invent/inventor.hpp"
#include "search/oracle.hpp"

namespace understudy {

// After this many, more of the same would only cost time.
constexpr size_t kEnoughDifferences = 3000;

// Enters what an oracle found, with the reason for anything that it could not judge.
void enter_examined(Ledger& ledger, const Translator& translator, const Examined& examined);

// The smallest input near the trial's that has the difference `id`, within the oracle's deadline. This enters nothing.
Trial shrunk(Trial trial, const std::string& id, Oracle& oracle, const Ledger& ledger, const Inventor& inventor);

class Hunt {
 public:
  Hunt(ReplacementRun& run, Oracle& oracle, const std::string& runner);

  // Tries `guided` calls that follow coverage, and `blind` that do not, both scaled by --budget, which also limits the
  // time.
  void search(const Ground& ground, size_t guided, size_t blind);
  // One for each route, in their order. The hunt is spent.
  std::vector<Check> checks();

 private:
  void enter(std::vector<Examined>& all, Inventor& inventor);

  ReplacementRun& run_;
  Oracle& oracle_;
  Ledger ledger_;
  Clock::time_point deadline_;
  std::map<std::string, std::set<uint64_t>> shrunk_;  // for each difference, the sorts of input that were shrunk
  std::map<size_t, const char*> cut_short_;           // by route: how
  bool given_up_ = false;                // a program failed so often in this search that it is given no more
  size_t differing_ = 0, invented_ = 0;  // in this search
};

}  // namespace understudy
