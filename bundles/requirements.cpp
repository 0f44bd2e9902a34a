#include "bundles/requirements.hpp"

#include <algorithm>

#include "bundles/error.hpp"

namespace understudy {

bool meets_requirements(const Call& call, const std::vector<Contract>& contracts) try {
  for (const Contract& contract : contracts) {
    if (contract.requirements.empty() || !applies_to(contract.op, call.name())) continue;
    const Value args = call.args;
    const Value kwargs = call.kwargs;
    for (const Expression& requirement : contract.requirements) {
      if (!requirement.holds({{"args", &args}, {"kwargs", &kwargs}})) return false;
    }
  }
  return true;
} catch (const Error&) {
  return false;
}

void keep_within_requirements(Example& example, const std::vector<Contract>& contracts) {
  const auto admitted = [&](const Step& step) { return meets_requirements(step.call, contracts); };
  example.steps.erase(std::ranges::find_if_not(example.steps, admitted), example.steps.end());
}

}  // namespace understudy
