#include "reports/report.hpp"

#include <algorithm>

namespace understudy {

std::string_view verdict_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::NoDifferenceFound: return "no_difference_found";
    case Verdict::DifferenceFound: return "difference_found";
    case Verdict::Skipped: return "skipped";
    case Verdict::Inconclusive: break;
  }
  return "inconclusive";
}

Verdict Check::verdict() const {
  if (!differences.empty()) return Verdict::DifferenceFound;
  if (skipped) return Verdict::Skipped;
  return reason || cases == 0 ? Verdict::Inconclusive : Verdict::NoDifferenceFound;
}

void Check::exclude(std::string_view why, uint64_t count) {
  auto same = std::ranges::find_if(excluded, [&](const Exclusion& other) { return other.reason >= why; });
  if (same == excluded.end() || same->reason != why) same = excluded.insert(same, {std::string(why), 0});
  same->count += count;
}

bool ReplayShare::suffices() const {
  // The slack keeps 999 of 1,000 from falling under 99.9, which no double holds.
  return fail_under < 100 && static_cast<double>(matched) * 100 + 1e-7 >= fail_under * static_cast<double>(examples);
}

Totals Report::totals() const {
  Totals totals;
  for (const Check& check : checks) {
    switch (check.verdict()) {
      case Verdict::NoDifferenceFound: ++(check.waived.empty() ? totals.passed : totals.waived); break;
      case Verdict::DifferenceFound: ++totals.failed; break;
      case Verdict::Inconclusive: ++totals.inconclusive; break;
      case Verdict::Skipped: ++totals.skipped; break;
    }
  }
  return totals;
}

Verdict Report::verdict() const {
  const Totals counts = totals();
  if (counts.failed > 0) return Verdict::DifferenceFound;
  const bool checked = counts.passed + counts.waived > 0;
  return counts.inconclusive > 0 || !checked ? Verdict::Inconclusive : Verdict::NoDifferenceFound;
}

int Report::exit_status() const {
  if (verdict() != Verdict::DifferenceFound) return verdict() == Verdict::NoDifferenceFound ? 0 : 3;
  bool undecided = false;
  for (const Check& check : checks) {
    const bool excused = check.runner == "replay" && replay && replay->suffices();
    if (check.verdict() == Verdict::DifferenceFound && !excused) return 1;
    undecided = undecided || (!check.skipped && (check.reason || check.cases == 0));
  }
  return undecided ? 3 : 0;
}

}  // namespace understudy
