// Readies a parsed tree for evaluation: checks its names and calls, finds its built-ins and compiles its patterns.
#pragma once

#include "bundles/expression/syntax.hpp"

namespace understudy::expressions {

// `names` are the free names that `root`, which was parsed from `text`, may use. Throws an Error with the column.
void resolve(Syntax& root, std::string_view text, const std::vector<std::string>& names);

}  // namespace understudy::expressions
