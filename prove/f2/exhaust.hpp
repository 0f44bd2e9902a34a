// `prove --level f2`: runs every input of a finite domain, the smallest first.
#pragma once

#include <optional>
#include <string>

#include "bundles/project.hpp"
#include "reports/report.hpp"
#include "search/run_options.hpp"

namespace understudy {

struct ExhaustOptions {
  std::string scope, alphabet, values, shard;  // as the user wrote them
  std::optional<uint64_t> max_cases;           // of one domain
  bool promote_invariants = false;
};

Report exhaust(const Project& project, const RunOptions& run_options, const ExhaustOptions& options);

}  // namespace understudy
