// Texts that a regular expression is likely to match. It reads what the common dialects share, and is only a source of
// guesses: a construct that it does not know yields a text that may not match.
#pragma once

#include <string>
#include <vector>

namespace understudy {

struct PatternSamples {
  std::vector<std::u32string> texts;
  std::u32string characters;   // those that it names, and the ends of its ranges
  std::vector<size_t> counts;  // as in {2,5}
};

PatternSamples samples_of(std::u32string_view pattern);

}  // namespace understudy
