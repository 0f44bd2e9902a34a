// Pairs up the parts of two containers. Each result gives, for every part of the first, the index of its partner.
#pragma once

#include <functional>
#include <vector>

#include "bundles/value.hpp"

namespace understudy {

constexpr size_t kUnpaired = -1;

std::vector<size_t> pair_by_key(const Record& a, const Record& b);
std::vector<size_t> pair_equal(const List& a, const List& b, bool same_language);

// Completes a pairing of two lists of one length, moving partners where that helps. It stops at the first item that
// can have none, since the lists then differ whatever the rest do.
void pair_remaining(std::vector<size_t>& partners, const std::function<bool(size_t, size_t)>& fits);

// The indexes below `count` that are nobody's partner.
std::vector<size_t> unpaired(const std::vector<size_t>& partners, size_t count);

}  // namespace understudy
