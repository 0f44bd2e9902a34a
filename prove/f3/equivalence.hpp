// f3: learns the replacement as a state machine too, and compares it with the legacy's. docs/models.md describes it.
#pragma once

#include <optional>
#include <string>

#include "bundles/project.hpp"
#include "reports/report.hpp"
#include "search/run_options.hpp"

namespace understudy {

struct EquivalenceOptions {
  std::string equivalence = "trace";
  std::optional<uint64_t> extra_states;
  std::string export_prefix;
};

Report compare_machines(const Project& project, const RunOptions& run, const EquivalenceOptions& options);

}  // namespace understudy
