// Keeps secrets out of the names of tests, into which a test runner writes their parameters.
#pragma once

#include <set>
#include <string>

#include "bundles/corpus.hpp"

namespace understudy {

// Rewrites each example's `from`. The examples must be sorted, and are so afterwards.
void hide_in_test_names(ExampleSet& examples, const std::set<std::string>& secrets);

}  // namespace understudy
