// Gaps, for the commands that find them.
#pragma once

#include <string>
#include <vector>

#include "bundles/gap.hpp"

namespace understudy {

// As the text report shows them. Empty if there are none.
std::string gap_lines(const std::vector<Gap>& gaps);

}  // namespace understudy
