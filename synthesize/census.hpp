// Counts the calls of each operation, and infers the types of their arguments and results.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "bundles/example.hpp"
#include "bundles/subject.hpp"
#include "synthesize/inferred_type.hpp"

namespace understudy {

// Aligned so that two threads' censuses do not share a cache line.
class alignas(64) Census {
 public:
  void add(const Example& example);
  void merge(const Census& other);
  // Fills in each operation. Returns whether they account for every call that was added.
  bool describe(std::vector<Subject>& subjects) const;

  bool saw_noise = false;

 private:
  struct Tally {
    uint64_t calls = 0;
    std::vector<InferredType> args;
    InferredType result;
    std::set<std::string> errors;
  };

  std::map<std::string, std::map<std::string, Tally>> tallies_;  // by subject and operation
};

}  // namespace understudy
