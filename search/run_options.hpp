// The options of every command that runs a program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace understudy {

struct RunOptions {
  std::vector<std::string> require;
  uint64_t jobs = 0;  // 0 leaves it to the size of the job
  double timeout = 10;
  uint64_t seed = 1;
  std::optional<double> budget;  // seconds for one search
  bool allow_side_effects = false;
};

}  // namespace understudy
