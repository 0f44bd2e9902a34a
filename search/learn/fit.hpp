// Keeps what was learned small enough for a bundle. `results` are by output.
#pragma once

#include <vector>

#include "bundles/example.hpp"
#include "search/learn/learning.hpp"

namespace understudy {

// A machine whose results are too large keeps only its first states, and is then partial.
void fit(Learned& learned, const std::vector<Observation>& results);
// The judged part of as many of the first as there is room for.
std::vector<Trace> fitting(const std::vector<Trace>& traces, const std::vector<Observation>& results);

}  // namespace understudy
