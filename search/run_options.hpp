// The options of every command that runs a program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace understudy {

struct RunOptions {
  std::vector<std::string> require;
  uint64_t jobs = 0;  // 0 leaves it to the size of the job
  double timeout = 10;
};

}  // namespace understudy
