// The runners that invent inputs (f1): `property` holds the replacement to the contracts, and `differential` to the
// living legacy.
#pragma once

#include <vector>

#include "search/comparison_run.hpp"
#include "search/invent/grounds.hpp"

namespace understudy {

// One check for each operation that has a contract.
std::vector<Check> check_properties(ReplacementRun& run, const std::vector<Ground>& grounds,
                                    const std::vector<Contract>& contracts);

// One for each operation.
std::vector<Check> check_against(const Host& legacy, ReplacementRun& run, const std::vector<Ground>& grounds);

}  // namespace understudy
