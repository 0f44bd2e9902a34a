// Turns the guard clauses of the legacy's operations into error contracts.
#pragma once

#include "bundles/corpus.hpp"
#include "synthesize/static/legacy_source.hpp"

namespace understudy::statics {

// One that an example contradicts becomes a gap instead. Returns what to tell the user.
std::string add_guard_contracts(Head& head, const ExampleSet& examples, const std::vector<fs::path>& sources,
                                const LegacySource& legacy, const fs::path& root);

}  // namespace understudy::statics
