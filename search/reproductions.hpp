// Puts differences into the replacement's own terms, so that a regression test can call it without understudy.
#pragma once

#include <vector>

#include "adapters/translator.hpp"
#include "reports/report.hpp"

namespace understudy {

// Gives each difference its reproduction. `launch` is the replacement's.
void add_reproductions(std::vector<Check>& checks, const Translator& translator, const Launch& launch);

}  // namespace understudy
