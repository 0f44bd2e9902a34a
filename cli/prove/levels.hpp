// The levels of `prove`. Each has a file in this folder, which only `understudy-prove` is built from.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bundles/project.hpp"
#include "cli/arguments.hpp"
#include "reports/report.hpp"
#include "search/run_options.hpp"

namespace understudy {

struct Level {
  std::string name;  // "f2"
  // Its own, which are an error with any other level. `prove` owns the variables that they fill.
  std::vector<Option> options;
  // The project has been located.
  std::function<Report(const Project&, const RunOptions&)> prove;
};

Level f2_level();
Level f3_level();
Level f4_level();

}  // namespace understudy
