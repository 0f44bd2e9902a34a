// The legacy as boundary.yml describes it, checked against what the program itself says that it has.
#pragma once

#include "adapters/host.hpp"
#include "bundles/boundary.hpp"

namespace understudy {

// Throws an Error if the boundary names no program. Without `runtime:`, the driver's own interpreter serves it.
Launch legacy_launch(const Boundary& boundary, Seconds timeout);

// The head of a new corpus: every subject with its operations spelt out. Throws an Error for one that the program
// lacks.
Head describe_legacy(const Boundary& boundary, const Greeting& greeting);

}  // namespace understudy
