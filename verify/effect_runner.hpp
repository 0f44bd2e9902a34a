// Reports the effects that a replacement's source has and the legacy's had not.
#pragma once

#include "search/comparison_run.hpp"

namespace understudy {

// Adds a check for each operation that gained an effect, and says in `notes` what was compared and what could not be.
// It adds no passing check: source that gained nothing shows nothing of behaviour.
std::vector<Check> check_effects(ComparisonRun& run, const fs::path& root, Report& notes);

}  // namespace understudy
