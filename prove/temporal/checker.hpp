// `check` for temporal properties. docs/temporal.md says what it proves.
#pragma once

#include "prove/check/checker.hpp"

namespace understudy {

// Also writes the models as Quint, if the options ask for that.
std::vector<CheckJob> temporal_jobs(const std::vector<CheckedFile>& files, const CheckOptions& options);

}  // namespace understudy
