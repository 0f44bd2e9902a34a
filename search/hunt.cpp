#include "search/hunt.hpp"

#include <algorithm>

#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "search/guide/guide.hpp"
#include "search/likeness.hpp"

namespace understudy {
namespace {

using Cause = Unusable::Cause;

constexpr std::string_view kGenerated = "generated";
constexpr double kUsualBudget = 10;
// A search that is cut short before this many invented inputs has shown no more than replay does.
constexpr size_t kFewestInvented = 20;
constexpr size_t kShrunkForEach = 12;
constexpr size_t kMostShrinkingSteps = 300;
constexpr size_t kBlindBetweenGuided = 100'000;

Example generated(Example example) {
  example.from = kGenerated;
  return example;
}

// Inputs of one sort most likely differ for one cause.
uint64_t sort_of(const Examined& examined) {
  const size_t step = std::min(examined.trial.first_differing(), examined.trial.example.steps.size() - 1);
  uint64_t sort = 0;
  for (size_t i = 0; step < examined.coverage.size() && i < examined.coverage[step].size(); ++i)
    sort += mixed(examined.coverage[step][i], 0);
  return sort != 0 ? sort : hash_of(skeleton_of(to_json(examined.trial.example.steps[step].call.args), 12));
}

}  // namespace

void enter_examined(Ledger& ledger, const Translator& translator, const Examined& examined) {
  if (!examined.trial.example.steps.empty()) ledger.enter(examined.trial);
  if (!examined.unusable) return;
  const auto& [cause, call, what, of_replacement] = *examined.unusable;
  const Route& route = translator.route(call);
  const std::string who = of_replacement ? "the replacement" : "the legacy";
  ledger.exclude(route, cause == Cause::Denied ? "stopped by the sandbox" : fmt::format("{} {}", who, what));
  if (cause != Cause::Denied && !(of_replacement && cause == Cause::Hang)) return;
  ledger.doubt(
      route,
      fmt::format("on {} {} {}. {}", call_notation(route.name, Record{{"args", call.args}}, 120), who, what,
                  cause == Cause::Denied ? kSandboxAdvice : "If that input is out of bounds, say so in `requires`."));
}

Hunt::Hunt(ReplacementRun& run, Oracle& oracle, const std::string& runner)
    : run_(run), oracle_(oracle), ledger_(run.translator, run.waivers, runner, "f1") {}

Trial shrunk(Trial trial, const std::string& id, Oracle& oracle, const Ledger& ledger, const Inventor& inventor) {
  for (size_t steps = 0, progress = 1; progress && steps < kMostShrinkingSteps; ++steps) {
    Example start = trial.example;
    start.steps.resize(std::min(start.steps.size(), trial.first_differing() + 1));
    std::vector<Example> candidates = inventor.smaller(start);
    progress = 0;
    // The first that still differs is taken, so most need not run.
    for (size_t first = 0, count = 8; !progress && first < candidates.size(); first += count, count *= 2) {
      std::vector<Example> some;
      for (size_t i = first; i < std::min(first + count, candidates.size()); ++i)
        some.push_back(generated(std::move(candidates[i])));
      for (Examined& examined : oracle.examine(std::move(some), false)) {
        if (progress || ledger.open_difference(examined.trial) != id) continue;
        trial = std::move(examined.trial);
        progress = 1;
      }
    }
  }
  return trial;
}

void Hunt::enter(std::vector<Examined>& all, Inventor& inventor) {
  std::vector<Cause> causes;
  for (const Examined& examined : all) {
    enter_examined(ledger_, run_.translator, examined);
    given_up_ = given_up_ || (!examined.was_run() && Clock::now() < deadline_);
    if (examined.unusable) causes.push_back(examined.unusable->cause);
    invented_ += examined.trial.example.from == kGenerated && !examined.trial.outcomes.empty() ? 1 : 0;
    const std::optional<std::string> id = ledger_.open_difference(examined.trial);
    if (!id) continue;
    ++differing_;
    std::set<uint64_t>& sorts = shrunk_[*id];
    if (sorts.size() >= (examined.trial.example.trace ? 3 : kShrunkForEach) ||
        (!sorts.empty() && Clock::now() > deadline_) || !sorts.insert(sort_of(examined)).second)
      continue;
    oracle_.set_deadline(std::max(deadline_, after(Seconds(2))));
    const Trial smallest = shrunk(examined.trial, *id, oracle_, ledger_, inventor);
    oracle_.set_deadline(deadline_);
    if (measure(smallest.example).hash != measure(examined.trial.example).hash) ledger_.enter(smallest);
    if (sorts.size() > 1) continue;
    const size_t step = smallest.first_differing();
    say(fmt::format("found: {}",
                    call_notation(smallest.example.steps[step].call.name(), shown_input(smallest.example, step), 200)));
  }
  heed(causes, all.size(), inventor);
}

void Hunt::search(const Ground& ground, size_t guided, size_t blind) {
  const double budget = run_.options.budget.value_or(kUsualBudget);
  guided = static_cast<size_t>(static_cast<double>(guided) * std::min(budget / kUsualBudget, 2.0));
  blind = static_cast<size_t>(static_cast<double>(blind) * budget / kUsualBudget);
  oracle_.set_deadline(deadline_ = after(Seconds(budget)));
  differing_ = invented_ = 0;
  given_up_ = false;
  Inventor inventor(run_.translator.head(), ground, oracle_.dictionary, run_.options.seed);
  Guide guide(inventor, false);
  const auto in_time = [&] { return !given_up_ && Clock::now() < deadline_; };

  const auto start_from = [&](const std::vector<Example>& known) {
    std::vector<Example> examples;
    for (const Example& example : known) {
      examples.push_back(inputs_of(example));
      examples.back().from = example.from;
      if (!inventor.admit(examples.back())) examples.pop_back();
    }
    std::vector<Examined> all = oracle_.examine(std::move(examples), true);
    enter(all, inventor);
    for (Examined& examined : all) {
      if (!examined.trial.example.steps.empty()) guide.learn(std::move(examined.trial.example), examined.coverage);
    }
  };
  const auto guided_round = [&](size_t calls) {
    std::vector<Example> probes = guide.propose(calls);
    for (Example& probe : probes) probe = generated(std::move(probe));
    std::vector<Examined> all = oracle_.examine(std::move(probes), true);
    enter(all, inventor);
    for (size_t i = 0; i < all.size(); ++i) {
      if (!all[i].trial.example.steps.empty()) guide.learn(i, std::move(all[i].trial.example), all[i].coverage);
    }
  };
  start_from(ground.seeds);
  if (!run_.host.is_per_call()) start_from(ground.explored);
  // Even if no known call meets `requires`, one near it may.
  if (!guide.can_propose()) guide.learn(ground.seeds[0], {});
  const size_t at_most = std::clamp<size_t>(guided / 12, 16, 512);
  for (size_t at_once = 16; !guide.settled(guided) && differing_ < kEnoughDifferences && in_time();
       at_once = std::min(2 * at_once, at_most))
    guided_round(at_once);

  for (size_t done = 0; done < blind && differing_ < kEnoughDifferences && in_time() && !guide.exhausted();) {
    const size_t goal = std::min(blind, done + kBlindBetweenGuided);
    const auto next = [&](std::vector<Example>& examples, size_t limit) {
      if (done >= goal || differing_ >= kEnoughDifferences || !in_time()) return false;
      for (const size_t end = done + limit; done < end;) {
        Example example = generated(guide.stray());
        done += std::max<size_t>(example.steps.size(), 1);
        if (!example.steps.empty()) examples.push_back(std::move(example));
      }
      return true;
    };
    ledger_.enter(oracle_.screen(next, [&](std::vector<Examined>& all) { enter(all, inventor); }));
    if (done < blind) guided_round(at_most);
  }
  for (size_t i = 0; i < ground.seeds.size() && !in_time(); ++i) {
    for (const Step& step : ground.seeds[i].steps) {
      const Route& route = run_.translator.route(step.call);
      cut_short_[route.index] = given_up_ ? "by too many crashes or hangs" : "by --budget";
      if (given_up_ || invented_ >= kFewestInvented || guide.exhausted()) continue;
      ledger_.doubt(route, fmt::format("time ran out after only {}; raise --budget", counted(invented_, "new input")));
    }
  }
}

std::vector<Check> Hunt::checks() {
  for (const Sessions* sessions : oracle_.sessions()) ledger_.enter(*sessions);
  std::vector<Check> checks = ledger_.checks();
  for (size_t i = 0; i < checks.size(); ++i)
    checks[i].scope = {{"seed", run_.options.seed}, {"ended", cut_short_.contains(i) ? cut_short_[i] : "by itself"}};
  return checks;
}

}  // namespace understudy
