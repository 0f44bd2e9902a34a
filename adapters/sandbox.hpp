// The sandbox for invented inputs: no network, no signals to other processes, and writing only to the folders given.
// Landlock and seccomp enforce it, with no privileges. It guards against accidents, not against a hostile program.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bundles/files.hpp"

namespace understudy {

// Why the sandbox does not work on this machine, if it does not.
std::optional<std::string> sandbox_fault();

// Sees what a sandboxed process group tries. A program may swallow the error that a denial gives it, and what it then
// does is not its real behaviour; so each denial is noted here.
class Warden {
 public:
  // Runs `start`, which spawns the group, on a thread that is confined first. Throws an Error if that cannot be done.
  Warden(const std::vector<fs::path>& writable, const std::function<pid_t()>& start);

  pid_t group() const { return group_; }
  // The group waits for `answer` when this is readable.
  int descriptor() const { return listener_.get(); }
  void answer(bool hung_up);

  // The first since this was last cleared: "write to /etc/passwd".
  std::optional<std::string> denial;

 private:
  std::vector<fs::path> writable_;
  Descriptor listener_;
  pid_t group_ = 0;
};

}  // namespace understudy
