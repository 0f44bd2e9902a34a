// What every check of a replacement starts from: the bundle, the waivers, and the replacement, running.
#pragma once

#include <string>
#include <vector>

#include "bundles/bundle.hpp"
#include "search/ledger.hpp"
#include "search/run_options.hpp"

namespace understudy {

// `launch`, as the options have it.
Launch with_options(Launch launch, const RunOptions& options);

class ComparisonRun {
 public:
  ComparisonRun(const Project& project, const RunOptions& options);

  // The replacement in the sandbox, for `units` invented inputs. Throws an Error if it cannot run there.
  Sessions open_sandboxed(uint64_t units) const;
  // With all that the bundle and the waivers have to say.
  Report report(std::vector<Check> checks) const;

  RunOptions options;
  BundleReader bundle;
  WaiverBook waivers;
  Adapter adapter;
  Host host;
  Sessions sessions;
  Translator translator;
};

}  // namespace understudy
