#include "prove/f2/space.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace understudy {
namespace {

uint64_t plus(uint64_t a, uint64_t b) { return std::min(a + b, Space::kCountless); }

uint64_t times(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? Space::kCountless : std::min(product, Space::kCountless);
}

Space empty_list() { return Space::ranked(List(1, List())); }

}  // namespace

Space::Space(Counts counts, Make make) : node_(std::make_shared<Node>(Node{std::move(counts), std::move(make)})) {}

Space::Space(std::vector<List> by_weight) {
  Counts counts(by_weight.size());
  std::ranges::transform(by_weight, counts.begin(), &List::size);
  *this = {std::move(counts),
           [values = std::move(by_weight)](size_t weight, uint64_t index) { return values[weight][index]; }};
}

Space Space::ranked(List values) {
  std::vector<List> by_weight(std::bit_width(values.size()) + 1);
  for (size_t i = 0; i < values.size(); ++i) by_weight[std::bit_width(i)].push_back(std::move(values[i]));
  return Space(std::move(by_weight));
}

Space Space::either(std::vector<Space> spaces) {
  if (spaces.size() == 1) return spaces[0];
  Counts counts;
  for (const Space& space : spaces) {
    counts.resize(std::max(counts.size(), space.node_->counts.size()));
    for (size_t weight = 0; weight < counts.size(); ++weight)
      counts[weight] = plus(counts[weight], space.count(weight));
  }
  return {std::move(counts), [spaces = std::move(spaces)](size_t weight, uint64_t index) {
            auto space = spaces.begin();
            for (; index >= space->count(weight); ++space) index -= space->count(weight);
            return space->node_->make(weight, index);
          }};
}

Space Space::followed_by(const Space& items, size_t extra) const {
  Counts counts(node_->counts.size() + items.node_->counts.size() + extra);
  for (size_t own = 0; own < node_->counts.size(); ++own) {
    for (size_t added = 0; added < items.node_->counts.size(); ++added) {
      uint64_t& total = counts[own + added + extra];
      total = plus(total, times(count(own), items.count(added)));
    }
  }
  while (!counts.empty() && counts.back() == 0) counts.pop_back();
  return {std::move(counts), [starts = *this, items, extra](size_t weight, uint64_t index) {
            for (size_t added = 0;; ++added) {
              const size_t own = weight - extra - added;
              const uint64_t each = items.count(added);
              if (const uint64_t block = times(starts.count(own), each); index >= block) {
                index -= block;
                continue;
              }
              Value list = starts.node_->make(own, index / each);
              if (list.list().empty()) list.list().reserve(4);
              list.list().push_back(items.node_->make(added, index % each));
              return list;
            }
          }};
}

Space Space::product(const std::vector<Space>& parts) {
  Space lists = empty_list();
  for (const Space& part : parts) lists = lists.followed_by(part, 0);
  return lists;
}

Space Space::lists(size_t shortest, size_t longest) const {
  std::vector<Space> by_length;
  Space lists = empty_list();
  for (size_t length = 0; length <= longest; ++length) {
    // No run gets to the end of so many, so the longer ones need no numbers.
    const bool last = lists.size() == kCountless || lists.size() == 0;
    if (length >= shortest || last) by_length.push_back(lists);
    if (last || length == longest) break;
    lists = lists.followed_by(*this, 1);
  }
  return either(std::move(by_length));
}

Space Space::mapped(std::function<Value(Value)> change) const {
  return {node_->counts, [node = node_, change = std::move(change)](size_t weight, uint64_t index) {
            return change(node->make(weight, index));
          }};
}

Space Space::up_to(size_t weight) const {
  Counts counts = node_->counts;
  counts.resize(weight + 1);
  return {std::move(counts), node_->make};
}

uint64_t Space::size() const { return std::accumulate(node_->counts.begin(), node_->counts.end(), uint64_t{0}, plus); }

Value Space::at(uint64_t index) const {
  size_t weight = 0;
  for (; index >= count(weight); ++weight) index -= count(weight);
  return node_->make(weight, index);
}

}  // namespace understudy
