#include "prove/f2/exhaust.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "prove/f2/domain.hpp"
#include "reports/shard.hpp"
#include "search/contract_oracle.hpp"
#include "search/hunt.hpp"
#include "search/live_oracle.hpp"
#include "search/oracle_checks.hpp"

namespace understudy {
namespace {

constexpr double kUsualBudget = 60;

// How many calls a domain is fitted to. These are counts, not times, so that every machine checks the same domain.
uint64_t usual_calls(const Ground& ground, const Head& head, bool per_call) {
  if (per_call) return 200;
  if (ground.is_stateful(head)) return 600;  // a process for each trace
  const auto is_answered = [](const Example& seed) {
    return std::ranges::any_of(seed.steps, [](const Step& step) { return !step.call.answers.empty(); });
  };
  if (std::ranges::any_of(ground.seeds, is_answered)) return 20'000;
  return ground.traces ? 300'000 : 120'000;
}

// What became of one domain.
struct Sweep {
  uint64_t size = 0, fed = 0, unmet = 0, not_run = 0, differing = 0;
  bool out_of_time = false;

  std::optional<std::string> shortfall() const {
    if (fed == size && not_run == 0) return std::nullopt;
    return fmt::format("the domain was cut short after {} of {}{}: {}", counted(fed - not_run, "input"),
                       size == Space::kCountless ? "more than " : "", counted(size, "input"),
                       differing >= kEnoughDifferences ? "so many differ that the rest were not run"
                       : out_of_time                   ? "time ran out; raise --budget, or narrow --scope"
                       : not_run > 0 ? "a program crashed or hung too often; leave such inputs out with `requires`"
                                     : "raise --max-cases, or narrow --scope");
  }
};

class Exhaustion {
 public:
  Exhaustion(ReplacementRun& run, Oracle& oracle, const Scope& scope, const ExhaustOptions& options)
      : run_(run),
        oracle_(oracle),
        scope_(scope),
        options_(options),
        shard_(Shard::parse(options.shard)),
        ledger_(run.translator, run.waivers, "exhaustive", "f2") {}

  void cover(const Ground& ground, bool per_call) {
    const Head& head = run_.translator.head();
    const Inventor inventor(head, ground, oracle_.dictionary, 1);
    Domain domain = domain_of(inventor, scope_, usual_calls(ground, head, per_call));
    const Sweep sweep = run_through(domain, inventor);
    domain.statement.insert(domain.statement.begin(), {{"inputs", sweep.size}, {"complete", !sweep.shortfall()}});
    for (const Route& route : run_.translator.routes()) {
      if (!domain.operations.contains(route.name)) continue;
      if (const std::optional<std::string> reason = sweep.shortfall()) ledger_.doubt(route, *reason);
      if (!ground.traces || !statements_.contains(route.name)) statements_[route.name] = domain.statement;
      if (sweep.unmet > 0) ledger_.exclude(route, "outside `requires`", sweep.unmet);
    }
  }

  std::vector<Check> checks() {
    for (const Sessions* sessions : oracle_.sessions()) ledger_.enter(*sessions);
    std::vector<Check> checks = ledger_.checks();
    for (Check& check : checks) check.scope = statements_[check.name];
    return checks;
  }

 private:
  Sweep run_through(const Domain& domain, const Inventor& inventor) {
    const Clock::time_point deadline = after(Seconds(run_.options.budget.value_or(kUsualBudget)));
    oracle_.set_deadline(deadline);
    Sweep sweep{domain.size()};
    const uint64_t end = std::min(sweep.size, options_.max_cases.value_or(UINT64_MAX));
    Progress progress("prove " + inventor.ground().name, end);
    const auto next = [&](std::vector<Example>& examples, size_t limit) {
      const uint64_t start = sweep.fed;
      if (start == end || sweep.differing >= kEnoughDifferences || sweep.not_run > 0 || Clock::now() > deadline)
        return false;
      examples.reserve(limit);
      for (size_t calls = 0;
           sweep.fed < std::min(end, start + limit * std::max<uint64_t>(shard_.count, 1)) && calls < 2 * limit;
           ++sweep.fed) {
        if (!shard_.holds(sweep.fed)) continue;
        Example example = domain.at(sweep.fed);
        const size_t steps = example.steps.size();
        calls += steps;
        inventor.admit(example) && example.steps.size() == steps ? examples.push_back(std::move(example))
                                                                 : void(++sweep.unmet);
      }
      progress.advance(sweep.fed - start);
      return true;
    };
    std::map<std::string, Trial> first_of;  // by difference
    const auto listen = [&](std::vector<Examined>& all) {
      for (Examined& examined : all) {
        if (!examined.was_run()) ++sweep.not_run;
        enter_examined(ledger_, run_.translator, examined);
        const std::optional<std::string> id = ledger_.open_difference(examined.trial);
        if (!id) continue;
        ++sweep.differing;
        first_of.try_emplace(*id, std::move(examined.trial));
      }
    };
    ledger_.enter(oracle_.screen(next, listen));
    sweep.out_of_time = Clock::now() > deadline;
    // One that was found near a recorded example is as long as that.
    for (auto& [id, trial] : first_of) {
      if (domain.regions.size() == 1 || trial.run.failed()) continue;
      oracle_.set_deadline(std::max(deadline, after(Seconds(2))));
      const size_t size = measure(trial.example).size;
      const Trial smallest = shrunk(std::move(trial), id, oracle_, ledger_, inventor);
      if (measure(smallest.example).size < size) ledger_.enter(smallest);
    }
    return sweep;
  }

  ReplacementRun& run_;
  Oracle& oracle_;
  const Scope& scope_;
  const ExhaustOptions& options_;
  Shard shard_;
  Ledger ledger_;
  std::map<std::string, Record> statements_;  // by operation
};

}  // namespace

Report exhaust(const Project& project, const RunOptions& run_options, const ExhaustOptions& options) {
  const Scope scope = parse_scope(options.scope, options.alphabet, options.values);
  const Shard shard = Shard::parse(options.shard);
  ComparisonRun run(project, run_options);
  const Head& head = run.bundle.head();
  std::string absence;
  const std::unique_ptr<Host> legacy = find_legacy(project, run, absence);
  const std::vector<Contract> contracts = promises_of(head, options.promote_invariants);
  if (!legacy && contracts.empty()) {
    fail(
        "f2 has nothing to hold the replacement to. The legacy is gone ({}), and the bundle has no `ensures` or "
        "`raises` contract; declare one in boundary.yml, or give --promote-invariants",
        absence);
  }
  if (!legacy) say(fmt::format("The legacy is gone ({}), so f2 checks the contracts.", absence));
  Grounds collected;
  collected.add(run.bundle);
  const std::vector<Ground> grounds = collected.take();

  const auto cover = [&](Oracle& oracle) {
    Exhaustion exhaustion(run, oracle, scope, options);
    for (const Ground& ground : grounds) oracle.expect(ground.seeds);
    for (const Ground& ground : grounds) {
      if (legacy || is_promised(ground, contracts))
        exhaustion.cover(ground, run.host.is_per_call() || (legacy && legacy->is_per_call()));
    }
    return exhaustion.checks();
  };
  std::vector<Check> checks = checks_with(legacy.get(), contracts, run, {"exhaustive", "f2"}, cover);
  for (Check& check : checks) {
    check.scope.insert(check.scope.begin(), {"oracle", legacy ? "legacy" : "contracts"});
    const bool whole = Value(check.scope)["complete"] == true;
    const bool empty = check.cases == 0 && !check.skipped &&
                       std::ranges::count(check.excluded, "stopped by the sandbox", &Exclusion::reason) == 0;
    if (shard && whole && empty) leave_to_other_shards(check);
    if (legacy || has_contract(contracts, check.name) || !check.differences.empty()) continue;
    check = {.name = check.name,
             .level = check.level,
             .runner = check.runner,
             .scope = {check.scope[0]},
             .reason = "the legacy is gone, and no contract says what it should do",
             .skipped = true};
  }
  std::erase_if(checks, [](const Check& check) { return check.skipped && check.name.ends_with(kNew); });
  if (!shard) drop_quiet_constructors(checks);
  Report report = run.report(std::move(checks));
  if (!shard) return report;
  const std::string terms =
      joined({options.scope, options.alphabet, options.values, std::to_string(options.max_cases.value_or(0)),
              std::to_string(run_options.seed), std::to_string(contracts.size()), legacy ? source_hash(*legacy) : ""},
             "\n");
  shard.mark(report, source_hash(run.host), terms_hash(project, terms));
  return report;
}

}  // namespace understudy
