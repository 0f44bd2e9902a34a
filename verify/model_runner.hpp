// The `model` runner: the replacement runs the traces on which the legacy bore its learned model out.
#pragma once

#include <vector>

#include "search/comparison_run.hpp"

namespace understudy {

// One check for each model. If the runner was `named`, a subject with state and no model is inconclusive.
std::vector<Check> check_models(ReplacementRun& run, bool named);

}  // namespace understudy
