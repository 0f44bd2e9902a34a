// Follows one test without running it, and gathers what its assertions claim about calls of the legacy. It stops at the
// first statement that it does not understand, which might be a mock or a setting.
#pragma once

#include "bundles/example.hpp"
#include "sources/terms/test_cases.hpp"
#include "synthesize/static/legacy_source.hpp"

namespace understudy::statics {

struct TestFile {
  fs::path path;
  std::string name;  // relative to the project
  const LegacySource& legacy;
  const std::vector<Subject>& subjects;
  std::set<std::string> reassigned;  // names whose value outside a test cannot be relied on
};

struct Extracted {
  Example example;
  std::vector<int> lines;  // of its assertions
};

std::vector<Extracted> follow(const TestCase& test, const TestFile& file);

}  // namespace understudy::statics
