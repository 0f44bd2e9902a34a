// The `requires` and `ensures` in the legacy's comments, as contracts of the bundle.
#pragma once

#include "synthesize/static/guard_contracts.hpp"

namespace understudy::statics {

// One that cannot be evaluated on its own, or that an example contradicts, becomes a gap. Returns what to tell the
// user.
std::string add_comment_contracts(Head& head, const ExampleSet& examples, const std::vector<fs::path>& sources,
                                  const LegacySource& legacy, const fs::path& root);

}  // namespace understudy::statics
