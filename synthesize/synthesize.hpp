// `understudy synthesize`: freezes the corpus, with what the boundary declares, into a bundle. It runs no program.
#pragma once

#include <string>

#include "bundles/project.hpp"
#include "synthesize/static/static_evidence.hpp"

namespace understudy {

// Returns what to tell the user.
std::string synthesize(const Project& project, const StaticOptions& options);

}  // namespace understudy
