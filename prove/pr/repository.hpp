// A git repository, which is only read: its work tree and its index stay as they are.
#pragma once

#include <string>
#include <vector>

#include "bundles/files.hpp"

namespace understudy::pr {

// Paths from the repository's top. One is empty where the file was added or removed.
struct ChangedFile {
  fs::path before, after;
};

// Each function throws an Error with git's own words if git fails.
class Repository {
 public:
  explicit Repository(const fs::path& within);

  const fs::path& top() const { return top_; }
  // `option` is the flag that gave `reference`.
  std::string commit(const std::string& reference, std::string_view option) const;
  std::string merge_base(const std::string& a, const std::string& b) const;
  std::vector<ChangedFile> changes(const std::string& from, const std::string& to) const;
  // Writes the commit's files into the new `folder`, and lists them.
  std::vector<fs::path> copy_out(const std::string& commit, const fs::path& folder) const;

 private:
  std::string git(std::vector<std::string> words, const std::string& problem, const fs::path& index = {}) const;

  fs::path top_;
};

}  // namespace understudy::pr
