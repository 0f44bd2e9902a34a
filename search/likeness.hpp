// What makes differences alike, what a waiver knows one by, and what might be done about it.
#pragma once

#include <string>

#include "search/replay.hpp"

namespace understudy {

// The same for differences of one operation at one place and of one sort, whatever the input.
std::string difference_id(const Route& route, const std::vector<Mismatch>& mismatches);

// Of an input, given as text, with all that differed on it.
uint64_t fingerprint(std::string_view input, const std::vector<Mismatch>& mismatches);

// The mapping or rule that would accept the difference, if it looks like one of form alone. Else empty.
std::string hint_for(const Route& route, const Observation& legacy, const Observation& replacement,
                     const std::vector<Mismatch>& mismatches);

}  // namespace understudy
