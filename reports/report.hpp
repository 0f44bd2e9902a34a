// The one model that every checking command fills. A verdict is never stored: it follows from the evidence, so a check
// that ran nothing cannot pass.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/gap.hpp"
#include "bundles/value.hpp"

namespace understudy {

enum class Verdict { NoDifferenceFound, DifferenceFound, Inconclusive, Skipped };

// "no_difference_found".
std::string_view verdict_name(Verdict verdict);

// One place at which two observations part. A side that has nothing there is absent.
struct Change {
  std::string at;
  std::optional<Value> legacy;
  std::optional<Value> replacement;
};

struct Reproduction;

// Like differences, shown by the one with the smallest input.
struct Difference {
  std::string id;
  uint64_t count = 1;
  std::string at;  // "return[0]"
  // {"args": [...], "kwargs": {...}}, or {"new": [...], "steps": [{"op": ..., "args": [...]}, ...]} of which the last
  // step differs. Either may have more members of a request.
  Value input;
  // Observations: the members of a reply. A replacement that gave none has {"crash": TEXT} or {"hang": TEXT}. Where a
  // contract was broken, the legacy's is {"contract": TEXT}.
  Value legacy;
  Value replacement;
  std::vector<Change> changes;  // the first few
  std::vector<Value> others;    // a few more of the inputs
  std::string from;             // "test:NAME", "inputs:FILE", "static:FILE:LINE", "explored" or "generated"
  std::string hint;             // such as the mapping to paste; may be empty
  std::string waiver;           // the id of the waiver that covers it, if any
  // One for each input with its outputs. Only the report that `approve` reads holds them.
  std::vector<uint64_t> fingerprints;
  // How a test calls the replacement to show it; see reproduction.hpp. It is in no written report.
  std::shared_ptr<const Reproduction> reproduction;
};

struct Exclusion {
  std::string reason;
  uint64_t count = 1;
};

struct Check {
  std::string name;    // "Words.split"
  std::string level;   // "f0" to "f4"
  std::string runner;  // "replay", "property", ...; with the name, unique in a report
  uint64_t cases = 0;  // really run and judged
  Record scope;
  std::vector<std::string> assumptions;
  std::vector<Exclusion> excluded;
  std::optional<std::string> reason;  // why it cannot pass, and what to do about it
  bool skipped = false;               // it does not apply, for `reason`
  std::vector<Difference> differences;
  std::vector<Difference> waived;
  std::string graph;  // in Graphviz's language, for the HTML report to draw; may be empty

  Verdict verdict() const;
  // Adds to the count of this reason, and keeps the reasons sorted.
  void exclude(std::string_view why, uint64_t count);
};

struct WaiverUse {
  std::string id, op, reason, approved_by, date;
  std::string expires, when;  // may be empty
  bool expired = false;
  uint64_t matched = 0;
};

// Counts checks. One that passes only through waivers is `waived`, not `passed`.
struct Totals {
  uint64_t passed = 0, failed = 0, waived = 0, skipped = 0, inconclusive = 0;
};

// The units that replay was given, less those excluded; and those of them that matched or were waived.
struct ReplayShare {
  uint64_t examples = 0;
  uint64_t matched = 0;
  double fail_under = 100;

  bool suffices() const;
};

struct Report {
  std::string bundle;       // its checksum; empty where no bundle was used
  std::string legacy;       // "python3 3.11.7"
  std::string replacement;  // "src/words.js (javascript 20.20.2)"
  std::optional<uint64_t> seed;
  std::optional<ReplayShare> replay;
  std::vector<Check> checks;
  std::vector<std::string> rules;  // each way in which comparison was loosened
  std::vector<WaiverUse> waivers;
  std::vector<std::string> assumptions;
  std::vector<Gap> gaps;

  Verdict verdict() const;  // never Skipped
  Totals totals() const;
  // 0, 1 or 3. It departs from the verdict only where --fail-under excuses replay's differences.
  int exit_status() const;
};

}  // namespace understudy
