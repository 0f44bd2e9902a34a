// The options that several commands share.
#pragma once

#include <string>
#include <vector>

#include "bundles/project.hpp"
#include "cli/arguments.hpp"
#include "search/run_options.hpp"

namespace understudy {

std::vector<Option> project_options(Project& project);
Option shard_option(std::string& shard);
// `side` is "legacy" or "replacement".
std::vector<Option> run_options(RunOptions& run, const std::string& side);

}  // namespace understudy
