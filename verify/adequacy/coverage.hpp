// How much of the replacement's own code the bundle's examples reach.
#pragma once

#include <string>
#include <vector>

#include "search/comparison_run.hpp"

namespace understudy {

struct CoveredFile {
  fs::path path;
  uint64_t lines = 0;
  std::vector<int64_t> missed_lines, missed_branches;
};

struct Coverage {
  std::vector<CoveredFile> files;  // by path
  std::string unmeasured;          // why there are none, if that is so
};

Coverage replacement_coverage(ComparisonRun& run);

}  // namespace understudy
