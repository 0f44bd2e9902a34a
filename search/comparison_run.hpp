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

// The replacement, running, with the waivers. `head` must outlive it.
class ReplacementRun {
 public:
  // `units` is how many real inputs it will be given.
  ReplacementRun(const Project& project, const RunOptions& options, const Head& head, Adapter adapter, uint64_t units);

  // The replacement in the sandbox, for `units` invented inputs. Throws a SandboxError if it cannot run there.
  Sessions open_sandboxed(uint64_t units) const;
  // With all that the head and the waivers have to say.
  Report report(std::vector<Check> checks) const;

  RunOptions options;
  WaiverBook waivers;
  Adapter adapter;
  Host host;
  Sessions sessions;
  Translator translator;

 protected:
  std::string checksum_;
};

// Of what the shards of one run must share beside the bundle and the source: the adapter, the waivers, and `options`.
std::string terms_hash(const Project& project, std::string_view options);

struct OpenBundle {
  BundleReader bundle;
};

class ComparisonRun : public OpenBundle, public ReplacementRun {
 public:
  // `instead`, if it names a program, stands in for the adapter's replacement.
  ComparisonRun(const Project& project, const RunOptions& options, const Program& instead = {});
};

}  // namespace understudy
