// An --inputs file: one request a line, without its id. Blank lines and lines that start with # or // are skipped.
#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "bundles/example.hpp"
#include "bundles/files.hpp"
#include "bundles/head.hpp"

namespace understudy {

class InputsReader {
 public:
  // Every line must name an operation of `head`, which must outlive this. If it has just one subject, that may be left
  // out.
  InputsReader(const fs::path& path, const Head& head);

  // Adds at most `limit` calls that stand alone. False at the end. It may be called from several threads.
  bool next_calls(std::vector<Example>& calls, size_t limit);
  // The rest, once those have ended.
  std::vector<Example> traces();

 private:
  Call read_call(std::string_view line) const;

  const Head& head_;
  std::mutex mutex_;
  LineReader lines_;
  std::string block_, from_;
  std::string_view rest_;
  uint64_t number_ = 1;
  std::vector<std::pair<uint64_t, Example>> linked_;  // with their line numbers
};

// The subjects and operations that a file names, for when nothing else declares them.
std::vector<Subject> subjects_in_inputs(const fs::path& path);

}  // namespace understudy
