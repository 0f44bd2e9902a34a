// Keeps secrets out of the names of tests, into which a test runner writes their parameters.
#pragma once

#include "bundles/corpus.hpp"
#include "bundles/secrets.hpp"

namespace understudy {

// Rewrites each example's `from`. The examples must be sorted, and are so afterwards.
void hide_in_test_names(ExampleSet& examples, const Secrets& secrets);

}  // namespace understudy
