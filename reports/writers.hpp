// A report as text, Markdown, JSON, JUnit XML or HTML. Whatever bytes its values hold, they stay text in each.
#pragma once

#include <string>
#include <string_view>

#include "reports/report.hpp"

namespace understudy {

std::string text_report(const Report& report, bool colour);
std::string markdown_report(const Report& report);
std::string json_report(const Report& report, bool with_fingerprints);
std::string junit_report(const Report& report);
std::string html_report(const Report& report);
// Annotations for GitHub Actions.
std::string github_report(const Report& report);

// The inverse of json_report. Throws an Error that names the member that is wrong.
Report parse_report(std::string_view json);

}  // namespace understudy
