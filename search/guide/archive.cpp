#include "search/guide/archive.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <map>
#include <queue>
#include <unordered_set>

#include "bundles/bundle.hpp"

namespace understudy {
namespace {

constexpr size_t kMostFeatures = 400'000;
constexpr size_t kMostHolders = 30'000;
constexpr size_t kBordersOfOneSort = 16;
constexpr size_t kLargestSample = 2000;

using Entries = std::vector<EntryRef>;

// Takes entries, most wanted first, until a share of the allowance is spent.
class Basket {
 public:
  explicit Basket(Allowance allowance) : allowance_(allowance) {}

  void fill(const Entries& entries, size_t up_to_percent) {
    for (const EntryRef& entry : entries) {
      if (selection.bytes * 100 >= allowance_.bytes * up_to_percent ||
          selection.examples.size() * 100 >= allowance_.examples * up_to_percent)
        return;
      if (entry->example.from != kExplored || !taken_.insert(entry.get()).second) continue;
      line_.clear();
      write_example(line_, entry->example);
      if (selection.bytes + line_.size() + 3 > allowance_.bytes) continue;
      selection.bytes += line_.size() + 3;
      selection.examples.push_back(entry->example);
    }
  }

  Selection selection;

 private:
  Allowance allowance_;
  std::unordered_set<const Entry*> taken_;
  std::string line_;
};

// Each next trace is the one that adds the most features for its length, so that dull and repeated ones come last.
Entries by_what_they_add(const Entries& traces) {
  boost::unordered_flat_map<uint64_t, uint32_t> taken;
  const auto gain = [&](size_t index) {
    double sum = 0;
    // A fault may need more than the feature to show, so a second and a third trace with it still count.
    for (const uint64_t feature : traces[index]->features) sum += std::pow(0.3, taken[feature]);
    return sum / static_cast<double>(traces[index]->example.steps.size() + 8);
  };
  std::priority_queue<std::pair<double, size_t>> queue;
  for (size_t i = 0; i < traces.size(); ++i) queue.emplace(gain(i), i);
  Entries order;
  while (!queue.empty() && order.size() < kLargestSample) {
    const size_t index = queue.top().second;
    queue.pop();
    if (const double now = gain(index); !queue.empty() && now < 0.95 * queue.top().first) {
      queue.emplace(now, index);
      continue;
    }
    for (const uint64_t feature : traces[index]->features) ++taken[feature];
    order.push_back(traces[index]);
  }
  return order;
}

// The first `step` entries of each group, then the next, and so on.
Entries in_turn(std::vector<Entries> groups, size_t step, Random& random) {
  Entries all;
  random.shuffle(groups);
  for (size_t at = 0; !groups.empty(); at += step) {
    for (const Entries& group : groups) all.insert(all.end(), group.begin() + at, group.begin() + at + step);
    std::erase_if(groups, [&](const Entries& group) { return group.size() <= at + step; });
  }
  return all;
}

}  // namespace

struct Archive::Store {
  bool selecting;
  boost::unordered_flat_map<uint64_t, EntryRef> behaviours, combinations;
  // Those that are, or lately were, the smallest for one of either.
  Entries leaders, holders;
  std::map<uint64_t, Entries> borders, by_path;

  // Returns how many of the features are new.
  static size_t claim(boost::unordered_flat_map<uint64_t, EntryRef>& owners, const std::vector<uint64_t>& features,
                      const EntryRef& entry, uint32_t Entry::*count) {
    size_t added = 0;
    for (const uint64_t feature : features) {
      auto owner = owners.find(feature);
      if (owner == owners.end()) {
        if (owners.size() >= kMostFeatures) continue;
        owner = owners.emplace(feature, nullptr).first;
        ++added;
      } else if (entry->example.trace || entry->size >= owner->second->size) {
        // What a trace does after a feature is what shows its effect, so a shorter one is no better.
        continue;
      } else {
        --(*owner->second.*count);
      }
      owner->second = entry;
      ++(*entry.*count);
    }
    return added;
  }

  static const EntryRef& pick_live(Entries& entries, uint32_t Entry::*count, Random& random) {
    while (true) {
      EntryRef& entry = entries[random.below(entries.size())];
      if (*entry.*count > 0 || entries.size() == 1) return entry;
      std::swap(entry, entries.back());
      entries.pop_back();
    }
  }

  static Entries by_worth(Entries entries, uint32_t Entry::*count) {
    std::erase_if(entries, [&](const EntryRef& entry) { return *entry.*count == 0; });
    // Errors are quickly pinned down. And in a neighbour, the trait stands inside the construct, not just beside it.
    const auto worth = [&](const EntryRef& entry) {
      return (*entry.*count) * (entry->failed ? 0.3 : 1.0) * (entry->neighbour ? 6 : 1) /
             static_cast<double>(entry->size + 100);
    };
    std::ranges::stable_sort(entries, std::greater(), worth);
    return entries;
  }
};

Archive::Archive(bool selecting) : store_(new Store{selecting}) {}
Archive::~Archive() = default;

bool Archive::empty() const { return store_->leaders.empty(); }

bool Archive::add(const EntryRef& entry, const Features& features) {
  Store& store = *store_;
  const bool room = store.selecting || store.leaders.size() + store.holders.size() < kMostHolders / entry->paths.size();
  if (!room) return false;
  const size_t added = Store::claim(store.behaviours, features.behaviours, entry, &Entry::behaviours);
  Store::claim(store.combinations, features.combinations, entry, &Entry::combinations);
  if (entry->behaviours > 0) store.leaders.push_back(entry);
  if (entry->combinations > 0) store.holders.push_back(entry);
  if (store.selecting && entry->example.trace) entry->features = features.combinations;
  if (store.selecting) store.by_path[entry->example.trace ? 0 : entry->paths[0]].push_back(entry);
  return added > 0;
}

void Archive::add_border(uint64_t sort, const EntryRef& below, const EntryRef& above) {
  if (!store_->selecting) return;
  Entries& pairs = store_->borders[sort];
  if (pairs.size() < 2 * kBordersOfOneSort) pairs.insert(pairs.end(), {below, above});
}

const EntryRef& Archive::parent(Random& random) {
  for (int tries = 0;; ++tries) {
    const EntryRef& entry = random.chance(50) || store_->holders.empty()
                                ? Store::pick_live(store_->leaders, &Entry::behaviours, random)
                                : Store::pick_live(store_->holders, &Entry::combinations, random);
    if (!entry->failed || tries == 2 || random.chance(15)) return entry;
  }
}

EntryRef Archive::next_to_sweep() {
  EntryRef best;
  for (const EntryRef& entry : store_->leaders) {
    if (entry->behaviours > 0 && !entry->swept && (!best || entry->size < best->size)) best = entry;
  }
  if (best) best->swept = true;
  return best;
}

Selection Archive::select(Allowance allowance, Random& random) const {
  std::vector<Entries> groups;
  for (const auto& [sort, pairs] : store_->borders) groups.push_back(pairs);
  const Entries borders = in_turn(std::exchange(groups, {}), 2, random);
  for (const auto& [path, entries] : store_->by_path) {
    Entries& group = groups.emplace_back(entries);
    random.shuffle(group);
    if (group[0]->example.trace) group = by_what_they_add(entries);
    if (group[0]->failed) group.resize(std::min<size_t>(group.size(), 1 + 400 / store_->by_path.size()));
  }
  Entries sample = in_turn(std::move(groups), 1, random);
  sample.resize(std::min(sample.size(), kLargestSample));
  const Entries holders = Store::by_worth(store_->holders, &Entry::combinations);

  Basket basket(allowance);
  basket.fill(Store::by_worth(store_->leaders, &Entry::behaviours), 40);
  basket.selection.covering = basket.selection.examples.size();

  const bool traces = store_->leaders[0]->example.trace;
  basket.fill(borders, traces ? 8 : 35);
  if (!traces) basket.fill(holders, 70);
  for (const Entries* rest : {&std::as_const(sample), &holders, &borders}) basket.fill(*rest, 100);
  return std::move(basket.selection);
}

}  // namespace understudy
