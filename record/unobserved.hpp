// Finds the operations whose results nothing looks into: objects with no public fields, which no later call uses.
#pragma once

#include "bundles/corpus.hpp"
#include "record/intake.hpp"

namespace understudy {

void list_unobserved(const std::vector<const ExampleSet*>& sets, GapList& gaps);

}  // namespace understudy
