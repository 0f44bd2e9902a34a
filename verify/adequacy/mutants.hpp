// Runs the bundle on mutants of the replacement. One that passes is a bug that the bundle would miss, or no bug at all.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/comparison_run.hpp"

namespace understudy {

struct Mutant {
  enum class Fate { Killed, Survived, DidNotLoad, Undecided, NotRun };

  std::string file;  // as messages show it
  int line;
  std::string_view kind;
  Fate fate = Fate::NotRun;
  std::string detail;  // the operation that killed it, or why it was not decided
  std::string diff;    // unified, if it survived or was not decided
};

struct MutationRun {
  std::vector<std::string> files;
  std::vector<std::string> unused_files;  // the bundle passes whatever they hold
  std::vector<Mutant> mutants;            // by file and place, however many jobs ran them

  size_t count(Mutant::Fate fate) const;
};

// `sources` are canonical. Throws an Error unless an unmutated copy passes, run as the mutants are.
MutationRun run_mutants(ComparisonRun& run, const std::vector<fs::path>& sources, const RunOptions& options);

}  // namespace understudy
