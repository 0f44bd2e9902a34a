// What bears on unknown calls, yet is in no formula: the code that handles their failure, and how a logger is made.
#pragma once

#include "prove/f4/pair.hpp"

namespace understudy::f4 {

// Why no proof holds, if the two sides write that code differently; else empty.
std::string changed_surroundings(const Pair& pair, const Options& options);

}  // namespace understudy::f4
