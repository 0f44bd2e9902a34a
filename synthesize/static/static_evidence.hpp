// What `synthesize` can learn without a run: examples from tests, contracts from guard clauses, and gaps from coverage.
#pragma once

#include <string>
#include <vector>

#include "bundles/boundary.hpp"
#include "bundles/corpus.hpp"

namespace understudy {

struct StaticOptions {
  std::vector<std::string> tests, sources;  // globs
  std::vector<std::string> coverage;        // LCOV files
  bool only = false;
};

// In place of a corpus's head.
Head static_head(const Project& project, const StaticOptions& options);

// `examples` must be sorted, and stay so. Returns what to tell the user.
std::string add_static_evidence(Head& head, ExampleSet& examples, const Project& project, const StaticOptions& options);

}  // namespace understudy
