// Mines what the results of each operation have in common, and how they relate to its arguments.
#pragma once

#include <vector>

#include "bundles/corpus.hpp"

namespace understudy {

// Each holds on every call of its operation that returned. `examples` are sorted, and they alone decide the result.
// As parsing them is most of the cost, each is also shown to `visit`.
std::vector<Invariant> mine_invariants(const ExampleSet& examples, const Head& head, const ExampleVisitor& visit);

}  // namespace understudy
