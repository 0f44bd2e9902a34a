// boundary.yml's `temporal:` rules, held against learned machines. docs/temporal.md defines them.
#pragma once

#include <functional>

#include "reports/report.hpp"
#include "search/learn/model.hpp"

namespace understudy {

struct TemporalRule {
  std::string subject, text, place;
  std::optional<Expression> always;
  // Otherwise: no `never` succeeds once an `after` has, or from the start, until an `until` has.
  std::vector<std::string> never, after, until;
};

// None if there is no such file. Throws an Error for a rule that is malformed, or names nothing in `subjects`.
std::vector<TemporalRule> read_temporal_rules(const fs::path& boundary, const std::vector<Subject>& subjects);

// One of the two programs.
struct RuledProgram {
  std::string role;
  const Machine* machine;  // none if it could not be learned
  bool is_exact;
  const std::vector<Observation>* results;
  // What each call gives when the word is run; nothing if it cannot be.
  std::function<std::optional<Outputs>(const Word&)> run;
};

Check check_rule(const TemporalRule& rule, const Alphabet& alphabet, const RuledProgram& program);

}  // namespace understudy
