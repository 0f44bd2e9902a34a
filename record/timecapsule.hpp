// A Dockerfile in which the legacy can still be run when this machine is gone.
#pragma once

#include <string>
#include <vector>

#include "bundles/project.hpp"

namespace understudy {

// The legacy is `required`, else the boundary's, else whatever the project's files suggest. Throws an Error if its
// runtime cannot be asked for its version.
std::string timecapsule(const Project& project, const std::vector<std::string>& required);

}  // namespace understudy
