#include "verify/replay_runner.hpp"

#include <atomic>

#include "bundles/error.hpp"

namespace understudy {
namespace {

// The examples of one shard that run in the sandbox, or those that run outside it.
class Part {
 public:
  Part(BundleReader& bundle, Inputs inputs, Shard shard) : bundle_(bundle), inputs_(inputs), shard_(shard) {
    bundle.rewind();
  }

  bool next_block(std::string& block) {
    if (bundle_.explored_count() == 0 && !shard_) return bundle_.next_block(block);
    block.clear();
    for (std::string all; block.empty() && bundle_.next_block(all);) {
      for (std::string_view rest = all; !rest.empty(); ++position_) {
        const std::string_view line = take_line(rest);
        if (shard_.holds(position_) && is_explored(line) == (inputs_ == Inputs::Invented)) block.append(line) += '\n';
      }
    }
    return !block.empty();
  }

 private:
  BundleReader& bundle_;
  Inputs inputs_;
  Shard shard_;
  uint64_t position_ = 0;
};

void explain_empty(Check& check, const Operation& operation, Shard shard) {
  if (check.cases > 0 || check.reason) return;
  if (shard && (operation.examples > 0 || operation.name == kNew)) {
    leave_to_other_shards(check);
  } else if (operation.examples > 0) {
    check.reason = "none of its examples could be judged; see what was excluded";
  } else if (operation.name != kNew) {
    check.reason =
        "the bundle has no example of it; call it in the driver or in --inputs and record again, or leave it "
        "out of `operations:` in boundary.yml";
  }
}

// Leaves out every explored example, for this reason.
void leave_out_explored(ComparisonRun& run, Ledger& ledger, const std::string& reason, Shard shard) {
  Part part(run.bundle, Inputs::Invented, shard);
  ExampleText text;
  for (std::string block; part.next_block(block);) {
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

std::vector<Check> replay_bundle(ComparisonRun& run, ReplayShare& share, Shard shard) {
  const uint64_t all = run.bundle.example_count();
  const uint64_t units = shard ? (all + shard.count - shard.index) / shard.count : all;
  Ledger ledger(run.translator, run.waivers, "replay", "f0");
  std::atomic<uint64_t> accepted = 0;
  std::atomic<uint64_t> excluded = 0;
  const auto enter = [&](Trial& trial, uint64_t) {
    const Ledger::Standing standing = ledger.enter(trial);
    if (standing == Ledger::Standing::Matched || standing == Ledger::Standing::Waived) ++accepted;
    if (standing == Ledger::Standing::Excluded) ++excluded;
  };
  Progress progress("replay", units);
  const auto replay_all = [&](Inputs inputs, const Sessions& sessions) {
    Part part(run.bundle, inputs, shard);
    const auto next = [&](std::string& block) { return part.next_block(block); };
    const Matched matched = replay({next, enter, progress}, sessions, run.translator);
    ledger.enter(matched);
    ledger.enter(sessions);
    accepted += matched.units;
  };
  replay_all(Inputs::Real, run.sessions);
  if (run.bundle.explored_count() > 0) {
    Sessions sandboxed;
    try {
      sandboxed = run.open_sandboxed(run.bundle.explored_count());
    } catch (const SandboxError& error) {
      leave_out_explored(run, ledger, error.what(), shard);
    }
    if (!sandboxed.empty()) replay_all(Inputs::Invented, sandboxed);
  }
  share.examples = units - excluded;
  share.matched = accepted;

  std::vector<Check> checks = ledger.checks();
  for (const Route& route : run.translator.routes()) {
    checks[route.index].scope = {{"examples", route.operation->examples}};
    explain_empty(checks[route.index], *route.operation, shard);
  }
  if (!shard) drop_quiet_constructors(checks);
  return checks;
}

}  // namespace understudy
