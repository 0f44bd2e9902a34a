// Brings a corpus up to date with a boundary.yml that was edited since the recording, which may be long after the
// legacy has gone.
#pragma once

#include "bundles/boundary.hpp"
#include "bundles/corpus.hpp"

namespace understudy {

// Takes over the boundary's operations and declarations. Returns the comparison rules that are new.
std::vector<Rule> redeclare(Head& head, const Boundary& boundary);

// Cuts out the calls of operations that `head` no longer has, and compares again the noise that a new rule provides
// for.
void revise_examples(ExampleSet& examples, Head& head, const std::vector<Rule>& new_rules);

}  // namespace understudy
