// `understudy discover`: runs a command with all that the legacy offers observed, and proposes a boundary.yml from the
// calls that it made.
#pragma once

#include <string>
#include <vector>

#include "bundles/project.hpp"

namespace understudy {

struct DiscoverOptions {
  std::vector<std::string> require, targets, driver;
};

struct Discovered {
  std::string proposal;        // a boundary.yml
  std::string summary;         // what became of it, and what to do next
  std::string driver_failure;  // empty if there was none
};

// It writes the proposal to the project's boundary, unless someone has written one.
Discovered discover(const Project& project, const DiscoverOptions& options);

}  // namespace understudy
