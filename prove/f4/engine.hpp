// Decides one pair, cheapest first: samples, then the solver on unrolled loops, then invariants.
#pragma once

#include "prove/f4/rig.hpp"

namespace understudy::f4 {

Proof decide(const Setting& setting, const Pair& pair, const RunOptions& run, const Options& options, Rig& rig,
             WaiverBook& waivers);

}  // namespace understudy::f4
