// What a tsconfig.json says of a project's files and of the names that they import each other by.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bundles/files.hpp"

namespace understudy {

struct Tsconfig {
  // Absolute. The patterns may hold `*`, `?` and `**`.
  std::vector<fs::path> files, include, exclude;
  bool allow_js = false;
  fs::path base_url;
  std::vector<std::pair<std::string, fs::path>> paths;  // "@app/*", with where it leads

  // Follows `extends`. `path` may be the file's folder. Throws an Error that names the file.
  static Tsconfig read(const fs::path& path);
  std::vector<fs::path> sources() const;
};

// The files below `folder` that some grammar reads, in order, less hidden ones and those in node_modules.
std::vector<fs::path> sources_below(const fs::path& folder);

}  // namespace understudy
