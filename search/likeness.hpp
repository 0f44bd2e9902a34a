// What makes differences alike, what a waiver knows one by, and what might be done about it.
#pragma once

#include <string>

#include "search/replay.hpp"

namespace understudy {

// The same for differences of one operation at one place and of one sort, whatever the input.
std::string difference_id(const Route& route, const std::vector<Mismatch>& mismatches);

// Of an input, given as text, with all that differed on it.
uint64_t fingerprint(std::string_view input, const std::vector<Mismatch>& mismatches);

// What `seen` did against a contract, with the cause if the contract could not be evaluated.
Mismatch broken_contract(const std::string& contract, const std::string& cause, const Observation& seen);

// The sorts of character in a text, with runs made one: "Foo 12," is "Aa 0,".
std::string skeleton_of(std::string_view text, size_t longest);
char sort_of_character(char c);

// The mapping or rule that would accept the difference, if it looks like one of form alone. Else empty.
std::string hint_for(const Route& route, const Observation& legacy, const Observation& replacement,
                     const std::vector<Mismatch>& mismatches);

}  // namespace understudy
