// The runs of a search that are worth remembering: for each feature the smallest, both sides of borders, and a sample.
#pragma once

#include <memory>
#include <vector>

#include "search/guide/features.hpp"
#include "search/invent/random.hpp"

namespace understudy {

struct Entry {
  Example example;
  size_t size = 0;  // of its inputs
  std::vector<uint64_t> paths;
  std::vector<uint64_t> features;  // a trace's combinations, while it may be selected
  bool failed = false;             // it is one call, which raised
  bool swept = false;
  bool neighbour = false;                     // it is a swept one with one thing changed
  size_t focus = 0;                           // the step of a trace that did the rarest thing
  uint32_t behaviours = 0, combinations = 0;  // how many it is the smallest for
};
using EntryRef = std::shared_ptr<Entry>;

// What a bundle may spend on one ground.
struct Allowance {
  size_t bytes, examples;
};

struct Selection {
  std::vector<Example> examples;
  size_t covering = 0;  // this many of the first reach all the code that any does
  size_t bytes = 0;
};

class Archive {
 public:
  // Without `selecting`, it keeps only what guides the search, in bounded memory.
  explicit Archive(bool selecting);
  ~Archive();

  // Returns whether it showed a new behaviour.
  bool add(const EntryRef& entry, const Features& features);
  // `sort` tells borders apart.
  void add_border(uint64_t sort, const EntryRef& below, const EntryRef& above);

  // An entry to go on from. There must be one.
  const EntryRef& parent(Random& random);
  // One that is the smallest for a behaviour, and has not been returned before; else null.
  EntryRef next_to_sweep();
  bool empty() const;

  Selection select(Allowance allowance, Random& random) const;

 private:
  struct Store;
  std::unique_ptr<Store> store_;
};

}  // namespace understudy
