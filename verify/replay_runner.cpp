#include "verify/replay_runner.hpp"

#include <atomic>

#include "bundles/error.hpp"

namespace understudy {
namespace {

bool next_block_of(BundleReader& bundle, Inputs inputs, std::string& block) {
  if (bundle.explored_count() == 0) return bundle.next_block(block);
  block.clear();
  for (std::string all; block.empty() && bundle.next_block(all);) {
    for (std::string_view rest = all; !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (is_explored(line) == (inputs == Inputs::Invented)) block.append(line) += '\n';
    }
  }
  return !block.empty();
}

void explain_empty(Check& check, const Operation& operation) {
  if (check.cases > 0 || check.reason) return;
  if (operation.examples > 0) {
    check.reason = "none of its examples could be judged; see what was excluded";
  } else if (operation.name != kNew) {
    check.reason =
        "the bundle has no example of it; call it in the driver or in --inputs and record again, or leave it "
        "out of `operations:` in boundary.yml";
  }
}

// Leaves out every explored example, for this reason.
void leave_out_explored(ComparisonRun& run, Ledger& ledger, const std::string& reason) {
  ExampleText text;
  for (std::string block; next_block_of(run.bundle, Inputs::Invented, block);) {
    for (std::string_view rest = block; !rest.empty();) {
      text.scan(take_example(rest));
      for (const StepText& step : text.steps) {
        const Route& route = run.translator.route(step, nullptr);
        ledger.exclude(route, "explored, and not run");
        ledger.doubt(route, reason);
      }
    }
  }
}

}  // namespace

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
  const auto replay_all = [&](Inputs inputs, const Sessions& sessions) {
    const auto next = [&](std::string& block) { return next_block_of(run.bundle, inputs, block); };
    const Matched matched = replay({next, enter, progress}, sessions, run.translator);
    ledger.enter(matched);
    ledger.enter(sessions);
    accepted += matched.units;
  };
  run.bundle.rewind();
  replay_all(Inputs::Real, run.sessions);
  if (run.bundle.explored_count() > 0) {
    run.bundle.rewind();
    Sessions sandboxed;
    try {
      sandboxed = run.open_sandboxed(run.bundle.explored_count());
    } catch (const SandboxError& error) {
      leave_out_explored(run, ledger, error.what());
    }
    if (!sandboxed.empty()) replay_all(Inputs::Invented, sandboxed);
  }
  share.examples = run.bundle.example_count() - excluded;
  share.matched = accepted;

  std::vector<Check> checks = ledger.checks();
  for (const Route& route : run.translator.routes()) {
    checks[route.index].scope = {{"examples", route.operation->examples}};
    explain_empty(checks[route.index], *route.operation);
  }
  drop_quiet_constructors(checks);
  return checks;
}

}  // namespace understudy
