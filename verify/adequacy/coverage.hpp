// How much of the replacement's own code the bundle's examples reach.
#pragma once

#include <string>
#include <vector>

#include "search/comparison_run.hpp"
#include "search/survey.hpp"

namespace understudy {

struct Coverage {
  std::vector<CoveredFile> files;  // by path
  std::string unmeasured;          // why there are none, if that is so
};

Coverage replacement_coverage(ComparisonRun& run);

}  // namespace understudy
