// Turns what an LCOV tracefile shows to be unreached into gaps.
#pragma once

#include <vector>

#include "bundles/files.hpp"
#include "bundles/gap.hpp"

namespace understudy::statics {

// Only for the files in `legacy`; the tracefiles' counts add up. Throws an Error if they cover none of those files.
void add_unreached(std::vector<Gap>& gaps, const std::vector<std::string>& tracefiles,
                   const std::vector<fs::path>& legacy, const fs::path& root);

}  // namespace understudy::statics
