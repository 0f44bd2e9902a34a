// `understudy init`: writes the files to start from. It replaces none that anyone has edited.
#pragma once

#include <string>
#include <vector>

#include "bundles/project.hpp"

namespace understudy {

struct InitOptions {
  fs::path from_spec;
  std::string language;  // of a server skeleton
  bool timecapsule = false;
  std::vector<std::string> require;  // the legacy for the time capsule, in place of the boundary's
};

// Returns what it did, and what to do next.
std::string init(const Project& project, const InitOptions& options);

// Whether there is no such file, or it is still the template for `name`: "boundary.yml" or "adapter.yml".
bool is_unwritten(const fs::path& file, const std::string& name);
// Keeps the last report out of version control. Returns whether it had to write.
bool ignore_last_report(const Project& project);

}  // namespace understudy
