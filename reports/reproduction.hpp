// A difference as calls that can be made again: the legacy's, for --inputs, and the replacement's, for a test.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundles/example.hpp"
#include "bundles/expression.hpp"
#include "reports/report.hpp"

namespace understudy {

// The calls that a difference's input stands for. `name` is its check's.
Example example_of(const std::string& name, const Value& input);

// One line for each call of each difference that is not waived.
std::string inputs_lines(const Report& report);

// All in the replacement's own names and shapes.
struct Reproduction {
  std::vector<std::string> files;  // absolute paths, or the names of installed modules
  // Each `subject` is a target, which is empty for the top-level functions. The last call is the one that differs.
  std::vector<Call> calls;
  Observation expected;             // or {"contract": TEXT}
  std::vector<std::string> errors;  // the types that the expected error may have, if a mapping names them
  std::optional<Expression> result, state;
  bool same_language = false;
  bool loosened = false;  // by a rule or by noise, so that only the places that differ can be asserted
  double tolerance = 0;
  std::string obstacle;  // why no test can show it, if that is known
};

// For a function of one file that is called as the legacy was.
Reproduction direct_reproduction(const std::string& file, const std::string& function, const Difference& difference,
                                 bool same_language);

}  // namespace understudy
