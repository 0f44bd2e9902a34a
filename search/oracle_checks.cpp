#include "search/oracle_checks.hpp"

#include <algorithm>

#include "search/contract_oracle.hpp"
#include "search/live_oracle.hpp"

namespace understudy {
namespace {

bool only_lacks_a_raising_input(const Check& check, const std::vector<Contract>& contracts) {
  const auto ensures = [&](const Contract& contract) {
    return applies_to(contract.op, check.name) && !contract.guarantees.empty();
  };
  return std::ranges::count(check.excluded, kUnpromised, &Exclusion::reason) > 0 &&
         std::ranges::none_of(contracts, ensures);
}

}  // namespace

std::vector<Check> checks_with(const Host* legacy, const std::vector<Contract>& contracts, ReplacementRun& run,
                               const RunnerName& name, const std::function<std::vector<Check>(Oracle&)>& search) {
  for (const auto& session : run.sessions) session->hang_up();
  std::vector<Check> checks;
  try {
    checks = search(*(legacy ? live_oracle(*legacy, run) : contract_oracle(contracts, run)));
  } catch (const SandboxError& error) {
    checks = Ledger(run.translator, run.waivers, name.runner, name.level).checks();
    for (Check& check : checks) check.reason = error.what();
  }
  for (Check& check : checks) {
    if (check.cases > 0 || check.reason || check.name.ends_with(kNew)) continue;
    check.skipped = !legacy && only_lacks_a_raising_input(check, contracts);
    check.reason = check.skipped ? "no input of the types that were seen meets the condition of a `raises` contract"
                   : check.excluded.empty()
                       ? "no input was made for it: it has no example, or none near one meets its `requires`"
                       : "none of the inputs could be judged; see what was excluded";
  }
  return checks;
}

bool is_promised(const Ground& ground, const std::vector<Contract>& contracts) {
  return std::ranges::any_of(ground.seeds, [&](const Example& seed) {
    return std::ranges::any_of(seed.steps, [&](const Step& step) { return has_contract(contracts, step.call.name()); });
  });
}

}  // namespace understudy
