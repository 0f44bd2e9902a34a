// Where a project's files are.
#pragma once

#include <filesystem>

namespace understudy {

namespace fs = std::filesystem;

struct Project {
  // Each is empty until `locate`, unless the user named it.
  fs::path boundary, corpus, spec, adapter;
  // The folder that holds .understudy/.
  fs::path root;
  bool adapter_named = false;

  // Finds the root: where a named file's .understudy/ is, else the nearest one at or above the working directory, else
  // the working directory. Then makes every path absolute, with the default for each that is empty.
  void locate();

  fs::path folder() const { return root / ".understudy"; }
  fs::path waivers() const { return folder() / "waivers.yml"; }
  fs::path last_report() const { return folder() / "last-report.json"; }
  // What the paths in a YAML file are relative to.
  fs::path root_of(const fs::path& file) const;
};

}  // namespace understudy
