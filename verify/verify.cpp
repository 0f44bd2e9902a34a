#include "verify/verify.hpp"

#include <atomic>

namespace understudy {
namespace {

std::vector<Check> replay_bundle(ComparisonRun& run, ReplayShare& share) {
  Ledger ledger(run.translator, run.waivers, "replay", "f0");
  std::atomic<uint64_t> accepted = 0;
  std::atomic<uint64_t> excluded = 0;
  const auto enter = [&](Trial& trial, uint64_t) {
    const Ledger::Standing standing = ledger.enter(trial);
    if (standing == Ledger::Standing::Matched || standing == Ledger::Standing::Waived) ++accepted;
    if (standing == Ledger::Standing::Excluded) ++excluded;
  };
  Progress progress("replay", run.bundle.example_count());
  const Matched matched = replay({[&](std::string& block) { return run.bundle.next_block(block); }, enter, progress},
                                 run.sessions, run.translator);
  ledger.enter(matched);
  ledger.enter(run.sessions);
  share.examples = run.bundle.example_count() - excluded;
  share.matched = matched.units + accepted;

  std::vector<Check> checks = ledger.checks();
  for (const Route& route : run.translator.routes()) {
    Check& check = checks[route.index];
    check.scope = {{"examples", route.operation->examples}};
    if (check.cases > 0 || check.reason) continue;
    if (route.operation->examples > 0) {
      check.reason = "none of its examples could be judged; see what was excluded";
    } else if (route.operation->name != kNew) {
      check.reason =
          "the bundle has no example of it; call it in the driver or in --inputs and record again, or leave it "
          "out of `operations:` in boundary.yml";
    }
  }
  drop_quiet_constructors(checks);
  return checks;
}

}  // namespace

Report verify(const Project& project, const VerifyOptions& options) {
  ComparisonRun run(project, options.run);
  ReplayShare share{.fail_under = options.fail_under};
  Report report = run.report(replay_bundle(run, share));
  report.replay = share;
  return report;
}

}  // namespace understudy
