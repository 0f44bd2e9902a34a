#include "search/guide/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"
#include "search/invent/shape.hpp"
#include "search/likeness.hpp"

namespace understudy {
namespace {

// Common behaviours say little about an input, and pairs of all would be too many.
constexpr size_t kRarestPaired = 8;
constexpr size_t kMostTraits = 28;
constexpr size_t kItemsLookedAt = 8;

// A small negative piece says that a comparison's operands were equal or nearly, not that other code ran.
bool is_near_miss(uint64_t piece) { return piece >> 40 == UINT64_MAX >> 40; }

void without_repeats(std::vector<uint64_t>& list) {
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
}

uint64_t count_class(size_t count) { return count < 7 ? count : 4 + std::bit_width(count); }

const std::string* string_in(const Value& value) {
  const Value& inner = value.is(Tag::Bytes) ? value.payload() : unwrapped(value);
  return inner.is(Kind::String) ? &inner.string() : nullptr;
}

// With no coverage to go by, the words that a program says by itself stand in for the code that says them.
void add_own_words(std::string_view text, std::string_view input, uint64_t slot, std::vector<uint64_t>& sorts) {
  const auto lower = [](unsigned char c) { return c | 0x20; };
  for (size_t at = 0, found = 0; at < std::min<size_t>(text.size(), 4000) && found < 12;) {
    size_t end = at;
    while (end < text.size() && is_letter(static_cast<unsigned char>(text[end]))) ++end;
    const std::string_view word = text.substr(at, end - at);
    if (word.size() >= 4 && std::ranges::search(input, word.substr(0, 4), {}, lower, lower).empty()) {
      sorts.push_back(hash_of(word, slot));
      ++found;
    }
    at = end + 1;
  }
}

// `input` is empty if words are not wanted.
void add_sorts(const Value& value, uint64_t slot, std::string_view input, int depth, std::vector<uint64_t>& sorts) {
  uint64_t sort = static_cast<uint64_t>(value.kind()) << 8;
  if (const std::optional<double> number = number_in(value)) {
    sort += (*number > 0 ? 1 : *number < 0 ? 2 : 0) + (*number == std::floor(*number) ? 0 : 4);
  } else if (value.is(Kind::Bool)) {
    sort += value.boolean() ? 1 : 0;
  } else if (const std::string* text = string_in(value)) {
    sort += text->empty() ? 0 : 1;
    if (!input.empty()) add_own_words(*text, input, slot, sorts);
  } else if (const List* items = items_of(value)) {
    sort += std::min<size_t>(items->size(), 3);
    for (size_t i = 0; i < std::min(items->size(), kItemsLookedAt) && depth < 3; ++i)
      add_sorts((*items)[i], mixed(slot, 1), input, depth + 1, sorts);
  } else if (const Value& record = contents_of(value) ? *contents_of(value) : value; record.is(Kind::Record)) {
    for (size_t i = 0; i < std::min(record.record().size(), 2 * kItemsLookedAt) && depth < 3; ++i) {
      // A key that is data rather than a field would make every result new.
      const auto& [key, member] = record.record()[i];
      const bool field = key.size() > 1 && skeleton_of(key, 9).find_first_not_of("Aa_") == std::string::npos;
      add_sorts(member, mixed(slot, field ? key.size() * 256 + key[0] : 0), input, depth + 1, sorts);
    }
  }
  sorts.push_back(mixed(slot, sort));
}

void add_outcome(const Step& step, bool covered, std::vector<uint64_t>& behaviours) {
  const uint64_t slot = hash_of(step.call.op);
  behaviours.push_back(slot);
  const std::string input = covered ? "" : to_json(step.call.args);
  for (const auto& [key, value] : step.seen) {
    if (key != "error") {
      std::vector<uint64_t> sorts;
      add_sorts(value, hash_of(key, slot), input, 0, sorts);
      without_repeats(sorts);
      behaviours.insert(behaviours.end(), sorts.begin(), sorts.end());
      continue;
    }
    const std::string head = value["message"].is(Kind::String) ? message_head(value["message"].string()) : "";
    const bool quotes = !covered && head.size() < 12 && input.find(head) != std::string::npos;
    behaviours.push_back(
        hash_of(to_json(value["type"]) + (covered || quotes ? "" : head.substr(0, head.rfind(' '))), slot));
  }
}

void add_text_traits(std::string_view text, uint64_t slot, std::vector<uint64_t>& traits) {
  traits.push_back(mixed(slot, count_class(text.size())));
  if (text.empty()) return;
  traits.push_back(mixed(slot, 0x100 + sort_of_character(text.front())));
  traits.push_back(mixed(slot, 0x300 + sort_of_character(text.back())));
  for (size_t i = 0; i < std::min<size_t>(text.size(), 200); ++i) {
    const char sort = sort_of_character(text[i]);
    if (sort != 'a') traits.push_back(mixed(slot, 0x500 + (sort == '\x80' ? text[i] | 0x0F : sort)));
    const bool in_word = i > 0 && i + 1 < text.size() && is_lower(text[i - 1]) && is_lower(text[i + 1]);
    if (in_word && sort != 'a') traits.push_back(mixed(slot, 0x900 + sort));
    const bool doubled = i > 0 && text[i - 1] == text[i] && !is_alphanumeric(sort);
    if (doubled || (i > 0 && sort == 'A' && sort_of_character(text[i - 1]) == 'a'))
      traits.push_back(mixed(slot, 0x700 + sort));
  }
}

// The control characters, and the widths of those beyond ASCII, in the texts that a trace's first object is made from.
std::vector<uint64_t> opening_traits(const Example& example) {
  std::vector<uint64_t> traits;
  if (example.steps[0].call.op != kNew) return traits;
  for (const Value& argument : example.steps[0].call.args) {
    for (const unsigned char c : string_in(argument) ? *string_in(argument) : "") {
      if (c < ' ' || c >= 0xC0) traits.push_back(c < ' ' ? c : c | 0x0F);
    }
  }
  without_repeats(traits);
  return traits;
}

// What a trace has lately done with each first argument, which is often a key: "added, read three times, overwritten,
// and now named in a result". State that a replacement keeps wrongly is mostly such a history.
class Histories {
 public:
  void add(const Step& step, uint64_t branches, std::vector<uint64_t>& found) {
    if (const Value* result = find(step.seen, "return")) {
      for_each_value(*result, [&](const Value& part) {
        const auto known = part.is(Kind::String) ? runs_.find(to_json(part)) : runs_.end();
        if (known != runs_.end()) add(known->second, 1, found);
      });
    }
    if (step.call.args.empty() || step.call.op == kNew) return;
    // Failing to find something changes nothing about it.
    if (!find(step.seen, "error")) add(runs_[to_json(step.call.args[0])], branches, found);
  }

 private:
  using Runs = std::array<std::pair<uint64_t, uint64_t>, 3>;  // what was done and how often; the last first

  static void add(Runs& runs, uint64_t what, std::vector<uint64_t>& found) {
    if (runs[0].first != what) runs = {{{what, 0}, runs[0], runs[1]}};
    runs[0].second = std::min<uint64_t>(runs[0].second + 1, 5);
    uint64_t history = 0;
    for (const auto& [done, times] : runs) found.push_back(history = mixed(mixed(history, done), times));
  }

  std::unordered_map<std::string, Runs> runs_;
};

}  // namespace

std::string message_head(std::string_view message) {
  size_t end = 0;
  for (size_t spaces = 0; end < message.size(); ++end) {
    if (message[end] == ' ' ? ++spaces == 4 : !is_letter(static_cast<unsigned char>(message[end]))) break;
  }
  return std::string(trimmed(message.substr(0, end)));
}

FeatureFinder::FeatureFinder(const Dictionary& dictionary) : dictionary_(dictionary) {
  for (const std::u32string& word : dictionary.words) {
    words_.insert(from_code_points(word));
    if (word.size() > 1 && word.size() < 4 && !std::ranges::all_of(word, is_alphanumeric) && signs_.size() < 24)
      signs_.push_back(from_code_points(word));
  }
}

void FeatureFinder::add_traits(const Value& whole, uint64_t slot, std::vector<uint64_t>& traits) const {
  const Value& value = contents_of(whole) ? *contents_of(whole) : whole;
  if (const std::optional<double> number = number_in(value)) {
    const auto digits = static_cast<uint64_t>(std::log10(std::abs(*number) + 1));
    traits.push_back(mixed(slot, *number < 0 ? 1 : *number == 0 ? 2 : 3 + digits));
    if (std::ranges::binary_search(dictionary_.numbers, *number))
      traits.push_back(mixed(slot, std::bit_cast<uint64_t>(*number)));
  } else if (const std::string* text = string_in(value)) {
    add_text_traits(*text, slot, traits);
    if (text->size() > 1 && words_.contains(*text)) traits.push_back(hash_of(*text, slot));
    for (const std::string& sign : signs_) {
      if (text->find(sign) != std::string::npos) traits.push_back(hash_of(sign, slot + 1));
    }
  } else if (value.is(Kind::List)) {
    const List& items = value.list();
    traits.push_back(mixed(slot, 0x40 + count_class(items.size())));
    for (size_t i = 0; i < std::min(items.size(), kItemsLookedAt); ++i) {
      add_traits(items[i], mixed(slot, std::min<size_t>(i, 1)), traits);
      if (std::find(items.begin(), items.begin() + i, items[i]) != items.begin() + i)
        traits.push_back(mixed(slot, 0x80));
    }
  } else if (value.is(Kind::Record)) {
    for (const auto& [key, member] : value.record()) add_traits(member, hash_of(key, slot), traits);
  } else {
    traits.push_back(hash_of(value.is(Kind::Tagged) ? tag_name(value.tag()) : to_json(value), slot));
  }
}

void FeatureFinder::add_combinations(const Step& step, std::vector<uint64_t> behaviours, std::vector<uint64_t>& found) {
  std::vector<std::pair<uint32_t, uint64_t>> ranked;
  ranked.reserve(behaviours.size());
  for (const uint64_t behaviour : behaviours) ranked.emplace_back(++times_seen_[behaviour], behaviour);
  std::ranges::sort(ranked);
  // Those of one count have most likely always run together, and so are one branch.
  ranked.erase(std::ranges::unique(ranked, {}, &std::pair<uint32_t, uint64_t>::first).begin(), ranked.end());
  ranked.resize(std::min(ranked.size(), step.call.on ? 1 : kRarestPaired));

  std::vector<uint64_t>& traits = behaviours;
  traits.clear();
  for (size_t i = 0; i < step.call.args.size(); ++i) add_traits(step.call.args[i], i, traits);
  for (const auto& [key, value] : step.call.kwargs) add_traits(value, hash_of(key), traits);
  const Value* result = find(step.seen, "return");
  if (const std::string* text = result ? string_in(*result) : nullptr) traits.push_back(hash_of(skeleton_of(*text, 6)));
  without_repeats(traits);
  traits.resize(std::min(traits.size(), kMostTraits));
  for (size_t i = 0; i < ranked.size(); ++i) {
    for (const uint64_t trait : traits) found.push_back(mixed(ranked[i].second, trait));
    for (size_t j = 0; j < i; ++j) found.push_back(mixed(ranked[i].second, 0) + mixed(ranked[j].second, 0));
  }
}

Features FeatureFinder::features_of(const Example& example, const StepCoverage& coverage) {
  Features features;
  uint32_t rarest = UINT32_MAX;
  Histories histories;
  uint64_t last_branches = 0;
  const std::vector<uint64_t> opening = opening_traits(example);
  for (size_t i = 0; i < example.steps.size(); ++i) {
    const Step& step = example.steps[i];
    std::vector<uint64_t> behaviours = i < coverage.size() ? coverage[i] : std::vector<uint64_t>();
    const size_t pieces = behaviours.size();
    add_outcome(step, pieces > 0, behaviours);
    uint64_t path = 0;
    for (const uint64_t behaviour : behaviours) path += is_near_miss(behaviour) ? 0 : mixed(behaviour, 0);
    // How often a piece ran is in its last bits, and is a lesser feature than that it ran.
    for (size_t k = 0; k < pieces; ++k)
      features.combinations.push_back(std::exchange(behaviours[k], behaviours[k] | 15));
    // A call that raises in the end hides what its branches did, so it must not stand for one that returns.
    for (size_t k = 0; k < pieces && find(step.seen, "error"); ++k) behaviours[k] = ~behaviours[k] << 1;
    without_repeats(behaviours);
    uint64_t branches = 0;
    for (const uint64_t behaviour : behaviours) branches += is_near_miss(behaviour) ? 0 : mixed(behaviour, 0);
    uint32_t rarity = UINT32_MAX;
    for (size_t k = 0; example.trace && k < behaviours.size(); ++k)
      rarity = std::min(rarity, times_seen_[behaviours[k]]);
    if (i > 0 && rarity < rarest) std::tie(rarest, features.rarest_step) = std::pair(rarity, i);
    features.behaviours.insert(features.behaviours.end(), behaviours.begin(), behaviours.end());
    add_combinations(step, std::move(behaviours), features.combinations);
    if (i > 0) features.combinations.push_back(mixed(last_branches, branches));
    for (const uint64_t trait : opening) features.combinations.push_back(mixed(branches, trait));
    if (example.trace) histories.add(step, last_branches = branches, features.combinations);
    features.paths.push_back(path);
  }
  if (example.trace) without_repeats(features.behaviours);
  if (example.trace) without_repeats(features.combinations);
  return features;
}

}  // namespace understudy
