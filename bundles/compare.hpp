// The one comparison of two observations. It finds every place at which they part.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "bundles/example.hpp"
#include "bundles/rules.hpp"
#include "bundles/tags.hpp"

namespace understudy {

// The legacy's error types, with those that the replacement may raise instead.
using ErrorNames = std::map<std::string, std::vector<std::string>, std::less<>>;

// How one operation's observations are compared.
struct Comparison {
  bool same_language = true;
  // Whether the legacy would have reported printed output and changed arguments. If not, the replacement's do not
  // count.
  bool observes = true;
  std::vector<Rule> rules;
  ErrorNames errors;
  ClassNames classes;
  bool same_arguments = true;  // no mapping reshapes them

  bool has_placeholders() const;
};

// Those that apply to an operation, such as "Words.split".
std::vector<Rule> rules_of(std::string_view name, std::vector<Rule> rules);

struct Mismatch {
  Path at;
  std::optional<Value> legacy, replacement;  // absent where that side has nothing
  std::string note;                          // why they differ, where the values do not show it
};

// Which of the replacement's placeholder values stands for which of the legacy's. It must stay one to one.
class Identities {
 public:
  bool allows(const Value& legacy, const Value& replacement) const;
  void bind(const Value& legacy, const Value& replacement);
  const Value* replacement_for(const Value& legacy) const;
  // For the next stateless call: it may give a known id a new value, but not a new id a known value.
  void keep_only_distinctness();

 private:
  std::unordered_map<std::string, Value> forward_;
  std::unordered_map<std::string, std::string> backward_;
};

struct Outcome {
  std::vector<Mismatch> mismatches;
  bool opaque = false;  // a part of the legacy's observation could not be judged
  bool noise = false;   // the legacy does not reproduce its own result at all

  bool unpromised = false;  // it was held to contracts, of which none applied

  bool matches() const { return mismatches.empty() && !opaque && !noise && !unpromised; }
};

// The paths in `legacy.noise` are left out.
Outcome compare(const Step& legacy, const Observation& replacement, const Comparison& how, Identities& identities);

}  // namespace understudy
