// The bounds that a user sets on an f2 domain. What is left open is fitted to a run of a few seconds.
#pragma once

#include <optional>
#include <string>

#include "bundles/value.hpp"

namespace understudy {

constexpr size_t kUsualSize = 3;

struct Scope {
  std::optional<size_t> size;   // of a text, a list or a sequence of calls; integers run from -size to size
  size_t depth = 2;             // of lists within lists
  std::optional<size_t> steps;  // of a sequence of calls, in place of `size`
  std::optional<std::u32string> alphabet;
  List numbers, words;  // each in place of the source's and the examples', unless it is empty

  bool sets_values() const { return alphabet || !numbers.empty() || !words.empty(); }
};

// From the texts of --scope, --alphabet and --values, any of which may be empty. Throws an Error that names the option.
Scope parse_scope(const std::string& bounds, const std::string& alphabet, const std::string& values);

}  // namespace understudy
