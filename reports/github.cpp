// A report as GitHub Actions' workflow commands, which become annotations.
#include <fmt/core.h>

#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "reports/visible.hpp"
#include "reports/wording.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) out += special.find(c) == special.npos ? std::string(1, c) : fmt::format("%{:02X}", c);
  return out;
}

std::string annotation(std::string_view kind, const std::string& title, const std::string& message) {
  return fmt::format("::{} title={}::{}\n", kind, escaped(visible(title, 200), "%\r\n:,"), escaped(message, "%\r\n"));
}

}  // namespace

std::string github_report(const Report& report) {
  std::string out;
  for (const Check& check : report.checks) {
    for (const Difference& difference : check.differences) {
      out += annotation(
          "error", difference_title(check, difference),
          fmt::format("{}\nlegacy: {}\nreplacement: {}\nid: {}", call_notation(check.name, difference.input, 300),
                      outcome_notation(difference.legacy, 300), outcome_notation(difference.replacement, 300),
                      visible(difference.id)));
    }
    if (check.verdict() == Verdict::Inconclusive)
      out += annotation("warning", check.name + " is inconclusive", visible(reason_text(check), 1000));
  }
  return out;
}

}  // namespace understudy
