#include "search/smallest_inputs.hpp"

#include <algorithm>
#include <cmath>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "reports/notation.hpp"
#include "search/invent/dictionary.hpp"
#include "search/likeness.hpp"

namespace understudy {
namespace {

constexpr size_t kMostOfOneSort = 12;

// Further than rounding would explain.
bool is_far_off(const Value& shown) {
  return is_number(shown["legacy"]) && is_number(shown["replacement"]) &&
         !within(shown["legacy"], shown["replacement"], 1);
}

}  // namespace

Value shown_case(Value input, const Change& change, const std::string& from) {
  const auto is_short = [](const std::optional<Value>& side) {
    return side &&
           (side->kind() < Kind::String || is_number(*side) || (side->is(Kind::String) && side->string().size() <= 60));
  };
  Record& members = input.record();
  members.push_back({"from", from});
  if (is_short(change.legacy) && is_short(change.replacement))
    members.insert(members.end(), {{"legacy", *change.legacy}, {"replacement", *change.replacement}});
  return input;
}

bool SmallestInputs::add(Value shown) {
  Key key;
  for (const Member& member : shown.record()) {
    if (!is_about_outcome(member)) write_member(key.second, member.key, member.value);
  }
  key.first = key.second.size();
  const bool invented = shown["from"] == "explored" || shown["from"] == "generated";
  std::map<Key, Kept>& kept = kept_.at((invented ? 2 : 0) + (is_far_off(shown) ? 1 : 0));
  if (kept.size() == kMostOfOneSort && key > kept.rbegin()->first) return false;
  std::string skeleton =
      skeleton_of(key.second, SIZE_MAX) + std::to_string(std::ranges::count_if(key.second, is_digit));
  const auto alike = std::ranges::find(
      kept, skeleton, [](const auto& entry) -> auto& { return entry.second.skeleton; });
  if (alike != kept.end() && alike->first <= key) return false;
  if (alike != kept.end()) kept.erase(alike);
  const bool smallest = key < smallest_;
  if (smallest) smallest_ = key;
  kept.try_emplace(std::move(key), Kept{std::move(shown), std::move(skeleton)});
  if (kept.size() > kMostOfOneSort) kept.erase(std::prev(kept.end()));
  return smallest;
}

void SmallestInputs::move_to(Difference& difference) {
  for (std::map<Key, Kept>& kept : kept_) {
    if (auto first = kept.extract(smallest_)) difference.input = std::move(first.mapped().shown);
  }
  std::erase_if(difference.input.record(), is_about_outcome);
  difference.others.clear();
  // A report for people shows only the first few, so the sorts take turns.
  for (size_t turn = 0; turn < kMostOfOneSort; ++turn) {
    for (std::map<Key, Kept>& kept : kept_) {
      if (!kept.empty()) difference.others.push_back(std::move(kept.extract(kept.begin()).mapped().shown));
    }
  }
}

}  // namespace understudy
