// Replays the examples on a fresh legacy. What the legacy itself does not reproduce could only raise false alarms, so
// it is marked as noise or left out, and listed.
#pragma once

#include "adapters/host.hpp"
#include "record/intake.hpp"

namespace understudy {

void recheck(ExampleSet& examples, const Host& legacy, const Head& head, size_t jobs, GapList& gaps, Inputs inputs);

}  // namespace understudy
