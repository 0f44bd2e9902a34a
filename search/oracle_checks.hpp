// What every check of invented inputs does around its own search: it starts the oracle, and says why a check is empty.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "search/comparison_run.hpp"
#include "search/invent/grounds.hpp"
#include "search/oracle.hpp"

namespace understudy {

struct RunnerName {
  std::string runner, level;
};

// The checks that `search` makes with the legacy as the oracle, or if that is null the contracts: one for each route.
// Where the sandbox does not work, nothing runs and each check says so.
std::vector<Check> checks_with(const Host* legacy, const std::vector<Contract>& contracts, ReplacementRun& run,
                               const RunnerName& name, const std::function<std::vector<Check>(Oracle&)>& search);

// Whether any of its examples calls an operation that has a contract.
bool is_promised(const Ground& ground, const std::vector<Contract>& contracts);

}  // namespace understudy
