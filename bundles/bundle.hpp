// The bundle file: a head, one example a line, and a checksum. It is streamed, so its size does not matter.
#pragma once

#include <string>
#include <string_view>

#include "bundles/files.hpp"
#include "bundles/hash.hpp"
#include "bundles/head.hpp"

namespace understudy {

class BundleReader {
 public:
  // Checks the checksum before it reads anything else.
  explicit BundleReader(const fs::path& path);

  const Head& head() const { return head_; }
  const std::string& checksum() const { return checksum_; }
  uint64_t example_count() const { return example_count_; }
  uint64_t explored_count() const { return explored_count_; }

  // The next examples, one a line; take_example takes each. False at the end.
  bool next_block(std::string& block);
  void rewind();

 private:
  LineReader lines_;
  Head head_;
  std::string checksum_;
  uint64_t first_example_ = 0, example_count_ = 0, explored_count_ = 0;
};

// Takes the first line off a block of a bundle or a corpus, and returns its JSON.
inline std::string_view take_example(std::string_view& block) {
  const std::string_view line = take_line(block);
  return line.starts_with("- ") ? line.substr(2) : line;
}

// The provenance of an example whose input was invented, and which therefore runs only in the sandbox.
constexpr std::string_view kExplored = "explored";
inline bool is_explored(std::string_view line) { return line.ends_with(R"(,"from":"explored"})"); }

class BundleWriter {
 public:
  BundleWriter(const fs::path& path, const Head& head);

  void add(std::string_view example);
  // Returns the checksum.
  std::string finish();

 private:
  void flush();

  AtomicFile file_;
  Sha256 sum_;
  std::string pending_;
};

}  // namespace understudy
