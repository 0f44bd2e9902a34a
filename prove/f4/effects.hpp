// Unknown calls: what sort each is, which are left out, and how much a difference in them matters.
#pragma once

#include <string>

#include "bundles/example.hpp"
#include "prove/f4/pair.hpp"

namespace understudy::f4 {

// With `pure` and `idle` as effect inference finds them.
Options with_pure_calls(Options options, const Setting& setting, const Pair& pair);
// Whether the two differ in how often or in what order they make pure calls. Such a run shows nothing, as the answers
// that it was given go by turn, and not by the arguments.
bool repeats_pure_calls(const Observation& legacy, const Observation& replacement, const Options& options);

// "logging", "metrics" or "effects", by its name.
std::string_view tag_of(std::string_view callee, bool prints);
// Whether --non-blocking-tags names its tag, its target or itself, or it is idle.
bool is_left_out(std::string_view callee, bool prints, const Options& options);
void leave_out(Observation& seen, const Options& options);

// "low", "medium" or "high"; empty if the two differ in more than their calls and printing, or not at all.
std::string_view severity(const Observation& legacy, const Observation& replacement);

}  // namespace understudy::f4
