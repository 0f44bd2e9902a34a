// Adds an earlier corpus to a new recording.
#pragma once

#include "bundles/corpus.hpp"

namespace understudy {

// Where both have an input, the new recording's result stands.
void merge_corpus(const fs::path& earlier, Head& head, ExampleSet& examples);

}  // namespace understudy
