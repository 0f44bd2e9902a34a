// Unknown calls: what sort each is, which are left out, and how much a difference in them matters.
#pragma once

#include <string>

#include "bundles/example.hpp"
#include "prove/f4/prove.hpp"

namespace understudy::f4 {

// "logging", "metrics" or "effects", by its name.
std::string_view tag_of(std::string_view callee, bool prints);
// Whether --non-blocking-tags names its tag, its target or itself.
bool is_left_out(std::string_view callee, bool prints, const Options& options);
void leave_out(Observation& seen, const Options& options);

// "low", "medium" or "high"; empty if the two differ in more than their calls and printing, or not at all.
std::string_view severity(const Observation& legacy, const Observation& replacement);

}  // namespace understudy::f4
