#include "verify/search_runners.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "search/contract_oracle.hpp"
#include "search/hunt.hpp"
#include "search/live_oracle.hpp"

namespace understudy {
namespace {

// How many calls one search makes under the usual --budget.
struct Effort {
  size_t guided, blind;
};

Effort effort_for(const Ground& ground, const Head& head, bool per_call, Effort usual) {
  if (per_call) return {300, 0};
  return ground.traces && find_subject(head.subjects, ground.subject)->stateful ? Effort{3000, 0} : usual;
}

// Without an oracle, every check says why.
std::vector<Check> hunt_with(const std::function<std::unique_ptr<Oracle>()>& make_oracle, ReplacementRun& run,
                             const std::string& runner, const std::function<void(Hunt&, Oracle&)>& search) {
  for (const auto& session : run.sessions) session->hang_up();
  std::unique_ptr<Oracle> oracle;
  std::string fault;
  try {
    oracle = make_oracle();
  } catch (const SandboxError& error) {
    fault = error.what();
  }
  std::vector<Check> checks = Ledger(run.translator, run.waivers, runner, "f1").checks();
  if (oracle) {
    Hunt hunt(run, *oracle, runner);
    search(hunt, *oracle);
    checks = hunt.checks();
  }
  for (Check& check : checks) {
    if (check.cases > 0 || check.reason || check.name.ends_with(kNew)) continue;
    check.reason = !oracle ? fault
                   : check.excluded.empty()
                       ? "no input was made for it: it has no example, or none near one meets its `requires`"
                       : "none of the inputs could be judged; see what was excluded";
  }
  return checks;
}

}  // namespace

std::vector<Check> check_properties(ReplacementRun& run, const std::vector<Ground>& grounds,
                                    std::vector<Contract> contracts) {
  const auto promised = [&](const Example& seed) {
    return std::ranges::any_of(seed.steps, [&](const Step& step) { return has_contract(contracts, step.call.name()); });
  };
  const auto search = [&](Hunt& hunt, Oracle&) {
    for (const Ground& ground : grounds) {
      const Effort effort = effort_for(ground, run.translator.head(), run.host.is_per_call(), {1500, 10'000});
      if (std::ranges::any_of(ground.seeds, promised)) hunt.search(ground, effort.guided, effort.blind);
    }
  };
  std::vector<Check> checks = hunt_with([&] { return contract_oracle(contracts, run); }, run, "property", search);
  std::erase_if(checks, [&](const Check& check) { return !has_contract(contracts, check.name); });
  for (Check& check : checks) {
    const auto ensures = [&](const Contract& contract) {
      return applies_to(contract.op, check.name) && !contract.guarantees.empty();
    };
    if (check.cases > 0 || check.excluded.size() != 1 || check.excluded[0].reason != kUnpromised ||
        std::ranges::any_of(contracts, ensures))
      continue;
    check.skipped = true;
    check.reason = "no input of the types that were seen meets the condition of a `raises` contract";
  }
  drop_quiet_constructors(checks);
  return checks;
}

std::vector<Check> check_against(const Host& legacy, ReplacementRun& run, const std::vector<Ground>& grounds) {
  const auto search = [&](Hunt& hunt, Oracle& oracle) {
    for (const Ground& ground : grounds) oracle.expect(ground.seeds);
    for (const Ground& ground : grounds) {
      const bool per_call = legacy.is_per_call() || run.host.is_per_call();
      const Effort effort = effort_for(ground, run.translator.head(), per_call, {3000, 200'000});
      hunt.search(ground, effort.guided, effort.blind);
    }
  };
  std::vector<Check> checks = hunt_with([&] { return live_oracle(legacy, run); }, run, "differential", search);
  for (Check& check : checks) check.scope.push_back({"oracle", "legacy"});
  drop_quiet_constructors(checks);
  return checks;
}

}  // namespace understudy
