// Values and calls as people read them. Values that differ are written differently; docs/reports.md has the table.
// All that comes out is fit to show, as visible.hpp means it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bundles/value.hpp"

namespace understudy {

// On one line. Past `limit` bytes it ends with an ellipsis.
std::string notation(const Value& value, size_t limit = std::string::npos);
// `size: 3, oracle: "legacy"`.
std::string members_notation(const Record& members, size_t limit);

// Whether a member of one of a difference's `others` is no part of its input.
bool is_about_outcome(const Member& member);
// Whether an input, as Difference holds it, is a sequence of steps.
bool is_trace(const Value& input);
// An input to the operation or subject `name`, on one line: `Words.split("a b")`. A long trace shows its end.
std::string call_notation(std::string_view name, const Value& input, size_t limit);
// The same at more length: the one call, or a line for each numbered step, of which the last is marked.
std::vector<std::string> call_lines(std::string_view name, const Value& input);

// How a call ended: `returns [1]`, `raises KeyError: "k"`, or that it crashed or hung, without the details.
std::string outcome_notation(const Value& observation, size_t limit);

}  // namespace understudy
