// An example that was read from a test's assertion knows less than one that was recorded. Its `asserted` member names
// what the assertion claims, and nothing else is compared:
//
//   exact     the result is this one
//   equal     likewise, but numbers count by value, and a subclass's instance as its built-in value (Ruby's ==)
//   numeric   the same, and true is 1 (Python's ==)
//   fields    objects count by their defined fields, whatever their class (Jest's toEqual)
//   coerced   the same, and scalars as JavaScript's == compares them
//   truthy    the result would pass, or fail, as a condition
//   returns   the call does not raise
//   raises    it raises, with the type or one of the `subclasses`, and the message, as far as those are given
#pragma once

#include "bundles/compare.hpp"

namespace understudy {

constexpr std::string_view kAsserted = "asserted";

// `asserted` as if the legacy had done what the replacement did, wherever the assertion would allow that.
Step conceded(const Step& asserted, const Observation& replacement, const ErrorNames& errors);

// Whether its `return` is the legacy's result, and no mere placeholder.
bool states_result(const Observation& seen);

}  // namespace understudy
