#include "synthesize/diff.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "bundles/compare.hpp"
#include "bundles/each_example.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"

namespace understudy {
namespace {

constexpr size_t kMostShown = 5;

// One for each step, of the calls up to it, so that two traces are compared for as long as their calls agree.
std::vector<uint64_t> keys_of(const Example& example) {
  std::vector<uint64_t> keys;
  for (const Step& step : example.steps) {
    std::string text;
    // Explored calls may differ in nothing but what they read.
    (example.from == kExplored && !example.trace ? write_call : write_identity)(text, step.call, write_json);
    keys.push_back(hash_of(text, keys.empty() ? 0 : keys.back()));
  }
  return keys;
}

// Up to each answer that a call got, it had the same inputs as any call with the same `key`. So if the two then asked
// different parties, that is a change of behaviour, and not of input.
struct Fork {
  uint64_t key;
  std::string asked;  // empty where it asked no more
};

std::vector<Fork> forks_of(Call call, uint64_t key_before) {
  const List answers = std::exchange(call.answers, {});
  call.binds.clear();
  std::string text;
  write_identity(text, call, write_json);
  std::vector<Fork> forks{{hash_of(text, key_before)}};
  for (const Value& answer : answers) {
    forks.back().asked = to_json(answer["to"]);
    forks.push_back({hash_of(to_json(answer), forks.back().key)});
  }
  return forks;
}

// What a bundle declares, a phrase for each.
std::set<std::string> declarations(const Head& head) {
  std::set<std::string> all;
  for (const Rule& rule : head.declared.rules) all.insert(rule.description());
  for (const Contract& contract : head.declared.contracts) {
    for (const Expression& each : contract.requirements) all.insert(contract.op + " requires " + each.text());
    for (const Expression& each : contract.guarantees) all.insert(contract.op + " ensures " + each.text());
    for (const auto& [when, error, from] : contract.raises)
      all.insert(fmt::format("{} raises {} when {}", contract.op, error, when.text()));
  }
  for (const auto& [target, operations] : head.declared.externals) {
    for (const std::string& operation : operations) all.insert(fmt::format("{}.{} is an external", target, operation));
  }
  for (const auto& [name, value] : head.environment) all.insert(fmt::format("{} is {}", name, value));
  return all;
}

class Diff {
 public:
  Diff(BundleReader& older, BundleReader& newer) : old_(older.head()), new_(newer.head()) {
    for (const Head* head : {&old_, &new_}) {
      for (const Subject& subject : head->subjects) {
        for (const Operation& operation : subject.operations) {
          Tally& tally = tally_of(subject.name + "." + operation.name);
          (head == &old_ ? tally.in_old : tally.in_new) = true;
        }
      }
    }
    for_each_example(older, [&](std::string_view line) { index(line); });
    for_each_example(newer, [&](std::string_view line) { look_up(parse_example(line)); });
    for (const auto& [key, known] : known_) {
      if (!known.met) ++known.tally->excluded["only the old bundle has the input"];
    }
  }

  std::vector<Check> checks() {
    std::vector<Check> checks;
    for (auto& [name, tally] : tallies_) {
      Check& check = tally.check;
      for (const auto& [reason, count] : tally.excluded) check.excluded.push_back({reason, count});
      for (auto& [at, difference] : tally.differences) check.differences.push_back(std::move(difference));
      check.skipped = !tally.in_old;
      if (check.cases == 0) {
        check.reason = !tally.in_old   ? "only the new bundle has this operation"
                       : !tally.in_new ? "only the old bundle has this operation"
                                       : "the bundles share no input of it that can be compared";
      }
      // A constructor that did nothing of note must not be what makes a pass.
      if (!name.ends_with(kNew) || !check.differences.empty()) checks.push_back(std::move(check));
    }
    return checks;
  }

 private:
  struct Tally {
    Check check;
    Comparison how;
    bool in_old = false, in_new = false;
    std::map<std::string, uint64_t> excluded;
    std::map<std::string, Difference> differences;  // by their general place
  };
  struct Known {
    size_t line;
    Tally* tally;
    bool met = false;
  };

  Tally& tally_of(const std::string& name) {
    const auto [found, is_new] = tallies_.try_emplace(name);
    Tally& tally = found->second;
    if (!is_new) return tally;
    tally.check = {name, "f0", "diff"};
    tally.how = {old_.language == new_.language, old_.observes, rules_of(name, old_.declared.rules)};
    return tally;
  }

  void index(std::string_view line) {
    const Example example = parse_example(lines_.emplace_back(line));
    const std::vector<uint64_t> keys = keys_of(example);
    for (size_t i = 0; i < keys.size(); ++i) {
      const Call& call = example.steps[i].call;
      if (!known_.try_emplace(keys[i], Known{lines_.size() - 1, &tally_of(call.name())}).second) continue;
      for (Fork& fork : forks_of(call, i > 0 ? keys[i - 1] : 0))
        forks_.try_emplace(fork.key, std::move(fork.asked), keys[i]);
    }
  }

  // The key of an old step that had the same inputs, but asked or handed out something else.
  std::optional<uint64_t> counterpart(const Call& call, uint64_t key_before) const {
    for (const Fork& fork : forks_of(call, key_before)) {
      const auto found = forks_.find(fork.key);
      if (found == forks_.end()) break;
      const auto& [asked, key] = found->second;
      if ((asked != fork.asked || asked.empty()) && !known_.at(key).met) return key;
    }
    return std::nullopt;
  }

  void look_up(const Example& later) {
    std::vector<uint64_t> keys = keys_of(later);
    size_t shared = 0;
    while (shared < keys.size() && known_.contains(keys[shared])) ++shared;
    if (shared < keys.size()) {
      if (const auto key = counterpart(later.steps[shared].call, shared > 0 ? keys[shared - 1] : 0))
        keys[shared++] = *key;
    }
    for (size_t i = shared; i < keys.size(); ++i) {
      if (added_.insert(keys[i]).second)
        ++tally_of(later.steps[i].call.name()).excluded["only the new bundle has the input"];
    }
    if (shared == 0) return;
    Example earlier = parse_example(lines_[known_.at(keys[shared - 1]).line]);
    Identities identities;
    bool same_reads = true, parted = false;
    for (size_t i = 0; i < shared; ++i) {
      Known& known = known_.at(keys[i]);
      const bool first = !std::exchange(known.met, true);
      const auto exclude = [&](const char* reason) { known.tally->excluded[reason] += first ? 1 : 0; };
      Step& step = earlier.steps[i];
      const std::vector<std::string>& noise = later.steps[i].noise;
      const bool noisier =
          !std::ranges::all_of(noise, [&](const auto& path) { return std::ranges::count(step.noise, path) > 0; });
      step.noise.insert(step.noise.end(), noise.begin(), noise.end());
      same_reads = same_reads && Value(step.call.reads) == Value(later.steps[i].call.reads);
      // An assertion that the earlier result satisfies shows no change.
      const bool satisfied = find(later.steps[i].seen, "asserted") &&
                             compare(later.steps[i], step.seen, known.tally->how, identities).matches();
      const Outcome outcome = satisfied ? Outcome() : compare(step, later.steps[i].seen, known.tally->how, identities);
      if (parted) {
        exclude("an earlier step of its trace differs");
      } else if (!outcome.mismatches.empty() && !same_reads) {
        exclude("the results differ, but so did the clock or the random numbers");
      } else if (!outcome.mismatches.empty()) {
        parted = true;
        if (first) add_difference(*known.tally, earlier, i, later.steps[i].seen, outcome);
      } else if (noisier) {
        exclude("only the new bundle has noise in the result");
      } else if (!outcome.matches()) {
        exclude("the result is opaque or noise");
      } else {
        known.tally->check.cases += first ? 1 : 0;
      }
    }
  }

  static void add_difference(Tally& tally, const Example& earlier, size_t step, const Observation& seen,
                             const Outcome& outcome) {
    ++tally.check.cases;
    const Path& at = outcome.mismatches[0].at;
    Difference found{.at = path_text(at),
                     .input = shown_input(earlier, step),
                     .legacy = earlier.steps[step].seen,
                     .replacement = seen,
                     .from = earlier.from};
    for (const Mismatch& each : outcome.mismatches) {
      if (found.changes.size() < kMostShown)
        found.changes.push_back({path_text(each.at), each.legacy, each.replacement});
    }
    const auto [entry, is_new] = tally.differences.try_emplace(path_text(any_index(at)), found);
    if (is_new) return;
    Difference& smallest = entry->second;
    if (to_json(found.input).size() < to_json(smallest.input).size()) {
      std::swap(smallest, found);
      smallest.count = found.count;
      smallest.others = std::move(found.others);
    }
    ++smallest.count;
    if (smallest.others.size() < kMostShown) smallest.others.push_back(std::move(found.input));
  }

  const Head &old_, &new_;
  std::map<std::string, Tally> tallies_;
  std::vector<std::string> lines_;  // the old examples
  std::unordered_map<uint64_t, Known> known_;
  std::unordered_map<uint64_t, std::pair<std::string, uint64_t>> forks_;  // what was asked, and the step's key
  std::set<uint64_t> added_;
};

}  // namespace

Report diff(const fs::path& older, const fs::path& newer) {
  BundleReader before(older), after(newer);
  Report report{.legacy = fmt::format("{} ({})", shown(older), before.head().legacy_description()),
                .replacement = fmt::format("{} ({})", shown(newer), after.head().legacy_description()),
                .checks = Diff(before, after).checks()};
  for (Check& check : report.checks)
    std::erase_if(check.excluded, [](const Exclusion& each) { return each.count == 0; });
  for (const Rule& rule : before.head().declared.rules) report.rules.push_back(rule.description());
  const std::set<std::string> was = declarations(before.head()), is = declarations(after.head());
  for (const std::string& each : was) {
    if (!is.contains(each)) report.assumptions.push_back("Only in the old bundle: " + each);
  }
  for (const std::string& each : is) {
    if (!was.contains(each)) report.assumptions.push_back("Only in the new bundle: " + each);
  }
  return report;
}

}  // namespace understudy
