// A report's differences as a regression test in the replacement's language, which runs without understudy.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace understudy {

// Throws an Error if the name implies no language that tests are written in, or if a file that understudy did not write
// is in the way.
void check_test_file(const std::filesystem::path& file);

struct RegressionTest {
  std::string text;
  std::vector<std::string> skipped;  // for each difference that it cannot show, why
};

RegressionTest regression_test(const Report& report, const std::filesystem::path& file);

}  // namespace understudy
