// `understudy doctor`: checks the runtimes, the configuration and the sandbox. It starts both programs, and calls
// neither.
#pragma once

#include <functional>
#include <string_view>

#include "bundles/project.hpp"

namespace understudy {

// Gives each finding to `show` as it is made. Returns whether nothing is broken.
bool doctor(const Project& project, const std::function<void(std::string_view)>& show);

}  // namespace understudy
