// Where a runner enters its trials. It groups like differences, applies waivers, and makes one check for each
// operation.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "bundles/waivers.hpp"
#include "reports/report.hpp"
#include "search/replay.hpp"
#include "search/smallest_inputs.hpp"

namespace understudy {

// The waivers, with how often each was used by any runner.
class WaiverBook {
 public:
  explicit WaiverBook(std::vector<Waiver> waivers);

  // The waiver in force that covers this difference, if any, which is counted as used.
  const Waiver* covering(const Call& call, const std::string& difference, uint64_t fingerprint, bool failure);
  // The same, without counting.
  const Waiver* find(const Call& call, const std::string& difference, uint64_t fingerprint, bool failure) const;
  // Whether a region waiver leaves this input out of a search.
  bool leaves_out(const Call& call) const;
  std::vector<WaiverUse> uses() const;

 private:
  std::vector<Waiver> waivers_;
  std::vector<WaiverUse> uses_;
  std::mutex mutex_;
};

constexpr std::string_view kUnpromised =
    "it raised an error, or no contract applied to it; `ensures` speaks only of calls that return";

// Why a check cannot pass after the sandbox stopped an invented input.
std::string denial_reason(const Value& denial);

class Ledger {
 public:
  Ledger(const Translator& translator, WaiverBook& waivers, const std::string& runner, const std::string& level);

  enum class Standing { Matched, Waived, Excluded, Differs, NotRun };
  // May be called from several threads.
  Standing enter(const Trial& trial);
  void enter(const Matched& matched);
  // Failures that did not recur make their checks inconclusive.
  void enter(const Sessions& sessions);

  // The id of the trial's first difference that no waiver covers. This enters nothing.
  std::optional<std::string> open_difference(const Trial& trial) const;
  void exclude(const Route& route, std::string_view reason, uint64_t count = 1);
  // Its check cannot pass, for this reason.
  void doubt(const Route& route, std::string reason);

  // One for each route, in their order. The ledger is spent.
  std::vector<Check> checks();

 private:
  struct Group {
    Difference difference;
    SmallestInputs smallest;
  };
  struct Page {
    Check check;
    std::map<std::string, Group> groups;  // by waiver and id
  };

  // Returns whether it is waived.
  bool enter_difference(const Trial& trial, size_t step, const std::string& input);
  void enter_unjudged(const Route& route, const Run& run);

  const Translator& translator_;
  WaiverBook& waivers_;
  std::mutex mutex_;
  std::vector<Page> pages_;
};

// Drops the checks of constructors that have nothing to say, since every trace starts with one.
void drop_quiet_constructors(std::vector<Check>& checks);

}  // namespace understudy
