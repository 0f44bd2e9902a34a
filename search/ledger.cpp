#include "search/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "search/likeness.hpp"

namespace understudy {
namespace {

constexpr size_t kChangesShown = 20;

bool is_failure(const Trial& trial, size_t step) { return trial.run.failed() && step + 1 == trial.run.seen.size(); }

void describe(Difference& difference, const Trial& trial, size_t step, const Route& route) {
  const std::vector<Mismatch>& mismatches = trial.outcomes[step].mismatches;
  difference.at = path_text(mismatches[0].at);
  difference.legacy = trial.example.steps[step].seen;
  difference.replacement = trial.run.seen[step];
  difference.from = trial.example.from;
  difference.hint = hint_for(route, trial.example.steps[step].seen, trial.run.seen[step], mismatches);
  difference.changes.clear();
  for (size_t i = 0; i < std::min(mismatches.size(), kChangesShown); ++i) {
    difference.changes.push_back({path_text(mismatches[i].at), mismatches[i].legacy, mismatches[i].replacement});
  }
}

}  // namespace

WaiverBook::WaiverBook(std::vector<Waiver> waivers) : waivers_(std::move(waivers)) {
  for (const Waiver& waiver : waivers_) {
    uses_.push_back({waiver.id, waiver.op, waiver.reason, waiver.approved_by, waiver.date, waiver.expires,
                     waiver.when ? waiver.when->text() : "", waiver.expired()});
  }
}

const Waiver* WaiverBook::find(const Call& call, const std::string& difference, uint64_t fingerprint,
                               bool failure) const {
  for (size_t i = 0; i < waivers_.size(); ++i) {
    const Waiver& waiver = waivers_[i];
    if (uses_[i].expired || waiver.op != call.name()) continue;
    // Leave to behave differently in a region is not leave to crash there.
    const bool in_region = (!failure || waiver.id == difference) && waiver.in_region(call);
    if (in_region || std::ranges::binary_search(waiver.cases, fingerprint)) return &waiver;
  }
  return nullptr;
}

const Waiver* WaiverBook::covering(const Call& call, const std::string& difference, uint64_t fingerprint,
                                   bool failure) {
  const Waiver* waiver = find(call, difference, fingerprint, failure);
  const std::lock_guard lock(mutex_);
  if (waiver) ++uses_[waiver - waivers_.data()].matched;
  return waiver;
}

bool WaiverBook::leaves_out(const Call& call) const {
  for (size_t i = 0; i < waivers_.size(); ++i) {
    if (!uses_[i].expired && waivers_[i].op == call.name() && waivers_[i].in_region(call)) return true;
  }
  return false;
}

std::vector<WaiverUse> WaiverBook::uses() const { return uses_; }

std::string denial_reason(const Value& denial) {
  return fmt::format("on an invented input the program {}, which the sandbox refuses. {}", failure_phrase(denial),
                     kSandboxAdvice);
}

Ledger::Ledger(const Translator& translator, WaiverBook& waivers, const std::string& runner, const std::string& level)
    : translator_(translator), waivers_(waivers) {
  for (const Route& route : translator.routes())
    pages_.push_back({{.name = route.name, .level = level, .runner = runner}});
}

void Ledger::exclude(const Route& route, std::string_view reason, uint64_t count) {
  const std::lock_guard lock(mutex_);
  pages_[route.index].check.exclude(reason, count);
}

void Ledger::doubt(const Route& route, std::string reason) {
  const std::lock_guard lock(mutex_);
  pages_[route.index].check.reason = std::move(reason);
}

bool Ledger::enter_difference(const Trial& trial, size_t step, const std::string& input) {
  const Call& call = trial.example.steps[step].call;
  const Route& route = translator_.route(call);
  const std::vector<Mismatch>& mismatches = trial.outcomes[step].mismatches;
  const std::string id = difference_id(route, mismatches);
  const uint64_t print = fingerprint(input, mismatches);
  const Waiver* waiver = waivers_.covering(call, id, print, is_failure(trial, step));

  const std::lock_guard lock(mutex_);
  Page& page = pages_[route.index];
  ++page.check.cases;
  const auto [found, is_new] = page.groups.try_emplace(waiver ? waiver->id + id : id);
  auto& [difference, smallest] = found->second;
  difference.id = id;
  difference.count = is_new ? 1 : difference.count + 1;
  waiver ? void(difference.waiver = waiver->id) : difference.fingerprints.push_back(print);
  const Change change{"", mismatches[0].legacy, mismatches[0].replacement};
  if (smallest.add(shown_case(shown_input(trial.example, step), change, trial.example.from)))
    describe(difference, trial, step, route);
  return waiver != nullptr;
}

std::optional<std::string> Ledger::open_difference(const Trial& trial) const {
  if (!trial.differs()) return std::nullopt;
  std::string input;
  for (size_t i = 0; i < trial.outcomes.size(); ++i) {
    const Call& call = trial.example.steps[i].call;
    const std::vector<Mismatch>& mismatches = trial.outcomes[i].mismatches;
    write_identity(input, call, write_json);
    if (mismatches.empty()) continue;
    const std::string id = difference_id(translator_.route(call), mismatches);
    if (!waivers_.find(call, id, fingerprint(input, mismatches), is_failure(trial, i))) return id;
  }
  return std::nullopt;
}

void Ledger::enter_unjudged(const Route& route, const Run& run) {
  const Value* denial = run.denial();
  exclude(route, denial             ? "stopped by the sandbox"
                 : run.seen.empty() ? kGivenUp
                                    : "not run, since its trace had failed");
  const std::lock_guard lock(mutex_);
  std::optional<std::string>& reason = pages_[route.index].check.reason;
  if (denial) {
    reason = denial_reason(*denial);
  } else if (!reason) {
    reason = "some calls were not run, because the program crashed or hung; fix that first";
  }
}

Ledger::Standing Ledger::enter(const Trial& trial) {
  Standing standing = Standing::Excluded;
  std::string first_open;
  std::string input;
  for (size_t i = 0; i < trial.example.steps.size(); ++i) {
    const Call& call = trial.example.steps[i].call;
    const Route& route = translator_.route(call);
    // Without `reads`, so that a waiver still knows the call after the clock has moved on.
    write_identity(input, call, write_json);
    if (standing == Standing::Differs) {
      // The rest may only follow from the first; but its like must be entered, or approving it would uncover the next.
      const bool differs = i < trial.outcomes.size() && !trial.outcomes[i].mismatches.empty();
      differs&& difference_id(route, trial.outcomes[i].mismatches) == first_open
          ? void(enter_difference(trial, i, input))
          : exclude(route, "not judged, since an earlier call of its trace differs");
      continue;
    }
    if (i >= trial.outcomes.size()) {
      enter_unjudged(route, trial.run);
      standing = Standing::NotRun;
      continue;
    }
    const Outcome& outcome = trial.outcomes[i];
    if (!outcome.mismatches.empty()) {
      standing = enter_difference(trial, i, input) ? Standing::Waived : Standing::Differs;
      if (i + 1 < trial.example.steps.size()) first_open = difference_id(route, outcome.mismatches);
    } else if (!outcome.matches()) {
      exclude(route, outcome.unpromised ? kUnpromised
                     : outcome.opaque   ? "the legacy's result holds an opaque value, which equals nothing"
                     : find(trial.example.steps[i].seen, "asserted")
                         ? "an external was called, for which an assertion has no answer"
                         : "the legacy does not reproduce its own result");
    } else {
      if (standing == Standing::Excluded) standing = Standing::Matched;
      const std::lock_guard lock(mutex_);
      ++pages_[route.index].check.cases;
    }
  }
  return standing;
}

void Ledger::enter(const Matched& matched) {
  for (size_t i = 0; i < pages_.size(); ++i) pages_[i].check.cases += matched.calls[i];
}

void Ledger::enter(const Sessions& sessions) {
  for (const auto& session : sessions) {
    for (const auto& [route, failure] : std::exchange(session->unexplained, {})) {
      pages_[route].check.reason = fmt::format(
          "the program failed once, and not again when each call was run alone, so look for a leak or a race: it {}",
          failure);
    }
  }
}

std::vector<Check> Ledger::checks() {
  std::vector<Check> checks;
  for (auto& [check, groups] : pages_) {
    for (auto& [key, group] : groups) {
      Difference& difference = group.difference;
      group.smallest.move_to(difference);
      std::ranges::sort(difference.fingerprints);
      (difference.waiver.empty() ? check.differences : check.waived).push_back(std::move(difference));
    }
    std::ranges::stable_sort(check.differences, std::greater(), &Difference::count);
    checks.push_back(std::move(check));
  }
  return checks;
}

void drop_quiet_constructors(std::vector<Check>& checks) {
  const auto quiet = [](const Check& check) {
    return check.name.ends_with(kNew) && check.differences.empty() && check.waived.empty() && check.excluded.empty() &&
           !check.reason;
  };
  if (!std::ranges::all_of(checks, quiet)) std::erase_if(checks, quiet);
}

}  // namespace understudy
