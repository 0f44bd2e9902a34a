// Where a source file raises errors on purpose, which tells them from those that happen by accident.
#pragma once

#include <vector>

#include "bundles/files.hpp"

namespace understudy {

// Every line that a raise, throw, fail or assert statement spans, in order. Empty for an unknown extension.
std::vector<int> raising_lines(const fs::path& file);

}  // namespace understudy
