// Measures how much of the legacy the examples reach, and lists the lines and branches that none does as gaps.
#pragma once

#include <vector>

#include "adapters/host.hpp"
#include "record/intake.hpp"
#include "search/invent/grounds.hpp"

namespace understudy {

// Runs the seeds of `grounds`, which may be a sample of what was recorded, and in the sandbox the `invented` examples.
std::vector<FileCoverage> list_unreached(const std::vector<Ground>& grounds, bool sampled,
                                         std::vector<Example> invented, const Host& legacy,
                                         const Translator& translator, GapList& gaps);

}  // namespace understudy
