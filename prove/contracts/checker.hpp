// `check` for contracts. docs/contracts.md says what it proves.
#pragma once

#include "prove/check/checker.hpp"

namespace understudy {

std::vector<CheckJob> contract_jobs(const std::vector<CheckedFile>& files, const CheckOptions& options);

}  // namespace understudy
