// Makes a replacement's calls to externals comparable with the legacy's.
#pragma once

#include "adapters/adapter.hpp"

namespace understudy {

// Where an external takes an argument by position or by keyword, spells it as the legacy did. A replacement that cannot
// name the parameters, as the external is not installed, gets the legacy's names.
void align_outcalls(Observation& seen, const Observation& legacy, const Adapter& adapter, bool keywords);

}  // namespace understudy
