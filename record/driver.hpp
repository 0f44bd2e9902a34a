// Runs the user's driver with the shim inside it, and reads back the calls that its processes wrote.
#pragma once

#include <string>
#include <vector>

#include "adapters/host.hpp"
#include "record/intake.hpp"

namespace understudy {

struct Driven {
  std::string failure;  // "exited with status 1"; empty if it succeeded
  bool loaded = false;  // some process loaded a required file
  uint64_t calls = 0;
  bool lost_calls = false;
};

// `intake` must allow core_count() threads.
Driven drive(const Host& host, Command driver, const Head& head, Intake& intake, GapList& gaps);

}  // namespace understudy
