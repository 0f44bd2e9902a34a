// Tells which of a driver's processes are the `program:` legacy, however the driver spelt its command.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundles/files.hpp"
#include "bundles/program.hpp"

namespace understudy {

class Recognizer {
 public:
  explicit Recognizer(const Program& program);

  // What follows the legacy's own words, if a process with these words, executable and working folder is the legacy.
  std::optional<std::vector<std::string>> arguments(const std::vector<std::string>& words, const fs::path& executable,
                                                    const fs::path& folder) const;
  // Whether a file that it read is part of the program, and so no input.
  bool owns(const fs::path& file, bool spelt_absolute) const;

 private:
  std::optional<size_t> place_of_script(const std::vector<std::string>& words, const fs::path& folder) const;
  bool is_same_executable(const std::string& word, const fs::path& executable) const;

  const Program& program_;
  fs::path root_;
  std::vector<fs::path> named_;  // what each of its words names, or else empty
  size_t main_ = 0;              // the word that is its script, or else its executable
  std::string interpreter_;      // of the script, without a version; empty if there is no script
};

}  // namespace understudy
