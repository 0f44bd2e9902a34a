// The corpus: what `record` saw. Its file is a head on the first line, then one example a line.
#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/example.hpp"
#include "bundles/files.hpp"
#include "bundles/head.hpp"

namespace understudy {

// Examples, held as their lines.
class ExampleSet {
 public:
  // Each may be called from several threads at once. `lines` all end with a newline.
  void add_lines(std::string lines);
  void add(const Example& example);

  // Puts them in their stored order, by operation and id, and drops exact repeats. Call it before reading.
  void sort();
  // Of the examples with one input, keeps that with the least noise. Where two without noise disagree, neither can be
  // trusted, and a gap says so.
  void resolve_conflicts(const std::vector<Rule>& rules, std::vector<Gap>& gaps);

  size_t size() const { return entries_.size(); }
  std::string_view operator[](size_t index) const { return entries_[index].line; }
  // It keeps its index until the next sort.
  void remove(size_t index) { entries_[index].line = {}; }

 private:
  struct Entry {
    uint64_t group;  // of the first step's subject and operation
    uint64_t id;
    std::string_view line;
  };

  std::mutex mutex_;
  std::deque<std::string> storage_;
  std::vector<Entry> entries_;
};

// Calls `visit` on each example, from `thread` 0 to core_count() - 1. Without one, they are not parsed.
using ExampleVisitor = std::function<void(const Example&, size_t thread)>;
Head load_corpus(const fs::path& path, ExampleSet& examples, const ExampleVisitor& visit);
void save_corpus(const fs::path& path, const Head& head, const ExampleSet& examples);

}  // namespace understudy
