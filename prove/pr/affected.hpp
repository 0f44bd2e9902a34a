// Which functions a change can affect: those whose own code changed, or that of anything they use.
#pragma once

#include <string>
#include <vector>

#include "prove/pr/repository.hpp"

namespace understudy::pr {

// One commit's files, copied out.
struct Tree {
  fs::path folder;
  std::vector<fs::path> files;  // from `folder`
};

struct Affected {
  enum class Is : uint8_t {
    Changed,
    Removed,     // an export
    Method,      // one that was removed, or that changed and cannot be proved
    Code,        // code outside any function that changed, on the line in `reason`
    Unreadable,  // a file, for `reason`
    Skipped,     // nothing is owed on it, for `reason`
  };

  Is is;
  std::string name;  // empty for a whole file
  ChangedFile file;
  std::string reason;
};

std::vector<Affected> affected_functions(const Tree& base, const Tree& head, const std::vector<ChangedFile>& changes);

}  // namespace understudy::pr
