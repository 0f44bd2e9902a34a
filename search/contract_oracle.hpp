// The contracts as the oracle: what a call returns must meet `ensures`, and it must raise where `raises` says so.
#pragma once

#include <memory>
#include <vector>

#include "search/comparison_run.hpp"
#include "search/oracle.hpp"

namespace understudy {

// The declared ones that promise something; and if `promote`, one for each mined invariant.
std::vector<Contract> promises_of(const Head& head, bool promote);
bool has_contract(const std::vector<Contract>& contracts, std::string_view operation);

// Throws a SandboxError if the replacement cannot run in the sandbox.
std::unique_ptr<Oracle> contract_oracle(std::vector<Contract> contracts, const ReplacementRun& run);

}  // namespace understudy
