#include "prove/symbolic/path.hpp"

#include <algorithm>

namespace understudy::symbolic {
namespace {

using smt::Op;

constexpr size_t kFactsLookedAt = 200;

}  // namespace

void Guard::add(Term condition) {
  if (!condition.is_true()) links_.push_back({condition, term() && condition});
}

void Guard::for_each_fact(const std::function<void(Term)>& visit) const {
  Terms open;
  for (size_t at = links_.size() - std::min(links_.size(), kFactsLookedAt); at < links_.size(); ++at) {
    open.push_back(links_[at].condition);
  }
  for (size_t seen = 0; !open.empty() && seen < kFactsLookedAt; ++seen) {
    const Term fact = open.back();
    open.pop_back();
    visit(fact);
    if (fact.is(Op::And)) open.insert(open.end(), fact->operands.begin(), fact->operands.end());
  }
}

Term Guard::decide(Term condition) const {
  if (condition.is(Op::Constant)) return condition;
  if (condition.is(Op::Not)) return !decide(condition[0]);
  Term decided = condition;
  for_each_fact([&](Term fact) {
    if (fact == condition || (fact.is(Op::Not) && fact[0] == condition)) decided = smt::truth(fact == condition);
  });
  if (!decided.is(Op::And) || decided->height > 12) return decided;
  const Term first = decide(decided[0]), both = first && decide(decided[1]);
  return both.is(Op::Constant) ? both : decided;
}

smt::Range Guard::range_of(Term number) const {
  smt::Range range = number->range;
  for_each_fact([&](Term fact) {
    const Term test = fact.is(Op::Not) ? fact[0] : fact;
    if (!test.is(Op::Less) || test[0] != number || !test[1]->range.within({-0x1p64L, 0x1p64L})) return;
    range =
        overlap(range, test == fact ? smt::Range{-INFINITY, test[1]->range.high - 1} : smt::Range{test[1]->range.low});
  });
  return range;
}

Term Guard::from(size_t start) const {
  Terms conditions;
  for (size_t at = start; at < links_.size(); ++at) conditions.push_back(links_[at].condition);
  return all_of(conditions);
}

Term Guard::unite(const Guard& other) {
  const auto [mine, theirs] = std::ranges::mismatch(links_, other.links_, {}, &Link::condition, &Link::condition);
  const size_t shared = mine - links_.begin();
  const Term rest = from(shared), other_rest = other.from(shared);
  const bool forks = mine != links_.end() && theirs != other.links_.end() && mine->condition == !theirs->condition;
  const Term fork = forks ? mine->condition : rest;
  links_.resize(shared);
  add(rest || other_rest);
  return fork;
}

Path merge(std::vector<Path> paths) {
  std::erase_if(paths, [](const Path& path) { return path.guard.is_dead(); });
  Path merged;
  if (paths.empty()) merged.guard.add(smt::truth(false));
  // Later paths parted later, so they share the most.
  for (auto path = paths.rbegin(); path != paths.rend(); ++path) {
    if (path != paths.rbegin()) {
      const Term fork = path->guard.unite(merged.guard);
      for (size_t at = 0; at < merged.values.size(); ++at) {
        path->values[at] = choose(fork, path->values[at], merged.values[at]);
      }
    }
    merged = std::move(*path);
  }
  return merged;
}

}  // namespace understudy::symbolic
