// Finds the tests in a file, each with all that its framework would run before it. A test that is skipped, expected to
// fail, or wrapped in anything that could change what it sees is left out.
#pragma once

#include <map>

#include "sources/terms/term.hpp"

namespace understudy::terms {

// It points into the file's terms.
struct TestCase {
  // Statements around it, which run once for many tests; then its set-up and its body.
  std::vector<const Term*> shared, steps;
  // Names with the expressions that they stand for: parameters, fixtures, `let` and `described_class`.
  std::map<std::string, const Term*> given;
};

// Assertions outside any test count as one more.
std::vector<TestCase> test_cases(const Term& file);

}  // namespace understudy::terms
