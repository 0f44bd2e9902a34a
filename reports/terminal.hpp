// What only a terminal gets: colour, and a progress bar on long work.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace understudy {

bool stdout_takes_colour();

// A line on stderr.
void say(std::string_view line);

// Drawn on stderr once the work has taken half a second, and erased at the end.
class Progress {
 public:
  Progress(std::string label, uint64_t total);
  ~Progress();

  // May be called from several threads.
  void advance(uint64_t count);

 private:
  std::mutex mutex_;
  std::string label_;
  uint64_t total_, done_ = 0;
  std::chrono::steady_clock::time_point next_draw_;
  bool wanted_, drawn_ = false;
};

}  // namespace understudy
