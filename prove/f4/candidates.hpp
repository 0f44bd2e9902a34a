// Guesses at what stays true of loops that run side by side.
#pragma once

#include "prove/f4/lockstep.hpp"

namespace understudy::f4 {

// Each adds to the one before: what holds only in some states, and bounds on sums; then products.
enum class Effort : uint8_t { Linear, Cases, Full };

// From `states`.
Terms candidates_for(const Lockstep& lockstep, const Claim& claim, Effort effort);

}  // namespace understudy::f4
