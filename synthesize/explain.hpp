// `understudy explain`: shows an item, and where it came from.
#pragma once

#include <string>

#include "bundles/project.hpp"

namespace understudy {

// `id` starts that of an example, a gap, an invariant, a waiver or a difference in the last report; or it names an
// operation or a subject, whose items are then listed. Throws an Error unless it means just one thing.
std::string explain(const Project& project, const std::string& id);

}  // namespace understudy
