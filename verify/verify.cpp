#include "verify/verify.hpp"

#include "verify/replay_runner.hpp"

namespace understudy {

Report verify(const Project& project, const VerifyOptions& options) {
  ComparisonRun run(project, options.run);
  ReplayShare share{.fail_under = options.fail_under};
  Report report = run.report(replay_bundle(run, share));
  report.replay = share;
  return report;
}

}  // namespace understudy
