// The expression language in the intermediate form, for adapter mappings, `requires` and waivers' regions.
#pragma once

#include <optional>
#include <vector>

#include "bundles/expression.hpp"
#include "sources/ir/function.hpp"

namespace understudy::f4 {

// A function of the arguments, and then of `result` if there is one. Throws Unsupported.
ir::Translation lowered(const Expression& expression, const std::vector<ir::Type>& arguments,
                        const std::optional<ir::Type>& result = {});

}  // namespace understudy::f4
