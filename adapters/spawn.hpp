// Starts a command. This is the only use of Boost.Process.
#pragma once

#include <utility>
#include <vector>

#include "adapters/process.hpp"

namespace understudy {

// Each pair is a descriptor here, above 4, and the number that it has in the child. The child leads a new process
// group.
pid_t spawn(const Command& command, const std::vector<std::pair<int, int>>& descriptors);

}  // namespace understudy
