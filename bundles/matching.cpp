#include "bundles/matching.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "bundles/equality.hpp"

namespace understudy {
namespace {

template <typename Parts, typename KeyOf>
std::vector<size_t> pair_by(const Parts& a, const Parts& b, KeyOf key_of) {
  std::unordered_map<decltype(key_of(a[0])), std::vector<size_t>> waiting;
  for (size_t j = b.size(); j-- > 0;) waiting[key_of(b[j])].push_back(j);
  std::vector<size_t> partners(a.size(), kUnpaired);
  for (size_t i = 0; i < a.size(); ++i) {
    const auto found = waiting.find(key_of(a[i]));
    if (found == waiting.end() || found->second.empty()) continue;
    partners[i] = found->second.back();
    found->second.pop_back();
  }
  return partners;
}

// Looks breadth first for a chain of exchanges that frees a partner for `start`.
bool augment(size_t start, std::vector<size_t>& partners, std::vector<size_t>& owners,
             const std::function<bool(size_t, size_t)>& fits) {
  const size_t count = partners.size();
  std::unordered_map<size_t, size_t> wanted_by;
  std::vector<size_t> queue{start};
  for (size_t next = 0; next < queue.size(); ++next) {
    const size_t i = queue[next];
    // From its own position on, as lists are most often in much the same order.
    for (size_t offset = 0; offset < count; ++offset) {
      size_t j = (i + offset) % count;
      if (wanted_by.contains(j) || !fits(i, j)) continue;
      wanted_by[j] = i;
      if (owners[j] != kUnpaired) {
        queue.push_back(owners[j]);
        continue;
      }
      while (j != kUnpaired) {
        owners[j] = wanted_by[j];
        j = std::exchange(partners[owners[j]], j);
      }
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<size_t> pair_by_key(const Record& a, const Record& b) {
  if (!std::ranges::equal(a, b, {}, &Member::key, &Member::key)) {
    return pair_by(a, b, [](const Member& member) { return std::string_view(member.key); });
  }
  std::vector<size_t> in_order(a.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  return in_order;
}

std::vector<size_t> pair_equal(const List& a, const List& b, bool same_language) {
  return pair_by(a, b, [&](const Value& item) { return equality_key(item, same_language); });
}

void pair_remaining(std::vector<size_t>& partners, const std::function<bool(size_t, size_t)>& fits) {
  std::vector<size_t> owners(partners.size(), kUnpaired);
  for (size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] != kUnpaired) owners[partners[i]] = i;
  }
  for (size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] == kUnpaired && !augment(i, partners, owners, fits)) return;
  }
}

std::vector<size_t> unpaired(const std::vector<size_t>& partners, size_t count) {
  std::vector<bool> taken(count);
  for (const size_t j : partners) {
    if (j != kUnpaired) taken[j] = true;
  }
  std::vector<size_t> spare;
  for (size_t j = 0; j < count; ++j) {
    if (!taken[j]) spare.push_back(j);
  }
  return spare;
}

}  // namespace understudy
