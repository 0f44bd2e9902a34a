// Two lines of notation, each cut to a bounded length around the first place at which they part.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace understudy {

// What is shown is the three parts in a row.
struct Excerpt {
  std::string before;
  std::string differing;
  std::string after;
};

struct ExcerptPair {
  Excerpt legacy;
  Excerpt replacement;
  bool cut = false;  // an ellipsis stands for something
};

// Every backslash in the two begins an escape, which is never split.
ExcerptPair excerpts(std::string_view legacy, std::string_view replacement);

// The most bytes that an excerpt shows, ellipses apart.
constexpr size_t kExcerptBytes = 100;

// The stretch of each text that is enough to make their excerpts from, so that megabytes need not be escaped.
std::pair<std::string_view, std::string_view> around_difference(std::string_view a, std::string_view b);

// How many bytes two texts share at their start.
size_t shared_start(std::string_view a, std::string_view b);

}  // namespace understudy
