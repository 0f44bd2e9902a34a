#include "verify/merge.hpp"

#include <algorithm>
#include <map>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "search/ledger.hpp"
#include "search/smallest_inputs.hpp"

namespace understudy {
namespace {

std::vector<Difference> merged(std::vector<Difference> all) {
  std::map<std::string, std::pair<Difference, SmallestInputs>> groups;
  for (Difference& part : all) {
    const auto [found, is_new] = groups.try_emplace(part.waiver + part.id);
    auto& [whole, smallest] = found->second;
    part.count += is_new ? 0 : whole.count;
    part.fingerprints.insert(part.fingerprints.end(), whole.fingerprints.begin(), whole.fingerprints.end());
    const bool leads =
        smallest.add(shown_case(part.input, part.changes.empty() ? Change() : part.changes[0], part.from));
    for (Value& other : part.others) smallest.add(std::move(other));
    if (leads) {
      whole = std::move(part);
    } else {
      whole.count = part.count;
      whole.fingerprints = std::move(part.fingerprints);
    }
  }
  all.clear();
  for (auto& [key, group] : groups) {
    group.second.move_to(group.first);
    std::ranges::sort(group.first.fingerprints);
    all.push_back(std::move(group.first));
  }
  return all;
}

void absorb(Check& whole, Check part) {
  whole.cases += part.cases;
  for (const auto& [reason, count] : part.excluded) whole.exclude(reason, count);
  if (!is_left_to_other_shards(part) && (is_left_to_other_shards(whole) || !whole.reason)) {
    whole.reason = std::move(part.reason);
    whole.skipped = part.skipped;
  }
  if (Value(part.scope)["complete"] == false) set(whole.scope, "complete", false);
  std::ranges::move(part.differences, std::back_inserter(whole.differences));
  std::ranges::move(part.waived, std::back_inserter(whole.waived));
  whole.differences = merged(std::move(whole.differences));
  whole.waived = merged(std::move(whole.waived));
  std::ranges::stable_sort(whole.differences, std::greater(), &Difference::count);
}

template <typename Item, typename Same>
void add_new(std::vector<Item>& whole, std::vector<Item>& part, Same same) {
  for (Item& item : part) {
    if (std::ranges::none_of(whole, [&](const Item& other) { return same(item, other); }))
      whole.push_back(std::move(item));
  }
}

void absorb_all_but_checks(Report& whole, Report& part) {
  for (const auto text : {&Report::bundle, &Report::legacy, &Report::replacement}) {
    if ((whole.*text).empty()) whole.*text = part.*text;
  }
  if (!whole.seed) whole.seed = part.seed;
  if (part.replay && whole.replay) {
    whole.replay->examples += part.replay->examples;
    whole.replay->matched += part.replay->matched;
    whole.replay->fail_under = std::max(whole.replay->fail_under, part.replay->fail_under);
  } else if (part.replay) {
    whole.replay = part.replay;
  }
  for (WaiverUse& use : part.waivers) {
    const auto same = std::ranges::find_if(whole.waivers, [&](const WaiverUse& other) {
      return std::tie(other.id, other.when, other.date, other.reason) ==
             std::tie(use.id, use.when, use.date, use.reason);
    });
    same == whole.waivers.end() ? whole.waivers.push_back(std::move(use)) : void(same->matched += use.matched);
  }
  add_new(whole.rules, part.rules, std::equal_to());
  add_new(whole.assumptions, part.assumptions, std::equal_to());
  add_new(whole.gaps, part.gaps, [](const Gap& a, const Gap& b) { return to_value(a) == to_value(b); });
}

void check_alike(const std::vector<std::pair<std::string, Report>>& reports) {
  const auto first = std::ranges::find_if(reports, [](const auto& each) { return !each.second.bundle.empty(); });
  for (const auto& [file, report] : reports) {
    if (report.bundle.empty()) continue;
    if (report.bundle != first->second.bundle)
      fail("{} and {} are of different bundles, so they cannot be merged", first->first, file);
    // The runtime's version, in brackets, may differ between machines.
    const auto program = [](const Report& each) { return each.replacement.substr(0, each.replacement.rfind(" (")); };
    if (program(report) != program(first->second))
      fail("{} is of {}, and {} of {}, so they cannot be merged", first->first, program(first->second), file,
           program(report));
  }
}

}  // namespace

void ShardCount::add(Shard shard, const std::string& file) {
  if (files_.empty()) files_.resize(shard.count);
  if (shard.count != files_.size())
    fail("{} is shard {}, but the others are of {} shards", file, shard.text(), files_.size());
  std::string& known = files_[shard.index - 1];
  if (!known.empty()) fail("{} and {} are both shard {}", known, file, shard.text());
  known = file;
}

std::optional<std::string> ShardCount::shortfall() const {
  std::vector<std::string> missing;
  for (size_t i = 0; i < files_.size(); ++i) {
    if (files_[i].empty()) missing.push_back(Shard{i + 1, files_.size()}.text());
  }
  if (missing.empty()) return std::nullopt;
  return fmt::format("no report was given for shard {}; run what is missing, and merge again",
                     abridged(joined(missing, ", "), 200));
}

Report merge_reports(std::vector<std::pair<std::string, Report>> reports) {
  check_alike(reports);
  // In the order of their shards, whatever order the files came in.
  std::ranges::stable_sort(reports, {}, [](const auto& each) {
    return each.second.checks.empty() ? 0 : Shard::of(each.second.checks[0]).index;
  });
  Report whole;
  std::map<std::string, std::pair<Value, std::string>> firsts;  // each with its file
  const auto hold_alike = [&](const std::string& key, const std::optional<Value>& hash, const std::string& file,
                              std::string_view otherwise) {
    const auto& [first, its_file] = firsts.try_emplace(key, hash.value_or(Value()), file).first->second;
    if (first != hash.value_or(Value()))
      fail("{} between {} and {}, so they cannot be merged", otherwise, its_file, file);
  };
  std::map<std::string, ShardCount> shards;  // by runner
  std::map<std::pair<std::string, std::string>, std::pair<size_t, bool>>
      places;  // by name and runner: where, and if sharded
  for (auto& [file, report] : reports) {
    absorb_all_but_checks(whole, report);
    std::map<std::string, Shard> own;
    for (Check& check : report.checks) {
      const Shard shard = Shard::of(check);
      take(check.scope, "shard");
      if (shard) {
        hold_alike("source", take(check.scope, "source"), file, "the replacement's source differs");
        hold_alike(check.runner, take(check.scope, "terms"), file,
                   "the adapter, the waivers, the options or the legacy differ");
      }
      if (shard) own[check.runner] = shard;
      if (check.name == check.runner && is_left_to_other_shards(check)) continue;
      const auto [place, is_new] = places.try_emplace({check.name, check.runner}, whole.checks.size(), shard.count > 0);
      if (!is_new && !(shard && place->second.second))
        fail("{}: an earlier report holds the {} check of {} too", file, check.runner, check.name);
      is_new ? whole.checks.push_back(std::move(check)) : absorb(whole.checks[place->second.first], std::move(check));
    }
    for (const auto& [runner, shard] : own) shards[runner].add(shard, file);
  }
  for (Check& check : whole.checks) {
    if (!is_left_to_other_shards(check)) continue;
    check.skipped = false;
    check.reason = "none of its inputs could be judged; see what was excluded";
    if (check.name.ends_with(kNew) && check.excluded.empty()) check.reason.reset();
  }
  if (!shards.empty()) drop_quiet_constructors(whole.checks);
  for (const auto& [runner, count] : shards) {
    const std::optional<std::string> shortfall = count.shortfall();
    if (shortfall)
      whole.checks.push_back(
          {.name = "shards", .level = runner == "exhaustive" ? "f2" : "f0", .runner = runner, .reason = shortfall});
  }
  return whole;
}

}  // namespace understudy
