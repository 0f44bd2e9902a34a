// The replay runner (f0): every example of the bundle, with the explored ones in the sandbox.
#pragma once

#include <vector>

#include "reports/shard.hpp"
#include "search/comparison_run.hpp"

namespace understudy {

std::vector<Check> replay_bundle(ComparisonRun& run, ReplayShare& share, Shard shard = {});

}  // namespace understudy
