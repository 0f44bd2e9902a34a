#include "search/guide/guide.hpp"

#include <algorithm>

namespace understudy {
namespace {

constexpr size_t kRemembered = 20'000;
constexpr size_t kNeighboursSwept = 400;

}  // namespace

Guide::Guide(Inventor& inventor, bool selecting)
    : inventor_(inventor), finder_(inventor.mutator.dictionary()), archive_(selecting), selecting_(selecting) {}

EntryRef Guide::enter(Example example, const StepCoverage& coverage) {
  Features features = finder_.features_of(example, coverage);
  const auto entry = std::make_shared<Entry>();
  entry->size = measure(example).size;
  entry->failed = example.steps.size() == 1 && find(example.steps[0].seen, "error");
  entry->paths = features.paths;
  entry->focus = features.rarest_step;
  entry->example = std::move(example);
  if (archive_.add(entry, features)) calls_at_last_news_ = calls_;
  return entry;
}

void Guide::learn(Example example, const StepCoverage& coverage) {
  const uint64_t hash = measure(example).hash;
  seeds_.push_back(tried_[hash] = enter(std::move(example), coverage));
}

void Guide::learn(size_t index, Example example, const StepCoverage& coverage) {
  calls_ += example.steps.size();
  const EntryRef& entry = tried_[hashes_[index]] = enter(std::move(example), coverage);
  entry->neighbour = index >= neighbours_.first && index < neighbours_.second;
}

// The smallest inputs leave the seeds' richness behind, so those keep a share.
const Entry& Guide::parent() {
  Random& random = inventor_.random;
  return *(random.chance(20) ? random.pick(seeds_) : archive_.parent(random));
}

Example Guide::stray() {
  const Entry& first = parent();
  Example example = inventor_.vary(first.example, inventor_.random.pick(seeds_)->example, first.focus);
  inventor_.admit(example);
  return example;
}

bool Guide::offer(Example example) {
  if (!inventor_.admit(example)) return false;
  const uint64_t hash = measure(example).hash;
  if (!tried_.try_emplace(hash).second) return false;
  proposed_calls_ += example.steps.size();
  hashes_.push_back(hash);
  proposed_.push_back(std::move(example));
  return true;
}

void Guide::advance_borders(size_t calls) {
  std::vector<std::pair<BorderSearch, uint64_t>> waiting;
  // Goes on for as long as the answers are known already.
  const auto go_on = [&](BorderSearch search) {
    while (true) {
      Example probe = search.next_probe();
      const uint64_t hash = measure(probe).hash;
      if (offer(std::move(probe))) return void(waiting.emplace_back(std::move(search), hash));
      const auto known = tried_.find(hash);
      if (known == tried_.end() || !search.learn(known->second, archive_)) return;
    }
  };
  for (auto& [search, hash] : borders_) {
    if (search.learn(tried_[hash], archive_)) go_on(std::move(search));
  }
  for (size_t tries = 0; proposed_calls_ < calls && tries < calls; ++tries) {
    std::optional<BorderSearch> search = BorderSearch::from(archive_.parent(inventor_.random), inventor_);
    if (search) go_on(std::move(*search));
  }
  borders_ = std::move(waiting);
}

void Guide::sweep(size_t calls) {
  for (swept_all_ = false; proposed_calls_ < calls; to_sweep_.pop_back()) {
    while (to_sweep_.empty()) {
      const EntryRef entry = inventor_.ground().traces ? nullptr : archive_.next_to_sweep();
      swept_all_ = !entry;
      if (swept_all_) return;
      to_sweep_ = inventor_.neighbours(entry->example, entry->failed ? kNeighboursSwept / 4 : kNeighboursSwept);
      std::vector<Example> smaller = inventor_.smaller(entry->example);
      smaller.resize(std::min(smaller.size(), kNeighboursSwept / 10));
      std::ranges::move(smaller, std::back_inserter(to_sweep_));
    }
    offer(std::move(to_sweep_.back()));
  }
}

std::vector<Example> Guide::propose(size_t calls) {
  proposed_calls_ = 0;
  hashes_.clear();
  advance_borders(calls * (inventor_.ground().traces ? 8 : 25) / 100);
  neighbours_.first = proposed_.size();
  sweep(calls * 55 / 100);
  neighbours_.second = proposed_.size();
  for (size_t tries = 0; proposed_calls_ < calls && tries < 3 * calls; ++tries) offer(stray());
  all_proposed_ += proposed_calls_;
  idle_rounds_ = proposed_calls_ * 20 <= calls ? idle_rounds_ + 1 : 0;
  if (!selecting_ && tried_.size() > kRemembered / (inventor_.ground().traces ? 20 : 1)) tried_ = {};
  return std::exchange(proposed_, {});
}

bool Guide::settled(size_t least) const {
  const bool quiet = calls_ >= least && calls_at_last_news_ * 4 <= calls_ * 3 && (swept_all_ || calls_ >= 2 * least);
  return quiet || calls_ >= 3 * least || all_proposed_ >= 8 * least || exhausted();
}

}  // namespace understudy
