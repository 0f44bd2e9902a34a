// `understudy record`: observes the legacy, and writes the corpus.
#pragma once

#include <string>
#include <vector>

#include "bundles/project.hpp"
#include "search/run_options.hpp"

namespace understudy {

struct RecordOptions {
  RunOptions run;
  std::vector<std::string> driver;  // in place of the boundary's
  fs::path inputs;
  bool append = false;
  double explore = 10;  // seconds a subject
  std::optional<uint64_t> extra_states;
};

struct Recorded {
  std::string summary;
  std::string driver_failure;  // empty if there was none
};

Recorded record(const Project& project, const RecordOptions& options);

}  // namespace understudy
