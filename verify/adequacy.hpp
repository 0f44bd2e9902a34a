// `understudy adequacy`: how much a passing `verify` is worth.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/adequacy/coverage.hpp"
#include "verify/adequacy/mutants.hpp"

namespace understudy {

struct AdequacyOptions {
  RunOptions run;
  bool mutant = false;
  std::string shard;                 // of the mutants
  std::vector<std::string> sources;  // to mutate; empty for the replacement's own
  std::vector<std::string> reports;  // JSON reports of other checks
};

struct Adequacy {
  // The highest level at which a check of an operation passed; empty if none did, or if any found a difference.
  struct Reached {
    std::string op, level;
    Verdict verdict;  // the worst of its checks'
    uint64_t examples = 0;
  };
  struct Risk {
    std::string kind, about, detail;
  };

  Report report;  // of `verify`, with the checks of any other reports
  std::vector<FileCoverage> legacy;
  Coverage replacement;
  uint64_t examples = 0, explored = 0, contracts = 0, invariants = 0;
  std::vector<Reached> levels;
  std::optional<MutationRun> mutation;
  std::vector<Risk> risks;

  // That of the checks; but 3 where mutants were asked for, and were not all run or none was decided.
  int exit_status() const;
};

Adequacy assess_adequacy(const Project& project, const AdequacyOptions& options);

std::vector<Adequacy::Risk> remaining_risks(const Adequacy& adequacy);

// As "text", "markdown" or "json".
std::string adequacy_report(const Adequacy& adequacy, const std::string& format);

}  // namespace understudy
