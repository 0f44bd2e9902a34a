// Turns the assertions of test files into examples.
#pragma once

#include "bundles/corpus.hpp"
#include "synthesize/static/legacy_source.hpp"

namespace understudy::statics {

// An input that was recorded keeps its recording. Assertions that give no example are gaps. Returns what to tell the
// user.
std::string add_asserted_examples(Head& head, ExampleSet& examples, const std::vector<fs::path>& tests,
                                  const LegacySource& legacy, const fs::path& root);

}  // namespace understudy::statics
