// f4: proves that two functions do the same on every input, or finds one on which they differ. docs/proving.md says
// what a proof claims.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/process.hpp"
#include "bundles/project.hpp"
#include "reports/report.hpp"
#include "search/run_options.hpp"

namespace understudy::f4 {

struct Options {
  std::string types;               // "Integer,String"
  bool types_may_be_more = false;  // than a function's parameters, as when they are for many functions
  bool ints = false, money = false, paranoid = false;
  std::optional<long double> min, max;
  std::vector<std::string> non_blocking_tags;
  bool wants_smtlib = false;
  // Filled for each pair: the unknown calls that have no effect, and those of them whose results nothing uses.
  std::vector<std::string> pure, idle;
};

struct Named {
  fs::path file;
  std::string name;  // the replacement's may be empty: it is then the adapter's, or else the legacy's
};

struct Pairing {
  Named legacy, replacement;
  // Where each side runs and finds its imports; if empty, the project's root.
  fs::path legacy_root, replacement_root;
};

struct Proof {
  Check check;
  std::string smtlib;  // the query that decided it, or else the last; only if it was wanted
  Seconds time{};
};

struct Proofs {
  std::vector<Proof> each;  // in the order of the pairings
  Report report;            // with a copy of each check
};

// Files of one language share one interpreter a side, unless they define the same name. With one pairing, a function
// that is missing, has no types or does not load is an Error; with more, it makes its own check inconclusive.
Proofs prove(const Project& project, const RunOptions& run, const Options& options,
             const std::vector<Pairing>& pairings);

}  // namespace understudy::f4
