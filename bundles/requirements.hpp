// The domain that `requires` contracts give an operation.
#pragma once

#include <vector>

#include "bundles/example.hpp"
#include "bundles/rules.hpp"

namespace understudy {

// A call on which a requirement cannot be evaluated does not meet it.
bool meets_requirements(const Call& call, const std::vector<Contract>& contracts);

// Ends the example before its first call that does not.
void keep_within_requirements(Example& example, const std::vector<Contract>& contracts);

}  // namespace understudy
