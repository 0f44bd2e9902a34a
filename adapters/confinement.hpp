// The kernel's side of the sandbox: the Landlock rules, and the seccomp filter that hands system calls to the warden.
#pragma once

#include <span>
#include <vector>

#include "bundles/files.hpp"

namespace understudy {

// A system call that changes a file, with the positions of its arguments.
struct FileCall {
  static constexpr int kNone = -1;
  struct Name {
    int folder = kNone;  // a descriptor that the path starts from, or that is the file itself
    int path = kNone;
  };

  const char* name;
  Name first, second = {};
  int flags = kNone;  // where it is an `open`, which changes a file only with some flags
};

std::span<const FileCall> file_calls();

// Confines the calling thread, and all that it starts, for good. Returns the descriptor on which their calls are heard.
Descriptor confine_this_thread(const std::vector<fs::path>& writable);

}  // namespace understudy
