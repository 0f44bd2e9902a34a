#include "verify/search_runners.hpp"

#include <algorithm>

#include "search/contract_oracle.hpp"
#include "search/hunt.hpp"
#include "search/oracle_checks.hpp"

namespace understudy {
namespace {

// How many calls one search makes under the usual --budget.
struct Effort {
  size_t guided, blind;
};

Effort effort_for(const Ground& ground, const Head& head, bool per_call, Effort usual) {
  if (per_call) return {300, 0};
  return ground.is_stateful(head) ? Effort{3000, 0} : usual;
}

}  // namespace

std::vector<Check> check_properties(ReplacementRun& run, const std::vector<Ground>& grounds,
                                    const std::vector<Contract>& contracts) {
  const auto search = [&](Oracle& oracle) {
    Hunt hunt(run, oracle, "property");
    for (const Ground& ground : grounds) {
      const Effort effort = effort_for(ground, run.translator.head(), run.host.is_per_call(), {1500, 10'000});
      if (is_promised(ground, contracts)) hunt.search(ground, effort.guided, effort.blind);
    }
    return hunt.checks();
  };
  std::vector<Check> checks = checks_with(nullptr, contracts, run, {"property", "f1"}, search);
  std::erase_if(checks,
                [&](const Check& check) { return !has_contract(contracts, check.name) && check.differences.empty(); });
  drop_quiet_constructors(checks);
  return checks;
}

std::vector<Check> check_against(const Host& legacy, ReplacementRun& run, const std::vector<Ground>& grounds) {
  const auto search = [&](Oracle& oracle) {
    Hunt hunt(run, oracle, "differential");
    for (const Ground& ground : grounds) oracle.expect(ground.seeds);
    for (const Ground& ground : grounds) {
      const bool per_call = legacy.is_per_call() || run.host.is_per_call();
      const Effort effort = effort_for(ground, run.translator.head(), per_call, {3000, 200'000});
      hunt.search(ground, effort.guided, effort.blind);
    }
    return hunt.checks();
  };
  std::vector<Check> checks = checks_with(&legacy, {}, run, {"differential", "f1"}, search);
  for (Check& check : checks) check.scope.push_back({"oracle", "legacy"});
  drop_quiet_constructors(checks);
  return checks;
}

}  // namespace understudy
