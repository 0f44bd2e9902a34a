// Guesses at what stays true of loops that run side by side.
#pragma once

#include "prove/f4/lockstep.hpp"

namespace understudy::f4 {

enum class Effort { Linear, Full };

// From `states`.
Terms candidates_for(const Lockstep& lockstep, const Claim& claim, Effort effort);

}  // namespace understudy::f4
