#include "search/learn/alphabet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "search/invent/inventor.hpp"

namespace understudy {
namespace {

constexpr int64_t kObject = 1;
constexpr int64_t kItemsTaken = 32;
constexpr int64_t kNewYear2024 = 1'704'067'200'000'000;
constexpr size_t kLargestCall = 2000;
// Operations with arguments share these out, but each has room for a few.
constexpr size_t kCallsWithArguments = 8;
constexpr size_t kFewCalls = 3;
constexpr size_t kCallsOfDispatcher = 24;

std::string arguments_of(const Call& call) { return to_json(call.args) + to_json(call.kwargs); }

bool stands_alone(const Step& step) {
  const Call& call = step.call;
  const Value given = List{call.args, call.kwargs, call.answers};
  return call.binds.empty() && !holds(given, Tag::Ref) && to_json(given).size() <= kLargestCall;
}

// Values in the order they were first met, with how often.
template <typename Item>
class Tally {
 public:
  void add(const std::string& key, const Item& item) {
    const auto [place, is_new] = places_.try_emplace(key, items_.size());
    if (is_new) items_.emplace_back(0, item);
    ++items_[place->second].first;
  }
  std::vector<Item> commonest(size_t limit) const {
    auto sorted = items_;
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<Item> chosen;
    for (size_t i = 0; i < std::min(limit, sorted.size()); ++i) chosen.push_back(sorted[i].second);
    return chosen;
  }

 private:
  std::map<std::string, size_t> places_;
  std::vector<std::pair<size_t, Item>> items_;
};

using Recorded = std::map<std::string, std::vector<Call>>;  // by operation, the commonest first

// Whether two operations take the same sort of first argument, as `put` and `get` take a key.
bool share_keys(const Subject& subject, const std::vector<Call>& a, const std::vector<Call>& b) {
  if (a[0].args.empty() || b[0].args.empty() || type_name(a[0].args[0]) != type_name(b[0].args[0])) return false;
  const std::vector<std::string>& first = subject.find(a[0].op)->parameters;
  const std::vector<std::string>& second = subject.find(b[0].op)->parameters;
  if (!first.empty() && !second.empty() && first[0] == second[0]) return true;
  return std::ranges::any_of(a, [&](const Call& one) {
    return !one.args.empty() && one.args[0].is(Kind::String) && std::ranges::any_of(b, [&](const Call& other) {
      return !other.args.empty() && other.args[0] == one.args[0];
    });
  });
}

// State shows when calls meet on one key, so each such operation gets the same few. None if it has no fellow.
std::vector<Call> calls_on_keys(const Subject& subject, const Recorded& recorded, const std::vector<Call>& own,
                                size_t key_count) {
  Tally<Value> keys;
  size_t fellows = 0;
  for (const auto& [op, calls] : recorded) {
    if (!share_keys(subject, own, calls)) continue;
    ++fellows;
    for (const Call& call : calls) {
      if (!call.args.empty()) keys.add(to_json(call.args[0]), call.args[0]);
    }
  }
  std::vector<Call> chosen;
  for (const Value& key : keys.commonest(fellows > 1 ? key_count : 0)) {
    const auto same =
        std::ranges::find_if(own, [&](const Call& call) { return !call.args.empty() && call.args[0] == key; });
    chosen.emplace_back(same == own.end() ? own[0] : *same).args[0] = key;
  }
  // One key gets a second value, to be overwritten with.
  for (size_t i = 0; i < own.size() && !chosen.empty(); ++i) {
    Call other = own[i];
    if (other.args.empty()) continue;
    other.args[0] = chosen[0].args[0];
    if (arguments_of(other) == arguments_of(chosen[0])) continue;
    chosen.push_back(std::move(other));
    break;
  }
  return chosen;
}

// Small limits are reached soon, so the shortest arguments are best.
std::optional<Step> construction_in(const Ground& ground) {
  std::optional<Step> best;
  const auto rank = [](const Step& step) { return std::pair(arguments_of(step.call).size(), arguments_of(step.call)); };
  for (const Example& seed : ground.seeds) {
    for (const Step& step : seed.steps) {
      const bool made = step.call.subject == ground.subject && step.call.op == kNew && find(step.seen, "return");
      if (made && stands_alone(step) && (!best || rank(step) < rank(*best))) best = step;
    }
  }
  if (best) best->call.on = kObject;
  return best;
}

// Of the reads, it keeps one time. Random draws that were the same at every call would hide that they matter.
void fix_reads(Call& call) {
  const Value* clock = find(call.reads, "clock");
  const bool timed = clock && clock->is(Kind::List) && !clock->list().empty();
  call.reads = timed ? Record{{"clock", List{clock->list()[0]}}} : Record();
}

}  // namespace

Example Alphabet::example(const Word& word) const {
  Example made{.trace = true, .from = std::string(kExplored)};
  made.steps.reserve(word.size() + 1);
  if (construction) made.steps.push_back(*construction);
  for (const Input input : word) made.steps.push_back({calls[input]});
  return made;
}

std::string Alphabet::label(Input input) const {
  const Call& call = calls[input];
  return call_notation(call.op, Record{{"args", call.args}, {"kwargs", call.kwargs}}, 200);
}

std::string Alphabet::labels(const Word& word) const {
  constexpr size_t kMostShown = 24;
  const size_t skipped = word.size() - std::min(word.size(), kMostShown);
  std::vector<std::string> parts;
  if (skipped > 0) parts.push_back(fmt::format("({})", counted(skipped, "call")));
  for (const Input input : word.substr(skipped)) parts.push_back(label(input));
  return joined(parts, ", ");
}

void Alphabet::stop_clock() {
  std::vector<Call*> all;
  if (construction) all.push_back(&construction->call);
  for (Call& call : calls) all.push_back(&call);
  const auto timed = std::ranges::find_if(all, [](const Call* call) { return !call->reads.empty(); });
  const Record reads = timed == all.end() ? Record{{"clock", List{kNewYear2024}}} : (*timed)->reads;
  for (Call* call : all) call->reads = reads;
}

std::optional<Alphabet> Alphabet::narrowed() const {
  Alphabet narrow{subject, construction};
  std::map<std::string, size_t> counts;
  std::ranges::copy_if(calls, std::back_inserter(narrow.calls),
                       [&](const Call& call) { return ++counts[call.op] <= 2; });
  if (counts.size() == 1 || narrow.calls.size() == calls.size()) return std::nullopt;
  return narrow;
}

std::optional<Alphabet> alphabet_of(const Ground& ground, const Head& head, bool signatures) {
  const Subject& subject = *find_subject(head.subjects, ground.subject);
  Alphabet alphabet{subject.name, subject.stateful ? std::nullopt : construction_in(ground)};
  if (!subject.stateful && !alphabet.construction) return std::nullopt;

  std::map<std::string, Tally<Call>> tallies;
  for (const Example& seed : ground.seeds) {
    for (const Step& step : seed.steps) {
      const Call& call = step.call;
      if (call.subject == subject.name && call.op != kNew && call.on.has_value() != subject.stateful &&
          stands_alone(step))
        tallies[call.op].add(arguments_of(call), call);
    }
  }
  Recorded recorded;
  size_t with_arguments = 0;
  for (const auto& [op, tally] : tallies) {
    const std::vector<Call>& calls = recorded[op] = tally.commonest(200);
    if (calls.size() > 1 || !calls[0].args.empty()) ++with_arguments;
  }
  // With room for three, it takes a fourth key to push one out.
  const bool three = alphabet.construction && arguments_of(alphabet.construction->call).find('3') != std::string::npos;
  for (const Operation& operation : subject.operations) {
    std::vector<Call> calls;
    if (const auto own = recorded.find(operation.name); own != recorded.end()) {
      calls = calls_on_keys(subject, recorded, own->second, three ? 4 : 3);
      // If it alone takes anything, it may well be how the subject gets its events.
      const size_t room =
          with_arguments <= 1 ? kCallsOfDispatcher : std::max(kFewCalls, kCallsWithArguments / with_arguments);
      if (calls.empty()) calls.assign(own->second.begin(), own->second.begin() + std::min(room, own->second.size()));
    } else if (signatures && operation.name != kNew && operation.parameters.empty()) {
      calls.push_back({subject.name, operation.name});
    }
    for (Call& call : calls) {
      if (alphabet.construction) call.on = kObject;
      if (call.take) call.take = std::max(*call.take, kItemsTaken);
      fix_reads(call);
      if (alphabet.calls.size() < kMostInputs && meets_requirements(call, head.declared.contracts))
        alphabet.calls.push_back(std::move(call));
    }
  }
  if (alphabet.calls.empty()) return std::nullopt;
  if (alphabet.construction) fix_reads(alphabet.construction->call);
  const auto timed = [](const Call& call) { return !call.reads.empty(); };
  if (std::ranges::any_of(alphabet.calls, timed) || (alphabet.construction && timed(alphabet.construction->call)))
    alphabet.stop_clock();
  return alphabet;
}

}  // namespace understudy
