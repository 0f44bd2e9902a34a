// `understudy verify`: checks a replacement against a bundle.
#pragma once

#include <string>
#include <vector>

#include "search/comparison_run.hpp"
#include "verify/replay_runner.hpp"

namespace understudy {

struct VerifyOptions {
  RunOptions run;
  std::vector<std::string> runners;  // empty for those that apply
  double fail_under = 100;
  bool promote_invariants = false;
  std::string shard;  // as the user wrote it
  // For `differential`.
  std::string old_command, new_command;
  fs::path inputs;
};

Report verify(const Project& project, const VerifyOptions& options);

}  // namespace understudy
