// A private copy of a program's folder, in which source files can be changed while the user's own stay as they are.
#pragma once

#include <string_view>
#include <vector>

#include "adapters/host.hpp"

namespace understudy {

class WorkingCopy {
 public:
  // Copies the program's root, and the folder of each of `sources` that lies outside it, to the same paths below
  // `scratch`/`name`. `sources` are canonical. Throws an Error if that is too much to copy.
  WorkingCopy(Launch launch, std::vector<fs::path> sources, const fs::path& scratch, const std::string& name);

  // It runs the copy.
  const Launch& launch() const { return launch_; }
  // Replaces the copy of one of the sources.
  void write(const fs::path& source, std::string_view text);

 private:
  fs::path copy_of(const fs::path& original) const { return top_ / original.relative_path(); }
  bool is_copied(const fs::path& path) const;
  bool may_change(const fs::path& path) const;
  void copy_entry(const fs::directory_entry& entry);

  Launch launch_;
  fs::path scratch_, top_;
  std::vector<fs::path> folders_;   // those that are copied
  std::vector<fs::path> changing_;  // the sources, and the folders that the sandbox lets the program write to
  size_t entries_ = 0;
  fs::file_time_type last_write_ = fs::file_time_type::clock::now();
};

}  // namespace understudy
