// The ids by which `explain` knows the items of a bundle's head. Each comes from what the item says, not from its
// count.
#pragma once

#include <string>

#include "bundles/hash.hpp"
#include "bundles/head.hpp"

namespace understudy {

// Any id may be cut to this many digits.
constexpr size_t kShortestId = 4;

inline std::string id_of(const Gap& gap) {
  return to_hex(hash_of(gap.detail, hash_of(gap.at, hash_of(gap.op, hash_of(gap.kind))))).substr(0, 12);
}

inline std::string id_of(const Invariant& mined) {
  return to_hex(hash_of(mined.holds, hash_of(mined.op))).substr(0, 12);
}

}  // namespace understudy
