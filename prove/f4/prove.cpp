#include "prove/f4/prove.hpp"

#include <algorithm>
#include <deque>

#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "prove/f4/defaults.hpp"
#include "prove/f4/engine.hpp"

namespace understudy::f4 {
namespace {

Check undecided(std::string name, std::string reason) {
  return {.name = std::move(name), .level = "f4", .runner = "proof", .reason = std::move(reason)};
}

bool defines(const Half& half, const std::string& operation) {
  return std::ranges::count(half.front_end->definitions(half.sources->root_of(half.file)), operation,
                            &ir::Definition::operation) > 0;
}

// Whether one interpreter a side can serve both.
bool can_share(const Pair& a, const Pair& b) {
  return std::ranges::all_of(kRoles, [&](Role role) {
    const Half &x = a.halves[role], &y = b.halves[role];
    if (x.front_end != y.front_end || x.root != y.root || a.name() == b.name()) return false;
    if (x.file != y.file && !(x.stand_ins.empty() && y.stand_ins.empty())) return false;
    if (a.subject == b.subject && x.definition.target != y.definition.target) return false;
    return x.file == y.file || (x.file.stem() != y.file.stem() && !defines(x, y.definition.operation) &&
                                !defines(y, x.definition.operation));
  });
}

}  // namespace

Proofs prove(const Project& project, const RunOptions& run, const Options& options,
             const std::vector<Pairing>& pairings) {
  if (options.min && options.max && *options.min > *options.max) fail("--min is greater than --max");
  const Setting setting(project);
  WaiverBook waivers(setting.waivers);
  Library library;
  Proofs proofs{std::vector<Proof>(pairings.size()), {.seed = run.seed}};
  const auto guarded = [&](size_t at, const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      if (pairings.size() == 1) throw;
      proofs.each[at].check =
          undecided(pairings[at].legacy.file.stem().string() + "." + pairings[at].legacy.name, error.what());
    }
  };
  std::vector<std::unique_ptr<Pair>> pairs(pairings.size());
  std::vector<std::unique_ptr<ShorterCalls>> shorter(pairings.size());
  std::vector<std::vector<const Pair*>> groups;
  std::vector<std::pair<size_t, size_t>> work;  // a pairing and its group
  for (size_t at = 0; at < pairings.size(); ++at) {
    guarded(at, [&] {
      pairs[at] = std::make_unique<Pair>(setting, options, pairings[at], library);
      if (pairs[at]->unusable.empty()) {
        shorter[at] = std::make_unique<ShorterCalls>(setting, options, pairings[at], library, *pairs[at]);
      } else {
        proofs.each[at].check = undecided(pairs[at]->name(), pairs[at]->unusable);
      }
    });
    if (!shorter[at]) continue;
    const Pair* pair = pairs[at].get();
    auto group = std::ranges::find_if(groups, [&](const auto& members) {
      return std::ranges::all_of(members, [&](const Pair* other) { return can_share(*pair, *other); });
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(pair);
    work.emplace_back(at, group - groups.begin());
  }
  std::deque<Rig> rigs;
  for (const auto& group : groups) rigs.emplace_back(setting, run, group);
  for_each_in_parallel(work.size(), run.jobs > 0 ? run.jobs : core_count(), [&](size_t item, size_t) {
    const size_t at = work[item].first;
    const Clock::time_point start = Clock::now();
    const auto decided = [&](const Pair& pair) {
      return pair.unusable.empty() ? decide(setting, pair, run, options, rigs[work[item].second], waivers)
                                   : Proof{undecided(pair.name(), pair.unusable)};
    };
    guarded(at, [&] { proofs.each[at] = shorter[at]->extended(decided(*pairs[at]), decided); });
    proofs.each[at].time = Clock::now() - start;
  });
  Report& report = proofs.report;
  for (const Proof& proof : proofs.each) report.checks.push_back(proof.check);
  if (pairings.size() == 1 && !rigs.empty()) {
    report.legacy = rigs[0].description(kLegacy);
    report.replacement = rigs[0].description(kReplacement);
  }
  report.waivers = waivers.uses();
  std::erase_if(report.waivers,
                [&](const WaiverUse& use) { return !std::ranges::count(report.checks, use.op, &Check::name); });
  for (const Rule& rule : setting.head.declared.rules) report.rules.push_back(rule.description());
  for (const auto& [legacy, others] : setting.adapter.errors) {
    report.rules.push_back(fmt::format("adapter: {} may be {}, with any message", legacy, joined(others, " or ")));
  }
  return proofs;
}

}  // namespace understudy::f4
