// `prove --level f2`: runs every input of a finite domain, the smallest first.
#pragma once

#include "search/comparison_run.hpp"

namespace understudy {

struct ExhaustOptions {
  bool promote_invariants = false;
};

Report exhaust(const Project& project, const RunOptions& run_options, const ExhaustOptions& options);

}  // namespace understudy
