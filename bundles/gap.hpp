// Something that the evidence does not cover. Gaps are found while recording and synthesizing, and shown in every
// report.
#pragma once

#include <cstdint>
#include <string>

#include "bundles/value.hpp"

namespace understudy {

struct Gap {
  std::string kind;    // "noise", "no_examples", "unreached", ...
  std::string op;      // "Words.split", or a subject; empty if it concerns them all
  std::string at;      // a path in the value, or FILE:LINE; may be empty
  std::string detail;  // what is not covered, and why
  std::string remedy;  // what to do about it, such as a rule to paste; may be empty
  uint64_t count = 1;
};

Value to_value(const Gap& gap);

}  // namespace understudy
