// What every check of a replacement starts from: the bundle, the waivers, and the replacement, running.
#pragma once

#include <string>
#include <vector>

#include "bundles/bundle.hpp"
#include "search/ledger.hpp"
#include "search/run_options.hpp"

namespace understudy {

class ComparisonRun {
 public:
  ComparisonRun(const Project& project, const RunOptions& options);

  // With all that the bundle and the waivers have to say.
  Report report(std::vector<Check> checks) const;

  BundleReader bundle;
  WaiverBook waivers;
  Adapter adapter;
  Host host;
  Sessions sessions;
  Translator translator;
};

}  // namespace understudy
