// File patterns as a shell reads them, with `**` for any number of folders.
#pragma once

#include <string>
#include <vector>

#include "bundles/files.hpp"

namespace understudy::statics {

// The source files that match, absolute and in order; a folder stands for all within it. Throws an Error, which names
// `option`, for a pattern that matches none.
std::vector<fs::path> files_matching(const std::vector<std::string>& patterns, std::string_view option);

}  // namespace understudy::statics
