// Runs the bundle on mutants of the replacement. One that passes is a bug that the bundle would miss, or no bug at all.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/shard.hpp"
#include "search/comparison_run.hpp"

namespace understudy {

struct Mutant {
  enum class Fate { Killed, Survived, DidNotLoad, Undecided, NotRun };

  uint64_t number;   // from 1, in the whole run
  std::string file;  // as messages show it
  int line;
  std::string kind;
  Fate fate = Fate::NotRun;
  std::string detail;  // the operation that killed it, or why it was not decided
  std::string diff;    // unified, if it survived or was not decided
};

// In the order of Mutant::Fate.
constexpr std::array<std::string_view, 5> kMutantFates = {"killed", "survived", "did_not_load", "undecided", "not_run"};

struct MutationRun {
  std::vector<std::string> files;
  std::vector<std::string> unused_files;  // the bundle passes whatever they hold
  std::vector<Mutant> mutants;            // by file and place, however many jobs ran them

  Shard shard;
  uint64_t all_mutants = 0;  // those of other shards too

  size_t count(Mutant::Fate fate) const;
};

// `sources` are canonical. Throws an Error unless an unmutated copy passes, run as the mutants are.
MutationRun run_mutants(ComparisonRun& run, const std::vector<fs::path>& sources, const RunOptions& options,
                        Shard shard);

}  // namespace understudy
